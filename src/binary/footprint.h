// All that one kernel or variable of a cubin reaches. Private to binary/.
#pragma once

#include "base/hash.h"
#include "binary/sections.h"

typedef struct jb_footprint {
    // Of the code, constants, launch attributes and initial data. It does not depend on what else
    // the cubin holds, nor on where the source file was.
    jb_hash hash;
    jb_hash instructions, attributes; // those parts alone
    int64_t code_bytes;
    bool has_globals; // it reaches one of the user's __device__ variables
} jb_footprint;

jb_footprint jb_footprint_of(const jb_cubin *cubin, const Elf64_Sym *symbol);

// Whether it is a __constant__ or __device__ variable, or a table or string of the compiler's.
bool jb_elf_symbol_is_variable(const jb_cubin *cubin, const Elf64_Sym *symbol);
