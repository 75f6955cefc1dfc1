// Reads kernels' machine code and resources out of a cubin, with no GPU.
#pragma once

#include "base/hash.h"
#include "base/text.h"
#include "spec/arch.h"

typedef struct jb_cubin jb_cubin;

// Each is -1 where unknown, as it is for PTX until a driver compiles it.
typedef struct jb_resources {
    int64_t registers, shared_bytes, stack_bytes, spill_bytes, code_bytes;
} jb_resources;

extern const jb_resources jb_resources_unknown;

// The result is a copy that belongs to `arena`. A damaged image fails with JB_EXIT_USAGE.
bool jb_cubin_read(jb_arena *arena, jb_bytes image, jb_cubin **cubin, jb_error *error);

// 90 for sm_90.
int jb_cubin_capability(const jb_cubin *cubin);

jb_arch jb_cubin_arch(const jb_cubin *cubin);

// Whether it was built with -rdc and is yet to be linked.
bool jb_cubin_is_relocatable(const jb_cubin *cubin);

// Both are NULL in a cubin that has no such note.
typedef struct jb_ptxas_note {
    const char *version; // "Cuda compilation tools, release 13.0, V13.0.88"
    const char *options; // "-arch sm_90 -m 64 -fmad false"
} jb_ptxas_note;

jb_ptxas_note jb_cubin_ptxas_note(jb_arena *arena, const jb_cubin *cubin);

int jb_cubin_parameter_bytes(const jb_cubin *cubin, const char *symbol);

typedef JB_LIST(int64_t) jb_parameter_sizes;
jb_parameter_sizes jb_cubin_parameter_sizes(jb_arena *arena, const jb_cubin *cubin,
                                            const char *symbol);

// What -maxrregcount or its launch bounds held the kernel to; 0 for nothing.
int jb_cubin_register_limit(const jb_cubin *cubin, const char *symbol);

// The symbols of its __global__ functions.
jb_strings jb_cubin_kernels(jb_arena *arena, const jb_cubin *cubin);

// Spill bytes stay unknown: a cubin doesn't record them. The hash covers all that the driver reads
// to launch the kernel: its code and callees, the data they refer to, its resources and attributes.
void jb_cubin_describe(const jb_cubin *cubin, const char *symbol, jb_resources *resources,
                       jb_hash *code_hash);

// Of the initial values of all its __constant__ and __device__ variables.
jb_hash jb_cubin_data_hash(const jb_cubin *cubin);

// A section's contents, borrowed; empty if there is none.
jb_bytes jb_cubin_section(const jb_cubin *cubin, const char *name);
