// Guesses the cost of what has not been tried from what has: a Gaussian process over the
// features. A model belongs to its arena. Private to search/.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct jb_observation {
    double *features;
    double cost; // NaN while it is awaited; infinite if the pick failed
} jb_observation;

typedef struct jb_model jb_model;

// It borrows `ordered`, which says for each feature whether near values are alike. Features past
// `feature_count` are ignored.
jb_model *jb_model_make(jb_arena *arena, const bool *ordered, size_t feature_count);

// Whether enough of the costs are known to predict others.
bool jb_model_knows_enough(const jb_observation *observations, size_t count);

// Gives each candidate its promise: the logarithm of how much it is expected to improve on the
// lowest cost. Until the model knows enough, the promise is in being unlike the observations but
// like the other candidates, which must then be in random order. Each call also refines its sense
// of which features matter.
void jb_model_rate(jb_model *model, const jb_observation *observations, size_t count,
                   const double *const *candidates, size_t candidate_count, double *promises);
