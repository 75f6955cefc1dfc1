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

// Addresses of whole buffers, or 0.
typedef struct jb_operands {
    jb_bits got;    // 0 tries zeros
    jb_bits want;   // 0 leaves only poison to count, and the total
    jb_bits before; // what an update started from
    jb_bits valid;  // a byte for each element, which counts unless that is 0
} jb_operands;

typedef struct jb_limits {
    double rtol, atol;
    double outliers; // the share of values that may miss
    double scale;    // takes typical values near 1, so that squares neither overflow nor vanish
    // The rest are zero unless the tolerance is the default one.
    double whole_rtol, least; // of the norms; and the error in every value that they forgive
    // An update may be off by a share of its change, a share of its size, and a constant.
    double change_rtol, size_rtol, change_atol;
} jb_limits;

// What a check brings back to the host. It starts as zeros.
typedef struct jb_tally {
    jb_bits values;                 // that count
    jb_bits misses, special_misses; // the second are NaN or infinite
    jb_bits first_miss;             // the complement of the lowest index; 0 if there is none
    jb_bits poisoned;               // values that still look like poison
    jb_bits changed;                // values whose bits differ at all
    jb_bits wanted_nans, wanted_finite;
    double max_abs, max_rel;
    jb_bits max_ulp;
    double wanted_squares, error_squares, miss_squares; // scaled; the errors of hits and of misses
    double real_sum;                                    // of what was got
    jb_bits integer_sum;
    // The first miss outlives its buffer here. Each word is `first_miss`, shifted up over two bytes
    // of what was got or wanted, so that the greatest words are all of one value.
    jb_bits got[8], wanted[8];
} jb_tally;

JB_SHARED long long jb_locate(const jb_view *view, long long index)
{
    int size = view->encoding.size << view->complex;
    if ((long long)size * view->lanes == view->stride)
        return index * size;
    return index / view->lanes * view->stride + view->offset + index % view->lanes * size;
}

// No buffer reads as zeros.
JB_SHARED jb_bits jb_load(int size, jb_bits buffer, long long at)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address is an integer to the host
    const unsigned char *address = (const unsigned char *)(buffer + (jb_bits)at);
    switch (buffer ? size : 0) {
    case 1: return *address;
    case 2: return *(const unsigned short *)address;
    case 4: return *(const unsigned *)address;
    case 8: return *(const jb_bits *)address;
    default: return 0;
    }
}

JB_SHARED double jb_load_real(const jb_view *view, jb_bits buffer, long long at)
{
    return jb_bits_to_double(view->encoding, jb_load(view->encoding.size, buffer, at));
}

JB_SHARED bool jb_counts(const jb_view *view, jb_bits valid, long long index)
{
    return !valid || jb_load(1, valid, index / view->lanes);
}

// As any format, these bytes are NaN or -1, huge, hugely negative, and an ordinary number. No one
// spoils everything: a maximum passes over NaN, and a kernel may keep what looks like a result.
enum { JB_POISONS = 4 };

JB_SHARED int jb_poison(unsigned turn)
{
    return (int)(0x3ffb7bffU >> 8 * (turn % JB_POISONS) & 0xff);
}

JB_SHARED bool jb_is_poison(const jb_view *view, jb_bits bits, int poison)
{
    return bits == (0x0101010101010101ULL * (unsigned)poison) >> (64 - 8 * view->encoding.size);
}

// A guard band reads as its poison does. Its low bytes vary with the address, so that an overrun
// which copies one band into another is seen too.
JB_SHARED unsigned char jb_band_byte(jb_bits address, int poison)
{
    jb_bits mixed = (address + (unsigned)poison) * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9ULL;
    return (unsigned char)(address % 2 ? (unsigned)poison : 0xf0 + (unsigned)(mixed >> 40) % 15);
}

// A value's place among all that its format has, in their order. The two zeros share one.
JB_SHARED jb_bits jb_rank_of(jb_encoding encoding, jb_bits bits)
{
    jb_bits sign = jb_sign_bit(encoding);
    if (!encoding.fraction_bits)
        return bits ^ sign;
    return bits & sign ? sign - (bits ^ sign) : sign + bits;
}

// For sorting, where all NaNs are one.
JB_SHARED jb_bits jb_sort_key(jb_encoding encoding, jb_bits bits)
{
    return isnan(jb_bits_to_double(encoding, bits)) ? ~0ULL : jb_rank_of(encoding, bits);
}

// Scaled, so that the squares neither overflow nor vanish.
JB_SHARED double jb_norm(double a, double b)
{
    double larger = fmax(fabs(a), fabs(b)), smaller = fmin(fabs(a), fabs(b));
    if (smaller == 0 || isinf(larger))
        return larger;
    return larger * sqrt(1 + (smaller / larger) * (smaller / larger));
}

// Of a value of `buffer`, less that of `base`.
JB_SHARED double jb_size_at(const jb_view *view, jb_bits buffer, jb_bits base, long long at)
{
    double real = jb_load_real(view, buffer, at) - jb_load_real(view, base, at);
    if (!view->complex || !isfinite(real))
        return fabs(real);
    at += view->encoding.size;
    return jb_norm(real, jb_load_real(view, buffer, at) - jb_load_real(view, base, at));
}

JB_SHARED double jb_allowed_error(const jb_limits *limits, double size)
{
    return limits->atol + limits->rtol * size;
}

JB_SHARED bool jb_is_update(const jb_operands *in, const jb_limits *limits)
{
    return in->before && limits->change_rtol > 0;
}

JB_SHARED double jb_allowed_in_update(const jb_limits *limits, double size, double change)
{
    return limits->change_rtol * change + limits->size_rtol * (size + change) + limits->change_atol;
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

// One value, or both parts of a complex one.
typedef struct jb_gap {
    double error, size; // of the finite parts
    bool differs, wants_nan, wants_special, misses_special, got_special;
} jb_gap;

JB_SHARED void jb_measure_part(const jb_view *view, jb_bits got, jb_bits want, jb_gap *gap,
                               jb_tally *tally)
{
    jb_encoding encoding = view->encoding;
    double a = jb_bits_to_double(encoding, got), b = jb_bits_to_double(encoding, want);
    gap->differs |= got != want;
    if (!isfinite(a) || !isfinite(b)) {
        gap->wants_nan |= isnan(b) != 0;
        gap->wants_special |= !isfinite(b);
        gap->misses_special |= !jb_is_same_special(a, b);
        gap->got_special |= !isfinite(a) && !jb_is_same_special(a, b);
        return;
    }
    jb_bits first = jb_rank_of(encoding, got), second = jb_rank_of(encoding, want);
    jb_bits steps = first > second ? first - second : second - first;
    double error = encoding.fraction_bits ? fabs(a - b) : (double)steps;
    tally->max_ulp = steps > tally->max_ulp ? steps : tally->max_ulp;
    gap->error = view->complex ? jb_norm(gap->error, error) : error;
    gap->size = view->complex ? jb_norm(gap->size, b) : fabs(b);
}

// Takes one value into the tally.
JB_SHARED void jb_judge_value(const jb_view *view, const jb_operands *in, long long index,
                              const jb_limits *limits, int poison, jb_tally *tally)
{
    if (!jb_counts(view, in->valid, index))
        return;
    long long at = jb_locate(view, index);
    int size = view->encoding.size;
    jb_gap gap = {0};
    for (int part = 0; part <= view->complex; part++) {
        jb_bits got = jb_load(size, in->got, at + (long long)part * size),
                want = jb_load(size, in->want, at + (long long)part * size);
        tally->poisoned += jb_is_poison(view, got, poison);
        tally->real_sum += jb_bits_to_double(view->encoding, got);
        tally->integer_sum += (jb_bits)jb_bits_to_integer(view->encoding, got);
        if (in->want)
            jb_measure_part(view, got, want, &gap, tally);
    }
    double allowed = jb_allowed_error(limits, gap.size);
    if (jb_is_update(in, limits)) {
        double change = jb_size_at(view, in->want, in->before, at);
        allowed = fmin(allowed, jb_allowed_in_update(limits, gap.size, change));
    }
    bool miss = gap.misses_special || !(gap.error <= allowed);
    double error = gap.error * limits->scale, wanted = gap.size * limits->scale;
    tally->values++;
    tally->special_misses += gap.got_special;
    tally->changed += gap.differs;
    tally->wanted_nans += gap.wants_nan;
    tally->wanted_finite += !gap.wants_special;
    tally->max_abs = fmax(tally->max_abs, gap.error);
    if (gap.size > 0 && gap.error > tally->max_rel * gap.size)
        tally->max_rel = gap.error / gap.size;
    tally->wanted_squares += wanted * wanted;
    tally->error_squares += miss ? 0 : error * error;
    tally->miss_squares += miss ? error * error : 0;
    jb_count_miss(tally, miss, index);
}

#endif
