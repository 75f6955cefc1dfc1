#include "compile/toolchain.h"

static const jb_toolchain *const toolchains[JB_TOOLCHAIN_COUNT] = {
    [JB_COMPILER_NVRTC] = &jb_toolchain_nvrtc,
    [JB_COMPILER_NVCC] = &jb_toolchain_nvcc,
};

const jb_toolchain *jb_toolchain_of(jb_compiler compiler)
{
    return toolchains[compiler];
}
