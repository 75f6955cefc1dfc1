// What sets one point's code apart from another's.
#pragma once

#include "results/explain.h"

// Adds to the point's causes, in `arena`. Both points need a build and counts of one listing.
void jb_causes_of_code(jb_arena *arena, const jb_result *point, const jb_result *other);
