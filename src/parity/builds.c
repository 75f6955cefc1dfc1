#include "parity/builds.h"

#include "parity/settings.h"

jb_build *jb_submit_variation(jb_pool *pool, const jb_request *request, jb_compiler compiler,
                              jb_flags flags)
{
    jb_arena scratch = {0};
    jb_request variation = *request;
    variation.compiler = compiler;
    variation.untouched &= compiler == JB_COMPILER_NVRTC;
    variation.flags = jb_settings_words(&scratch, flags);
    variation.flags_folder = NULL;
    jb_build *build = jb_pool_submit(pool, &variation);
    jb_arena_free(&scratch);
    return build;
}

jb_device_code jb_build_code(jb_arena *arena, const jb_binary *binary, const jb_arch *arch)
{
    jb_device_code code = {binary->image, arch->ptx};
    JB_EACH (kernel, binary->kernels)
        JB_PUSH(arena, code.symbols, kernel->symbol);
    return code;
}

jb_hash jb_build_identity(const jb_binary *binary, const jb_binary *own, const jb_arch *arch)
{
    if (binary->outcome != JB_BUILD_OK)
        return (jb_hash){0};
    jb_arena scratch = {0};
    jb_device_code code = jb_build_code(&scratch, binary, arch),
                   own_code = jb_build_code(&scratch, own, arch);
    jb_hash identity = jb_code_identity(&code, &own_code);
    jb_arena_free(&scratch);
    return identity;
}
