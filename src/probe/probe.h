// Measures the machine. What a kernel shows, its arithmetic peaks and the timers' floors, comes
// from specs that travel inside the binary; the driver's own operations come from the catalogue.
#pragma once

#include "sweep/sweep.h"

// The names of those embedded specs; ends with NULL.
extern const char *const jb_probe_specs[];

// The walk over a sweep that was opened on them, with one GPU.
bool jb_probe_run(jb_sweep *sweep, jb_error *error);
