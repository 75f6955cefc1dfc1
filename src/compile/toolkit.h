// Where the CUDA toolkit's parts are. Finding them loads nothing.
#pragma once

#include "base/error.h"
#include "base/shape.h"

// A part that was not found is NULL.
typedef struct jb_toolkit {
    const char *root;
    const char *nvrtc, *nvrtc_builtins, *cupti; // shared libraries
    const char *nvcc, *nvdisasm;                // programs
    jb_strings include;
    jb_strings searched; // the roots that were tried
} jb_toolkit;

extern const jb_shape jb_toolkit_shape;

// Takes the first root that has NVRTC: $CUDA_HOME, the wheel's extra, nvcc's on PATH, then the
// usual places.
// With $JITBENCH_TOOLKIT, only that root is tried. The result belongs to `arena`.
jb_toolkit jb_toolkit_find(jb_arena *arena);

// The one in `folder` alone, which may be a Python environment. With NULL, it searches.
jb_toolkit jb_toolkit_at(jb_arena *arena, const char *folder);

// Fails with JB_EXIT_MACHINE, saying what is missing, where it was looked for and what to do.
bool jb_toolkit_require_nvrtc(const jb_toolkit *toolkit, jb_error *error);
