// What a number's bits mean, for the host and the device alike.
#ifndef JB_SCALAR_BITS_H
#define JB_SCALAR_BITS_H

#ifdef __CUDACC__
#define JB_SHARED static __device__
#else
#include <math.h>
#include <stdbool.h>
#include <string.h>
#define JB_SHARED static inline
#endif

typedef unsigned long long jb_bits;

typedef struct jb_encoding {
    int size, has_sign;
    int fraction_bits; // 0 for an integer
} jb_encoding;

JB_SHARED double jb_double_from_bits(jb_bits bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

JB_SHARED jb_bits jb_sign_bit(jb_encoding encoding)
{
    return (jb_bits)encoding.has_sign << (8 * encoding.size - 1);
}

JB_SHARED int jb_exponent_bias(jb_encoding encoding)
{
    return (1 << (8 * encoding.size - 2 - encoding.fraction_bits)) - 1;
}

// e4m3 has none: its highest exponent holds numbers, but for the NaN that has every bit set.
JB_SHARED bool jb_has_infinity(jb_encoding encoding)
{
    return encoding.size > 1 || encoding.fraction_bits != 3;
}

JB_SHARED long long jb_bits_to_integer(jb_encoding encoding, jb_bits bits)
{
    return (long long)((bits ^ jb_sign_bit(encoding)) - jb_sign_bit(encoding));
}

// A float's fields are put in a double's places, and one product then mends the bias. That holds
// for subnormals too.
JB_SHARED double jb_bits_to_double(jb_encoding encoding, jb_bits bits)
{
    if (!encoding.fraction_bits)
        return encoding.has_sign ? (double)jb_bits_to_integer(encoding, bits) : (double)bits;
    int bias = jb_exponent_bias(encoding);
    jb_bits sign = bits & jb_sign_bit(encoding);
    jb_bits fields = (bits ^ sign) << (52 - encoding.fraction_bits);
    if (jb_has_infinity(encoding) ? (int)(fields >> 52) > 2 * bias
                                  : (bits ^ sign) == jb_sign_bit(encoding) - 1)
        fields |= 0x7ffULL << 52;
    double size = jb_double_from_bits(fields) * jb_double_from_bits((jb_bits)(2046 - bias) << 52);
    return sign && !isnan(size) ? -size : size;
}

#endif
