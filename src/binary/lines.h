// What a compiler made of each line of the source, read from PTX that was built with -G.
#pragma once

#include "base/text.h"

typedef struct jb_source_line {
    const char *file; // as the PTX names it
    int number;
    // Its operations with their widths, its constants, the functions that it calls and the data
    // that it uses, in order: "mul.lo.u64 8", "a call of pow(float, int)". Registers, copies and
    // conversions are left out, since they differ between compilers that agree on what the line
    // means.
    jb_strings facts;
} jb_source_line;

typedef JB_LIST(jb_source_line) jb_source_lines;

// Of these kernels and all that they call, in order of appearance. It belongs to `arena`.
jb_source_lines jb_ptx_lines(jb_arena *arena, const char *ptx, jb_strings kernels);
