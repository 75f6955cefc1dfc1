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
    if (!isfinite(real))
        return false;
    int exponent = real == 0 || ilogb(real) < 1 - bias ? 1 - bias : ilogb(real);
    // The significand's leading one carries into the exponent field, which also handles
    // subnormals and a rounding up to the next power of two.
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(real), fraction_bits - exponent));
    *bits = ((uint64_t)(exponent + bias - 1) << fraction_bits) + significand;
    if (*bits >> fraction_bits > 2 * (uint64_t)bias)
        return false;
    *bits |= signbit(real) ? jb_sign_bit(encoding) : 0;
    return true;
}

static bool encode_integer(jb_scalar scalar, jb_value value, uint64_t *bits)
{
    int64_t integer;
    if (!jb_value_to_int(value, &integer))
        return false;
    *bits = (uint64_t)integer;
    int width = scalar == JB_SCALAR_BOOL ? 1 : 8 * jb_scalars[scalar].encoding.size;
    if (jb_scalars[scalar].encoding.has_sign)
        return width == 64 || (*bits + (UINT64_C(1) << (width - 1))) >> width == 0;
    return integer >= 0 && (width == 64 || *bits >> width == 0);
}

bool jb_scalar_encode(jb_scalar scalar, jb_value value, void *bytes)
{
    uint64_t bits;
    if (scalar == JB_SCALAR_NONE || !jb_value_is_number(value) ||
        !(jb_scalar_is_floating(scalar)
              ? encode_floating(jb_scalars[scalar].encoding, jb_value_to_real(value), &bits)
              : encode_integer(scalar, value, &bits)))
        return false;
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
