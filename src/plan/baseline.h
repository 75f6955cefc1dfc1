// Which point of the baseline variant another is compared with.
#pragma once

#include "plan/plan.h"

bool jb_point_is_baseline(
    const jb_point *point); // of the baseline variant, or of an earlier revision

// The point's choices, as far as the baseline variant has them too. Under --vs, equal only for a
// point and its earlier self.
jb_hash jb_point_shared_choices(const jb_point *point);
