// Has a real preprocessor expand a request's source: NVRTC's own, which is quick, or nvcc's where
// the result could depend on what only nvcc defines.
#pragma once

#include "compile/toolchain.h"
#include "source/macros.h"

// Whose macros the source sees.
typedef enum jb_dialect {
    JB_DIALECT_AUTO,  // nvcc's, and nvcc is asked if an #if depends on them
    JB_DIALECT_ASKED, // nvcc's, and nvcc is asked
    JB_DIALECT_NVRTC,
} jb_dialect;

// Of the source, with the macros of the request and of its flags.
jb_macros jb_order_macros(jb_arena *arena, const jb_compile_order *order);

// Sets binary->expansion, or rejects the binary; adds to its log, time and dependencies. It adds
// to the order's headers those that macros name. `options` are NVRTC's.
void jb_nvrtc_expand(jb_arena *arena, jb_compile_order *order, jb_strings options,
                     jb_dialect dialect, jb_binary *binary);
