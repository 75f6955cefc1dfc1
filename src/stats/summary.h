// Descriptive statistics of samples.
#pragma once

#include "base/arena.h"

typedef struct jb_summary {
    double median, mean, min, max, stddev;
    double lower_quartile, upper_quartile;
} jb_summary;

// `count` must be at least 1. Quartiles interpolate as NumPy's do; one sample has stddev 0.
jb_summary jb_summarise(const double *samples, size_t count);

// A copy in `arena`, from the least to the greatest.
const double *jb_samples_sorted(jb_arena *arena, const double *samples, size_t count);
