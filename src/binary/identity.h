// What "the same code" means.
#pragma once

#include "base/hash.h"

// Some of an image's kernels. It borrows what it points to.
typedef struct jb_device_code {
    jb_bytes image; // a cubin, or terminated PTX
    bool is_ptx;
    jb_strings symbols;
} jb_device_code;

// Equal for code whose kernels are the same, and that gives the variables of `own` the same initial
// values. It looks past the names in PTX.
jb_hash jb_code_identity(const jb_device_code *code, const jb_device_code *own);
