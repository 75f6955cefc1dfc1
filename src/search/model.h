// Guesses the cost of what has not been tried from what has: a Gaussian process over the
// features. A model belongs to its arena. Private to search/.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct jb_observation {
    const double *features;
    double cost; // NaN while it is awaited; infinite if the pick failed
} jb_observation;

typedef struct jb_model jb_model;

// It borrows `ordered`, which says for each feature whether near values are alike.
jb_model *jb_model_make(jb_arena *arena, const bool *ordered, size_t feature_count);

// The candidate that is expected to improve most on the lowest cost. At least one cost must be
// finite. Each call also refines the model's sense of which features matter.
size_t jb_model_choose(jb_model *model, const jb_observation *observations, size_t count,
                       const double *const *candidates, size_t candidate_count);
