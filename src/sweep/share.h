// A shard's share of a sweep. Every shard plans all of it alike, so they need not talk.
// Private to sweep/.
#pragma once

#include "sweep/sweep.h"

// Drops the points that are neither the shard's own nor baselines of those, and records the shard.
// A search has taken its share already.
void jb_sweep_take_share(jb_sweep *sweep);
