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
// values. It looks past the names in PTX. Both must be of one kind.
jb_hash jb_code_identity(const jb_device_code *code, const jb_device_code *own);

// For two cubins that differ though their instructions are the same, a clause that says in what.
// Else NULL.
const char *jb_code_difference(const jb_device_code *a, const jb_device_code *b);

// Whether a kernel can reach a __device__ or static variable of the user's, in which one launch may
// leave something for the next. An image does not say which are const, so those count too.
bool jb_code_keeps_state(const jb_device_code *code);
