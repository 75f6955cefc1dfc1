// The user's __constant__ and __device__ variables in compiled code.
#pragma once

#include "base/text.h"

typedef struct jb_module_variable {
    const char *symbol;
    size_t size;       // SIZE_MAX in PTX, whose types are left to the driver
    jb_bytes initial;  // what it starts with; empty for zeros, and in PTX
    bool is_relocated; // the loader puts addresses in it
} jb_module_variable;

typedef JB_LIST(jb_module_variable) jb_variables;

// False if the image is neither a cubin nor PTX. The list belongs to `arena`.
bool jb_variables_list(jb_arena *arena, jb_bytes image, jb_variables *variables);
