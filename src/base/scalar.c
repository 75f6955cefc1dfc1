#include "base/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Values are cut to size by copying their first bytes.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "CUDA hosts are little-endian");

static const struct {
    const char *name;
    size_t size;
    int fraction_bits, digits; // floating-point formats only
} formats[JB_SCALAR_COUNT] = {
    [JB_SCALAR_NONE] = {"void", 0, 0, 0},        [JB_SCALAR_BOOL] = {"bool", 1, 0, 0},
    [JB_SCALAR_I8] = {"signed char", 1, 0, 0},   [JB_SCALAR_I16] = {"short", 2, 0, 0},
    [JB_SCALAR_I32] = {"int", 4, 0, 0},          [JB_SCALAR_I64] = {"long long", 8, 0, 0},
    [JB_SCALAR_U8] = {"unsigned char", 1, 0, 0}, [JB_SCALAR_U16] = {"unsigned short", 2, 0, 0},
    [JB_SCALAR_U32] = {"unsigned int", 4, 0, 0}, [JB_SCALAR_U64] = {"unsigned long long", 8, 0, 0},
    [JB_SCALAR_F16] = {"__half", 2, 10, 5},      [JB_SCALAR_BF16] = {"__nv_bfloat16", 2, 7, 4},
    [JB_SCALAR_F32] = {"float", 4, 23, 9},       [JB_SCALAR_F64] = {"double", 8, 52, 17},
};

size_t jb_scalar_size(jb_scalar scalar)
{
    return formats[scalar].size;
}

bool jb_scalar_is_floating(jb_scalar scalar)
{
    return formats[scalar].fraction_bits > 0;
}

const char *jb_scalar_name(jb_scalar scalar)
{
    return formats[scalar].name;
}

static bool is_signed_integer(jb_scalar scalar)
{
    return scalar >= JB_SCALAR_I8 && scalar <= JB_SCALAR_I64;
}

static int exponent_bias(jb_scalar scalar)
{
    return (1 << (8 * (int)formats[scalar].size - 2 - formats[scalar].fraction_bits)) - 1;
}

static bool encode_floating(jb_scalar scalar, double real, uint64_t *bits)
{
    int fraction_bits = formats[scalar].fraction_bits, bias = exponent_bias(scalar);
    if (!isfinite(real))
        return false;
    int exponent = real == 0 || ilogb(real) < 1 - bias ? 1 - bias : ilogb(real);
    // The significand's leading one carries into the exponent field, which also handles
    // subnormals and a rounding up to the next power of two.
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(real), fraction_bits - exponent));
    *bits = ((uint64_t)(exponent + bias - 1) << fraction_bits) + significand;
    if (*bits >> fraction_bits > 2 * (uint64_t)bias)
        return false;
    *bits |= (uint64_t)(signbit(real) != 0) << (8 * formats[scalar].size - 1);
    return true;
}

static double decode_floating(jb_scalar scalar, uint64_t bits)
{
    int fraction_bits = formats[scalar].fraction_bits, bias = exponent_bias(scalar);
    uint64_t one = UINT64_C(1) << fraction_bits, fraction = bits & (one - 1);
    int field = (int)(bits >> fraction_bits) & (2 * bias + 1);
    double size = field > 2 * bias ? (fraction ? NAN : INFINITY)
                  : field == 0     ? ldexp((double)fraction, 1 - bias - fraction_bits)
                                   : ldexp((double)(one | fraction), field - bias - fraction_bits);
    return bits >> (8 * formats[scalar].size - 1) && !isnan(size) ? -size : size;
}

static bool encode_integer(jb_scalar scalar, jb_value value, uint64_t *bits)
{
    int64_t integer;
    if (!jb_value_to_int(value, &integer))
        return false;
    *bits = (uint64_t)integer;
    int width = scalar == JB_SCALAR_BOOL ? 1 : 8 * (int)formats[scalar].size;
    if (is_signed_integer(scalar))
        return width == 64 || (*bits + (UINT64_C(1) << (width - 1))) >> width == 0;
    return integer >= 0 && (width == 64 || *bits >> width == 0);
}

bool jb_scalar_encode(jb_scalar scalar, jb_value value, void *bytes)
{
    uint64_t bits;
    if (scalar == JB_SCALAR_NONE || !jb_value_is_number(value) ||
        !(jb_scalar_is_floating(scalar) ? encode_floating(scalar, jb_value_to_real(value), &bits)
                                        : encode_integer(scalar, value, &bits)))
        return false;
    memcpy(bytes, &bits, formats[scalar].size);
    return true;
}

jb_value jb_scalar_decode(jb_scalar scalar, const void *bytes)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, formats[scalar].size);
    if (jb_scalar_is_floating(scalar))
        return jb_value_real(decode_floating(scalar, bits));
    if (is_signed_integer(scalar)) {
        uint64_t sign = UINT64_C(1) << (8 * formats[scalar].size - 1);
        return jb_value_int((int64_t)((bits ^ sign) - sign));
    }
    return bits > INT64_MAX ? jb_value_real((double)bits) : jb_value_int((int64_t)bits);
}

const char *jb_scalar_text(jb_arena *arena, jb_scalar scalar, const void *bytes)
{
    if (scalar == JB_SCALAR_U64) {
        uint64_t bits;
        memcpy(&bits, bytes, sizeof bits);
        return jb_string_printf(arena, "%" PRIu64, bits);
    }
    jb_value value = jb_scalar_decode(scalar, bytes);
    if (value.kind == JB_VALUE_REAL)
        return jb_string_printf(arena, "%.*g", formats[scalar].digits, value.real);
    return jb_value_text(arena, value);
}
