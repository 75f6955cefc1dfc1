// Reads kernels' machine code and resources out of a cubin, with no GPU.
#pragma once

#include "compile/binary.h"

typedef struct jb_cubin jb_cubin;

// The result is a copy that belongs to `arena`. A damaged image fails with JB_EXIT_USAGE.
bool jb_cubin_read(jb_arena *arena, jb_bytes image, jb_cubin **cubin, jb_error *error);

// 90 for sm_90.
int jb_cubin_capability(const jb_cubin *cubin);

// The symbols of its __global__ functions.
jb_strings jb_cubin_kernels(jb_arena *arena, const jb_cubin *cubin);

// Spill bytes stay unknown: a cubin doesn't record them.
void jb_cubin_describe(const jb_cubin *cubin, const char *symbol, jb_resources *resources,
                       jb_hash *code_hash);

jb_hash jb_cubin_data_hash(const jb_cubin *cubin);

// A section's contents, borrowed; empty if there is none.
jb_bytes jb_cubin_section(const jb_cubin *cubin, const char *name);
