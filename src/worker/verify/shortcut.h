// A quicker way to the tally of rules.h, for floats of two or four bytes that are finite and
// within their tolerance. It finds no fault itself: any other value is left to jb_judge_value.
#ifndef JB_SHORTCUT_H
#define JB_SHORTCUT_H

#ifndef __CUDACC__
#include "worker/verify/rules.h"
#endif

enum { JB_QUARTET = 4 };

// Whether the values are of such a format, lie side by side, and all have an expected one.
JB_SHARED bool jb_has_shortcut(const jb_view *view, const jb_operands *in)
{
    int size = view->encoding.size;
    return view->encoding.fraction_bits && (size == 2 || size == 4) && !view->complex &&
           (long long)size * view->lanes == view->stride && in->want && !in->valid;
}

// Each is put at the top of its word, so that both sizes have their sign in one place.
JB_SHARED void jb_load_quartet(int size, jb_bits buffer, long long first, unsigned *words)
{
    jb_bits low = jb_load(8, buffer, first * size),
            high = size == 4 ? jb_load(8, buffer, first * size + 8) : low >> 32;
    words[0] = size == 4 ? (unsigned)low : (unsigned)low << 16;
    words[1] = size == 4 ? (unsigned)(low >> 32) : (unsigned)low & 0xffff0000U;
    words[2] = size == 4 ? (unsigned)high : (unsigned)high << 16;
    words[3] = size == 4 ? (unsigned)(high >> 32) : (unsigned)high & 0xffff0000U;
}

JB_SHARED float jb_float_from_bits(unsigned bits)
{
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

JB_SHARED int jb_exponent_bits(jb_encoding encoding)
{
    return 8 * encoding.size - 1 - encoding.fraction_bits;
}

JB_SHARED bool jb_word_is_finite(jb_encoding encoding, unsigned word)
{
    return word << 1 < ~0U << (32 - jb_exponent_bits(encoding));
}

// As jb_bits_to_double does it, by way of a float.
JB_SHARED double jb_word_to_double(jb_encoding encoding, unsigned word)
{
    unsigned fields = (word & 0x7fffffffU) >> (8 - jb_exponent_bits(encoding));
    return jb_float_from_bits((word & 0x80000000U) | fields) *
           jb_float_from_bits((unsigned)(254 - jb_exponent_bias(encoding)) << 23);
}

// It changes nothing unless it returns true.
JB_SHARED bool jb_take_hit(jb_encoding encoding, unsigned got, unsigned want, unsigned before,
                           bool is_update, const jb_limits *limits, int poison, jb_tally *tally)
{
    int padding = 32 - 8 * encoding.size;
    double real = jb_word_to_double(encoding, got), wanted = jb_word_to_double(encoding, want);
    double error = fabs(real - wanted), size = fabs(wanted),
           allowed = jb_allowed_error(limits, size);
    if (is_update) {
        if (!jb_word_is_finite(encoding, before))
            return false;
        double change = fabs(wanted - jb_word_to_double(encoding, before));
        allowed = fmin(allowed, jb_allowed_in_update(limits, size, change));
    }
    if (!jb_word_is_finite(encoding, got) || !jb_word_is_finite(encoding, want) ||
        !(error <= allowed) || (got ^ want) >> 31 ||
        got == 0x01010101U * (unsigned)poison << padding)
        return false;
    unsigned steps = (got > want ? got - want : want - got) >> padding;
    tally->values++;
    tally->wanted_finite++;
    tally->changed += got != want;
    tally->real_sum += real;
    tally->integer_sum += (jb_bits)(long long)((int)got >> padding);
    tally->max_ulp = steps > tally->max_ulp ? steps : tally->max_ulp;
    tally->max_abs = error > tally->max_abs ? error : tally->max_abs;
    if (error > tally->max_rel * size && size > 0)
        tally->max_rel = error / size;
    error *= limits->scale;
    size *= limits->scale;
    tally->wanted_squares += size * size;
    tally->error_squares += error * error;
    return true;
}

// Takes the values from `first`, a multiple of four, into the tally: four, or those that are left.
// jb_has_shortcut must hold.
JB_SHARED void jb_judge_quartet(const jb_view *view, const jb_operands *in, long long first,
                                const jb_limits *limits, int poison, jb_tally *tally)
{
    bool is_whole = first + JB_QUARTET <= view->values;
    unsigned pending = (1U << (is_whole ? JB_QUARTET : view->values - first)) - 1;
    if (is_whole) {
        bool is_update = jb_is_update(in, limits);
        unsigned got[JB_QUARTET], want[JB_QUARTET], before[JB_QUARTET];
        jb_load_quartet(view->encoding.size, in->got, first, got);
        jb_load_quartet(view->encoding.size, in->want, first, want);
        jb_load_quartet(view->encoding.size, is_update ? in->before : 0, first, before);
        for (int i = 0; i < JB_QUARTET; i++)
            if (jb_take_hit(view->encoding, got[i], want[i], before[i], is_update, limits, poison,
                            tally))
                pending ^= 1U << i;
    }
    for (long long index = first; pending; pending >>= 1, index++)
        if (pending & 1)
            jb_judge_value(view, in, index, limits, poison, tally);
}

#endif
