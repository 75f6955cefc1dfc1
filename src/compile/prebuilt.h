// `binary:`: a build whose kernels come from a file.
#pragma once

#include "compile/toolchain.h"

// Fills a zeroed `binary`, in `arena`, as a toolchain would. Only a worker calls this.
void jb_prebuilt_take(jb_arena *arena, const jb_compile_order *order, jb_binary *binary);

// A kernel's parameters as its cubin and its symbol show them: sizes, and the types of numbers
// unless it is extern "C". The list belongs to `arena`.
jb_type_facts_list jb_prebuilt_parameters(jb_arena *arena, const jb_cubin *cubin,
                                          const char *symbol);
