// `--explain`. Both fill `explain` of the sweep's points, and fail only on an interrupt or a fault
// of the machine.
#pragma once

#include "sweep/sweep.h"

// builds.c: what a flag, an arch, a param or a variant did to the code. It needs no GPU.
bool jb_explain_builds(jb_sweep *sweep, bool diff, jb_error *error);

// race.c: why a point is slower than another, and what bounds it, once all races are over.
// `more_metrics` are read too.
bool jb_explain_races(jb_sweep *sweep, jb_strings more_metrics, jb_error *error);
