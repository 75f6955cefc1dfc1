// One kernel's PTX in a form that two compilers' output can be compared in.
#pragma once

#include "base/text.h"

// The kernel with all that it refers to, without comments and line information, and with its
// symbols and labels numbered in order of appearance. It is "" if there is no such kernel.
const char *jb_ptx_normalise(jb_arena *arena, const char *ptx, const char *symbol);
