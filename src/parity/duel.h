// The half of parity on a GPU: both builds on the same inputs, verified, compared and raced.
#pragma once

#include "parity/side.h"
#include "sweep/sweep.h"

// `bound` is NVRTC's side, and must have a job. What is found goes into `result` and its parity
// record, in the station's arena. Equal outputs and times make a `doubtful` record pass. Fails only
// if nothing more can run.
bool jb_duel_run(jb_station *station, const jb_bound *bound, const jb_side *side, bool doubtful,
                 jb_result *result, int64_t seed, jb_error *error);
