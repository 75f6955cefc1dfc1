#include "stats/ratio.h"

#include <math.h>

#include "stats/student.h"

const char *const jb_verdict_names[] = {"unclear", "same", "faster", "slower", NULL};

jb_ratio jb_ratio_estimate(const double *a, const double *b, size_t count, size_t batches,
                           double alpha)
{
    double total = 0, running_mean = 0, squares = 0;
    for (size_t batch = 0; batch < batches; batch++) {
        size_t first = batch * count / batches, end = (batch + 1) * count / batches;
        double sum = 0;
        for (size_t i = first; i < end; i++)
            sum += log(b ? a[i] / b[i] : a[i]);
        total += sum;
        double mean = sum / (double)(end - first), change = mean - running_mean;
        running_mean += change / (double)(batch + 1);
        squares += change * (mean - running_mean);
    }
    double centre = total / (double)count;
    double reach = batches < 2 ? INFINITY
                               : jb_student_critical(alpha, batches - 1) *
                                     sqrt(squares / (double)(batches - 1) / (double)batches);
    return (jb_ratio){exp(centre), exp(centre - reach), exp(centre + reach)};
}

size_t jb_ratio_batches(size_t count, size_t shortest)
{
    enum { FEWEST = 8 };
    size_t batches = (size_t)round(FEWEST * cbrt((double)count / (double)(FEWEST * shortest)));
    return count < FEWEST ? count : batches < FEWEST ? FEWEST : batches;
}

jb_ratio jb_ratio_scale(jb_ratio ratio, double factor)
{
    return (jb_ratio){ratio.ratio * factor, ratio.low * factor, ratio.high * factor};
}

jb_verdict jb_ratio_judge(jb_ratio ratio, double margin)
{
    double above = 1 + margin, below = 1 - margin;
    if (ratio.low > above)
        return JB_VERDICT_SLOWER;
    if (ratio.high < below)
        return JB_VERDICT_FASTER;
    return ratio.low >= below && ratio.high <= above ? JB_VERDICT_SAME : JB_VERDICT_UNCLEAR;
}
