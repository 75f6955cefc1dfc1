// Why one of two timed points is slower.
#pragma once

#include "explain/profile.h"

// Adds to `record`, in `arena`, the causes that could account for a good part of the gap, the
// largest first. They are the slower one's, and each sentence gives `own`'s figure first.
// The two must do the same work. Without counters it names only what builds and launches show.
void jb_slowdown_explain(jb_arena *arena, const jb_profile *own, const jb_profile *other,
                         int64_t sm_count, jb_explain_record *record);
