// The `parity` command's walk over a sweep: each point's NVRTC build against nvcc's.
#pragma once

#include "sweep/sweep.h"

// Zero leaves everything to the specs.
typedef struct jb_parity_options {
    const char *against;    // nvcc, build or a path
    const char *nvcc_flags; // as one string
    bool strict, diff;
} jb_parity_options;

// The files that the points will be held against, in the sweep's arena.
jb_strings jb_parity_inputs(jb_sweep *sweep, const jb_parity_options *options);

// A point whose nvcc side is unavailable does not stop the others: the first such goes in
// *shortfall, whose code is otherwise JB_EXIT_OK.
bool jb_parity_run(jb_sweep *sweep, const jb_parity_options *options, jb_error *shortfall,
                   jb_error *error);
