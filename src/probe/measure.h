// Races the points of one of the catalogue's problems, with the contest that `run` uses.
#pragma once

#include "probe/catalogue.h"
#include "sweep/sweep.h"

// Adds a result for each point to the sweep's. `kernels` is worker/steps/kernels.cu, compiled.
bool jb_probe_measure(jb_station *station, jb_bytes kernels, const jb_probe_problem *problem,
                      jb_error *error);
