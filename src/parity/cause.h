// Which flags, if any, explain why two builds' code differs. It finds out by compiling.
#pragma once

#include "parity/side.h"

typedef struct jb_inquiry {
    jb_arena *arena;
    jb_pool *pool;
    const jb_request *request; // NVRTC's
    const jb_binary *own;      // what came of it
    jb_compiler compiler;      // to search with; NVRTC steps in if nvcc cannot build the request
    const jb_side *side;
} jb_inquiry;

typedef struct jb_cause {
    jb_strings keys; // the fewest settings that explain it; empty if none do
    jb_flags flags;  // nvcc's, as far as the search showed them
    // Whether the point's flags, with those settings changed, gave nvcc's side exactly. If not,
    // the settings are known to differ and to change the code, but something else differs too.
    bool reproduced;
    jb_compiler compiler; // that it searched with
    // The point's flags, with those of nvcc's side that nvcc cannot compile without; and what nvcc
    // made of them, or NULL if there is no nvcc.
    jb_flags equal_flags;
    const jb_binary *rebuilt;
    jb_strings for_nvrtc, for_nvcc; // the settings that each must take from the other to agree
} jb_cause;

// Fails only on an interrupt, or if a compiler stops working.
bool jb_cause_find(const jb_inquiry *inquiry, jb_cause *cause, jb_error *error);
