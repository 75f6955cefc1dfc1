// A cubin, and each kernel in it.
#include "fuzz.h"

#include "binary/cubin.h"

FUZZ(arena, input)
{
    jb_cubin *cubin;
    jb_error error;
    if (!jb_cubin_read(arena, input, &cubin, &error))
        return;
    jb_cubin_capability(cubin);
    jb_cubin_data_hash(cubin);
    jb_strings kernels = jb_cubin_kernels(arena, cubin);
    JB_EACH (kernel, kernels) {
        jb_resources resources;
        jb_hash code;
        jb_cubin_describe(cubin, *kernel, &resources, &code);
        REQUIRE(resources.code_bytes <= (int64_t)input.size, *kernel);
    }
}
