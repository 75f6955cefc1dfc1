#include "job/support.h"

#include "base/clock.h"
#include "base/embedded.h"

static const char *const shared_files[] = {"base/scalar_bits.h", "worker/verify/rules.h",
                                           "worker/regions.h", "worker/common.cuh", NULL};

// Each list ends with NULL.
static const char *const own_files[JB_SUPPORT_PARTS][4] = {
    [JB_SUPPORT_RESET] = {"worker/reset.cu"},
    [JB_SUPPORT_PACE] = {"worker/timers/pace.cu"},
    [JB_SUPPORT_GUARDS] = {"worker/verify/guards.cu"},
    [JB_SUPPORT_INPUTS] = {"worker/verify/inputs.cu"},
    [JB_SUPPORT_COMPARE] = {"worker/verify/tally.cuh", "worker/verify/compare.cu"},
    [JB_SUPPORT_SHORTCUT] = {"worker/verify/tally.cuh", "worker/verify/shortcut.h",
                             "worker/verify/shortcut.cu"},
    [JB_SUPPORT_ORDER] = {"worker/verify/order.cu"},
    [JB_SUPPORT_WRITTEN] = {"worker/verify/written.cu"},
};

static void add_files(jb_text *text, const char *const *names)
{
    for (; *names; names++)
        jb_text_add(text, jb_embedded_text(*names));
}

jb_support_builds jb_support_submit(jb_pool *pool, int capability)
{
    jb_arena scratch = {0};
    jb_support_builds builds = {pool};
    for (int part = 0; part < JB_SUPPORT_PARTS; part++) {
        jb_text text = {.arena = &scratch};
        add_files(&text, shared_files);
        add_files(&text, own_files[part]);
        jb_request request = jb_request_for_own_code("jitbench's support kernels", text.data,
                                                     jb_arch_make(capability, 0, false));
        builds.parts[part] = jb_pool_submit(pool, &request);
    }
    jb_arena_free(&scratch);
    return builds;
}

bool jb_support_await(const jb_support_builds *builds, size_t count, jb_bytes *images,
                      jb_error *error)
{
    for (size_t part = 0; part < count; part++) {
        const jb_binary *binary;
        if (!jb_pool_wait(builds->pool, builds->parts[part], &binary, error))
            return false;
        if (binary->outcome != JB_BUILD_OK) {
            jb_error_set(error, JB_EXIT_MACHINE,
                         "jitbench's own kernels do not compile for this GPU: %s", binary->message);
            return JB_HINT(error,
                           "'jitbench doctor' shows the toolkit in use; CUDA_HOME picks another");
        }
        images[part] = binary->image;
    }
    jb_trace("support kernels built");
    return true;
}
