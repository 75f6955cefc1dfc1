#include "worker/verify/tolerance.h"

#include <float.h>

// Rounding errors are spread evenly, so in a short format their norm stays well below the worst.
static void limit_whole(jb_limits *limits, jb_encoding encoding)
{
    limits->whole_rtol = encoding.size < (int)sizeof(float) ? limits->rtol / 2 : limits->rtol;
}

// An update is known no better than the sum is rounded, nor than float arithmetic leaves it.
static void limit_change(jb_limits *limits, jb_encoding encoding, jb_typical typical)
{
    const double least_share = 0.01, roundings = 32;
    double epsilon = ldexp(1, -encoding.fraction_bits);
    limits->change_rtol = fmax(4 * limits->rtol, least_share);
    limits->size_rtol = 2 * epsilon;
    limits->change_atol = limits->change_rtol * typical.change +
                          roundings * fmin(epsilon, FLT_EPSILON) * typical.value + limits->least;
}

// A tolerance of the user's was chosen for the first set's values: sums that are exact there, say,
// need not be so with another mean.
static void loosen(jb_limits *limits, double default_rtol, double first, double own)
{
    limits->rtol = fmax(limits->rtol, default_rtol);
    limits->atol =
        fmax(limits->atol * (first > 0 && own > first ? own / first : 1), default_rtol * own);
}

jb_limits jb_limits_make(const jb_tolerance *given, jb_scalar scalar, const jb_typical *typical,
                         int set)
{
    const jb_scalar_row *row = &jb_scalars[scalar];
    jb_encoding encoding = row->encoding;
    double size = typical[set].value;
    jb_limits limits = {.outliers = given->outliers, .scale = size > DBL_MIN ? 1 / size : 1};
    if (!given->exact) {
        limits.rtol = isnan(given->rtol) ? row->rtol : given->rtol;
        limits.atol = isnan(given->atol) ? limits.rtol * size : given->atol;
    }
    if (!encoding.fraction_bits)
        return limits;
    bool has_own_atol = given->exact || !isnan(given->atol);
    bool is_default = !has_own_atol && isnan(given->rtol);
    if (set > 0 && !is_default)
        loosen(&limits, row->rtol, has_own_atol ? typical[0].value : 0, size);
    // Subnormals lie this far apart, however small they are.
    double least = jb_bits_to_double(encoding, 1);
    if (set > 0 || (!has_own_atol && limits.rtol > 0))
        limits.atol = fmax(limits.atol, least);
    if (!is_default)
        return limits;
    limits.least = least;
    limit_whole(&limits, encoding);
    if (typical[set].change > 0)
        limit_change(&limits, encoding, typical[set]);
    return limits;
}

jb_bits jb_tally_allowed_misses(const jb_tally *tally, const jb_limits *limits)
{
    return (jb_bits)(limits->outliers * (double)tally->values);
}

jb_fault jb_tally_judge(const jb_tally *tally, const jb_limits *limits)
{
    if (tally->misses > jb_tally_allowed_misses(tally, limits))
        return JB_FAULT_MISSES;
    if (tally->special_misses > 0)
        return JB_FAULT_SPECIAL;
    if (limits->whole_rtol == 0 || tally->values == 0)
        return JB_FAULT_NONE;
    // A few values may all be unlucky; many cannot.
    double root = sqrt((double)tally->values), rtol = limits->whole_rtol + limits->rtol / root;
    double allowed = rtol * sqrt(tally->wanted_squares) + root * limits->least * limits->scale;
    return sqrt(tally->error_squares) > allowed ? JB_FAULT_WHOLE : JB_FAULT_NONE;
}

double jb_tally_rms_rel(const jb_tally *tally)
{
    double squares = tally->error_squares + tally->miss_squares;
    return squares > 0 ? sqrt(squares / tally->wanted_squares) : 0;
}

bool jb_totals_agree(const jb_tally *got, const jb_tally *want, jb_scalar scalar,
                     const jb_limits *limits, double *error)
{
    *error = 0;
    if (!isfinite(got->real_sum) || !isfinite(want->real_sum))
        return jb_is_same_special(got->real_sum, want->real_sum);
    *error = fabs(jb_scalar_is_floating(scalar)
                      ? got->real_sum - want->real_sum
                      : (double)(int64_t)(got->integer_sum - want->integer_sum));
    return *error <= jb_allowed_error(limits, fabs(want->real_sum));
}
