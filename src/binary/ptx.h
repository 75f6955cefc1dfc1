// Reads PTX text. Results belong to the arena given.
#pragma once

#include "base/text.h"

// The kernel with all that it refers to, without comments and line information, and with its
// symbols and labels numbered in order of appearance. It is "" if there is no such kernel.
const char *jb_ptx_normalise(jb_arena *arena, const char *ptx, const char *symbol);

// The symbols of the kernels that a PTX text defines.
jb_strings jb_ptx_kernels(jb_arena *arena, const char *ptx);
