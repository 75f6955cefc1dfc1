#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}

const double *jb_samples_sorted(jb_arena *arena, const double *samples, size_t count)
{
    double *sorted = jb_arena_copy(arena, samples, count * sizeof *samples);
    qsort(sorted, count, sizeof *sorted, ascending);
    return sorted;
}

jb_summary jb_summarise(const double *samples, size_t count)
{
    jb_arena scratch = {0};
    const double *sorted = jb_samples_sorted(&scratch, samples, count);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += sorted[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - mean) * (sorted[i] - mean);
    jb_summary summary = {
        .median = quantile(sorted, count, 0.5),
        .mean = mean,
        .min = sorted[0],
        .max = sorted[count - 1],
        .stddev = count > 1 ? sqrt(squares / (double)(count - 1)) : 0,
        .lower_quartile = quantile(sorted, count, 0.25),
        .upper_quartile = quantile(sorted, count, 0.75),
    };
    jb_arena_free(&scratch);
    return summary;
}
