// What a flag, an arch, a param or a variant did to the code. It needs no GPU.
#pragma once

#include "sweep/sweep.h"

// Fills `explain` of each point that has compiled, with a diff if `diff`.
bool jb_explain_builds(jb_sweep *sweep, bool diff, jb_error *error);
