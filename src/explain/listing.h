// A build's code as text, in a form that two builds can be compared in.
#pragma once

#include "compile/binary.h"
#include "compile/toolkit.h"

// Without addresses or the numbers of registers. Each is NULL if it cannot be had.
typedef struct jb_listing {
    const char *sass; // needs a cubin, and an nvdisasm that can read it
    const char *ptx;  // needs a build that has kept it
} jb_listing;

// The texts belong to `arena`.
bool jb_listing_make(jb_arena *arena, const jb_toolkit *toolkit, const jb_binary *binary,
                     bool is_ptx, jb_listing *listing, jb_error *error);
