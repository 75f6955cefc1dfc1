#include "base/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Values are cut to size by copying their first bytes.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "CUDA hosts are little-endian");

#define ROW(kind, type, size, has_sign, fraction_bits, rtol, header, ...)                          \
    [JB_SCALAR_##kind] = {#type, header, {size, has_sign, fraction_bits}, rtol},
const jb_scalar_row jb_scalars[JB_SCALAR_COUNT] = {[JB_SCALAR_NONE] = {"void"}, JB_SCALARS(ROW)};

size_t jb_scalar_size(jb_scalar scalar)
{
    return (size_t)jb_scalars[scalar].encoding.size;
}

bool jb_scalar_is_floating(jb_scalar scalar)
{
    return jb_scalars[scalar].encoding.fraction_bits > 0;
}

const char *jb_scalar_name(jb_scalar scalar)
{
    return jb_scalars[scalar].name;
}

static bool encode_floating(jb_encoding encoding, double real, uint64_t *bits)
{
    int fraction_bits = encoding.fraction_bits, bias = jb_exponent_bias(encoding);
    uint64_t sign = signbit(real) ? jb_sign_bit(encoding) : 0, nan = jb_sign_bit(encoding) - 1;
    uint64_t beyond = jb_has_infinity(encoding) ? (2 * (uint64_t)bias + 1) << fraction_bits : nan;
    if (!isfinite(real)) {
        *bits = isnan(real) ? nan : beyond | sign;
        return isnan(real) || jb_has_infinity(encoding);
    }
    int exponent = real == 0 || ilogb(real) < 1 - bias ? 1 - bias : ilogb(real);
    // The significand's leading one carries into the exponent field, which also handles
    // subnormals and a rounding up to the next power of two.
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(real), fraction_bits - exponent));
    *bits = ((uint64_t)(exponent + bias - 1) << fraction_bits) + significand;
    if (*bits >= beyond)
        return false;
    *bits |= sign;
    return true;
}

// Gives two's complement, of which the lowest `width` bits count.
static bool encode_integer(int width, bool has_sign, jb_value value, jb_wide *bits)
{
    bool negative;
    if (!jb_value_to_wide(value, &negative, bits))
        return false;
    jb_wide most = ~(jb_wide)0 >> (8 * JB_WIDE_BYTES - width + has_sign);
    bool fits = negative ? has_sign && *bits - 1 <= most : *bits <= most;
    *bits = negative ? -*bits : *bits;
    return fits;
}

bool jb_wide_encode(bool has_sign, jb_value value, void *bytes)
{
    jb_wide bits;
    if (!encode_integer(8 * JB_WIDE_BYTES, has_sign, value, &bits))
        return false;
    memcpy(bytes, &bits, sizeof bits);
    return true;
}

// An axis holds an infinity as a word.
static bool to_real(jb_value value, double *real)
{
    bool negative;
    jb_wide size;
    if (value.kind == JB_VALUE_WORD)
        return jb_word_to_special(value.word, real);
    *real = jb_value_to_real(value);
    if (value.kind != JB_VALUE_WIDE || !jb_value_to_wide(value, &negative, &size))
        return jb_value_is_number(value);
    *real = negative ? -(double)size : (double)size;
    return true;
}

bool jb_scalar_encode(jb_scalar scalar, jb_value value, void *bytes)
{
    jb_encoding encoding = jb_scalars[scalar].encoding;
    uint64_t bits;
    jb_wide wide;
    double real;
    if (jb_scalar_is_floating(scalar)) {
        if (!to_real(value, &real) || !encode_floating(encoding, real, &bits))
            return false;
    } else {
        int width = scalar == JB_SCALAR_BOOL ? 1 : 8 * encoding.size;
        if (scalar == JB_SCALAR_NONE || !encode_integer(width, encoding.has_sign, value, &wide))
            return false;
        bits = (uint64_t)wide;
    }
    memcpy(bytes, &bits, jb_scalar_size(scalar));
    return true;
}

jb_value jb_scalar_decode(jb_scalar scalar, const void *bytes)
{
    jb_encoding encoding = jb_scalars[scalar].encoding;
    jb_bits bits = 0;
    memcpy(&bits, bytes, (size_t)encoding.size);
    if (encoding.fraction_bits || (!encoding.has_sign && bits > INT64_MAX))
        return jb_value_real(jb_bits_to_double(encoding, bits));
    return jb_value_int(jb_bits_to_integer(encoding, bits));
}

const char *jb_scalar_text(jb_arena *arena, jb_scalar scalar, const void *bytes)
{
    if (scalar == JB_SCALAR_U64) {
        uint64_t bits;
        memcpy(&bits, bytes, sizeof bits);
        return jb_string_printf(arena, "%" PRIu64, bits);
    }
    jb_value value = jb_scalar_decode(scalar, bytes);
    int digits = (int)ceil(1 + (jb_scalars[scalar].encoding.fraction_bits + 1) * log10(2));
    if (value.kind == JB_VALUE_REAL)
        return jb_string_printf(arena, "%.*g", digits, value.real);
    return jb_value_text(arena, value);
}
