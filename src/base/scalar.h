// The machine's number formats, and conversion of values into them.
#pragma once

#include "base/scalar_bits.h"
#include "base/scalar_kind.h"
#include "base/value.h"

typedef struct jb_scalar_row {
    const char *name;
    const char *header; // that defines it; NULL for a type of the language
    jb_encoding encoding;
    double rtol;
} jb_scalar_row;

extern const jb_scalar_row jb_scalars[JB_SCALAR_COUNT];

size_t jb_scalar_size(jb_scalar scalar);
bool jb_scalar_is_floating(jb_scalar scalar);
const char *jb_scalar_name(jb_scalar scalar); // as CUDA spells it

// Writes jb_scalar_size bytes. Fails if `value` is no number or does not fit; floating-point
// formats round to nearest.
bool jb_scalar_encode(jb_scalar scalar, jb_value value, void *bytes);

// The same for a 128-bit integer, which is no jb_scalar.
bool jb_wide_encode(bool has_sign, jb_value value, void *bytes);

// An unsigned value beyond the signed range comes back as a double.
jb_value jb_scalar_decode(jb_scalar scalar, const void *bytes);

// With enough digits to tell neighbours apart.
const char *jb_scalar_text(jb_arena *arena, jb_scalar scalar, const void *bytes);
