// Reads the GPU's counters over a stretch of work, which has to be repeated for each pass that they
// take. It needs CUPTI to be loaded and not tracing. Private to the worker.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// Starts a reading of those metrics that the GPU has. All readings of a process ask for the same.
bool jb_profiler_begin(void *context, int device, jb_strings metrics, jb_error *error);

// Around each pass, with the GPU idle.
bool jb_profiler_open_pass(jb_error *error);
bool jb_profiler_close_pass(bool *was_last, jb_error *error);

// Gives a value for each of `metrics`, and NaN for those that the GPU lacks.
bool jb_profiler_end(jb_arena *arena, jb_strings metrics, jb_reals *values, jb_error *error);
