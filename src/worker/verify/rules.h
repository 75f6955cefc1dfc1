// The rules of comparison. The worker's kernels apply them, and unit tests do on the CPU.
#ifndef JB_RULES_H
#define JB_RULES_H

#ifndef __CUDACC__
#include "base/scalar_bits.h"
#endif

enum { JB_HISTOGRAM_BITS = 11, JB_HISTOGRAM_BINS = 1 << JB_HISTOGRAM_BITS };

// One field across a whole buffer. A complex number is one value.
typedef struct jb_view {
    long long values; // elements times lanes
    long long stride; // bytes from one element to the next
    int offset, lanes, complex;
    jb_encoding encoding;
} jb_view;

typedef struct jb_limits {
    double rtol, atol;
} jb_limits;

// What a check brings back to the host. It starts as zeros, and every member only grows.
typedef struct jb_tally {
    jb_bits misses;
    jb_bits first_miss; // the complement of the lowest index; 0 if there is none
    jb_bits poisoned;   // values that still look like poison
    jb_bits changed;    // values whose bits differ at all
    double max_abs, max_rel;
    jb_bits max_ulp;
    jb_bits integer_sum;
    jb_bits longest_pause_ns;
    double real_sum;
} jb_tally;

JB_SHARED long long jb_locate(const jb_view *view, long long index)
{
    int size = view->encoding.size << view->complex;
    if ((long long)size * view->lanes == view->stride)
        return index * size;
    return index / view->lanes * view->stride + view->offset + index % view->lanes * size;
}

// A null buffer reads as zeros.
JB_SHARED jb_bits jb_load(const jb_view *view, const unsigned char *buffer, long long at)
{
    switch (buffer ? view->encoding.size : 0) {
    case 1: return buffer[at];
    case 2: return *(const unsigned short *)(buffer + at);
    case 4: return *(const unsigned *)(buffer + at);
    case 8: return *(const jb_bits *)(buffer + at);
    default: return 0;
    }
}

JB_SHARED bool jb_is_poison(const jb_view *view, jb_bits bits, int poison)
{
    return bits == (0x0101010101010101ULL * (unsigned)poison) >> (64 - 8 * view->encoding.size);
}

// A value's place among all that its format has, in their order. The two zeros share one.
JB_SHARED jb_bits jb_rank_of(jb_encoding encoding, jb_bits bits)
{
    jb_bits sign = jb_sign_bit(encoding);
    if (!encoding.fraction_bits)
        return bits ^ sign;
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

// Scaled, so that the squares neither overflow nor vanish.
JB_SHARED double jb_norm(double a, double b)
{
    double larger = fmax(fabs(a), fabs(b)), smaller = fmin(fabs(a), fabs(b));
    if (smaller == 0 || isinf(larger))
        return larger;
    return larger * sqrt(1 + (smaller / larger) * (smaller / larger));
}

JB_SHARED bool jb_is_within(jb_limits limits, double error, double size)
{
    return error <= limits.atol + limits.rtol * size;
}

// NaN and infinity are right only where the same is expected.
JB_SHARED bool jb_is_same_special(double got, double want)
{
    return got == want || (isnan(got) && isnan(want));
}

JB_SHARED void jb_count_miss(jb_tally *tally, bool miss, long long index)
{
    tally->misses += miss;
    if (miss && ~(jb_bits)index > tally->first_miss)
        tally->first_miss = ~(jb_bits)index;
}

// Holds one value of `got` against `want`, and counts what looks like `poison`. Without `want` it
// only counts; without `got` it tries zeros.
JB_SHARED void jb_judge_value(const jb_view *view, const unsigned char *got,
                              const unsigned char *want, long long index, jb_limits limits,
                              int poison, jb_tally *tally)
{
    jb_encoding encoding = view->encoding;
    long long at = jb_locate(view, index);
    double error = 0, size = 0;
    bool miss = false, differs = false;
    for (int part = 0; part <= view->complex; part++, at += encoding.size) {
        jb_bits got_bits = jb_load(view, got, at), want_bits = jb_load(view, want, at);
        tally->poisoned += jb_is_poison(view, got_bits, poison);
        if (!want)
            continue;
        differs |= got_bits != want_bits;
        double a = jb_bits_to_double(encoding, got_bits),
               b = jb_bits_to_double(encoding, want_bits);
        if (!isfinite(a) || !isfinite(b)) {
            miss |= !jb_is_same_special(a, b);
            continue;
        }
        jb_bits first = jb_rank_of(encoding, got_bits), second = jb_rank_of(encoding, want_bits);
        jb_bits steps = first > second ? first - second : second - first;
        double gap = encoding.fraction_bits ? fabs(a - b) : (double)steps;
        tally->max_ulp = steps > tally->max_ulp ? steps : tally->max_ulp;
        error = part ? jb_norm(error, gap) : gap;
        size = part ? jb_norm(size, b) : fabs(b);
    }
    tally->max_abs = fmax(tally->max_abs, error);
    if (size > 0 && error > tally->max_rel * size)
        tally->max_rel = error / size;
    tally->changed += differs;
    jb_count_miss(tally, miss || !jb_is_within(limits, error, size), index);
}

#endif
