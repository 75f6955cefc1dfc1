// The ratio of two paired series of times, with an interval and a verdict.
#pragma once

#include <stddef.h>

typedef enum jb_verdict {
    JB_VERDICT_UNCLEAR,
    JB_VERDICT_SAME,
    JB_VERDICT_FASTER,
    JB_VERDICT_SLOWER
} jb_verdict;

extern const char *const jb_verdict_names[]; // ends with NULL

// Times from different heats or runs are not paired, so they rule a point out only by this much.
#define JB_UNPAIRED_SLACK 1.05

typedef struct jb_ratio {
    double ratio, low, high;
} jb_ratio;

// exp(mean log(a[i] / b[i])), with a t interval that misses with probability `alpha`.
// The interval comes from the means of `batches` consecutive runs of pairs, which are nearly
// independent and normal even where single pairs are neither. With fewer than two batches it is
// unbounded. A NULL `b` stands for ones. Times must be positive.
jb_ratio jb_ratio_estimate(const double *a, const double *b, size_t count, size_t batches,
                           double alpha);

// How many batches to make of `count` pairs, where `shortest` pairs make a useful one. Batches get
// longer as well as more, so that noise with a long memory stops passing for independent.
size_t jb_ratio_batches(size_t count, size_t shortest);

jb_ratio jb_ratio_scale(jb_ratio ratio, double factor);

// By where the interval lies against 1 - margin and 1 + margin.
jb_verdict jb_ratio_judge(jb_ratio ratio, double margin);
