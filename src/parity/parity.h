// The `parity` command's walk over a sweep: each point's NVRTC build against nvcc's.
#pragma once

#include "parity/opponent.h"
#include "sweep/sweep.h"

// The files that the points' nvcc sides come from, in the sweep's arena.
jb_strings jb_parity_inputs(jb_sweep *sweep, const jb_parity_options *options);

// The sweep must have `caller_builds`. A point that is `unavailable` does not stop the others: the
// first such goes in *shortfall, whose code is otherwise JB_EXIT_OK.
bool jb_parity_run(jb_sweep *sweep, const jb_parity_options *options, jb_error *shortfall,
                   jb_error *error);
