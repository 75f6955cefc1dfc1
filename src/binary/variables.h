// The user's __constant__ and __device__ variables in compiled code.
#pragma once

#include "base/text.h"

typedef struct jb_variable {
    const char *symbol;
    size_t size; // SIZE_MAX in PTX, whose types are left to the driver
} jb_variable;

typedef JB_LIST(jb_variable) jb_variables;

// False if the image is neither a cubin nor PTX. The list belongs to `arena`.
bool jb_variables_list(jb_arena *arena, jb_bytes image, jb_variables *variables);
