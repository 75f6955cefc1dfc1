// How two builds' code differs, for people to read.
#pragma once

#include "compile/binary.h"
#include "compile/toolkit.h"

// Both belong to the arena given.
typedef struct jb_diff {
    const char *text; // a unified diff, or NULL
    const char *note; // why there is none, or NULL
} jb_diff;

// Of SASS where nvdisasm can read both, else of the binaries' PTX. Fails only on an interrupt.
bool jb_diff_make(jb_arena *arena, const jb_toolkit *toolkit, const jb_binary *nvrtc,
                  const jb_binary *nvcc, bool is_ptx, jb_diff *diff, jb_error *error);
