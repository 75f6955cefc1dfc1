// The types that a spec can name.
#pragma once

#include "base/scalar.h"

typedef struct jb_type {
    const char *name; // as C++ spells it with no standard header at hand
    jb_scalar scalar; // JB_SCALAR_NONE for a type from the user's source
    int lanes;        // 4 for float4, 2 for a complex number
    bool complex;
} jb_type;

// A name that is not built in gives a type from the source. The name is in `arena` or static.
jb_type jb_type_find(jb_arena *arena, const char *name);

// The number, or CUDA's vector of 2 or 4 of them.
jb_type jb_type_of_lanes(jb_arena *arena, jb_scalar scalar, int lanes);

// 0 for a type from the source: only the compiler knows its size.
size_t jb_type_size(jb_type type);

// A spelling of a built-in type that can stand for T in `T(0)`, which `unsigned char` cannot.
const char *jb_type_for_casts(jb_arena *arena, jb_type type);

// `code` with f16, u8, int8_t and the like spelled as jb_type.name is, unless `source` has its own
// use for them. A macro gets the spelling for casts. The result is `code` or in `arena`.
const char *jb_type_spell_out(jb_arena *arena, const char *code, const char *source, bool as_macro);

// "f32" for "float32"; NULL for a name that is not NumPy's.
const char *jb_type_from_numpy(jb_arena *arena, const char *name);

// The built-in names, for typo hints.
jb_strings jb_type_names(jb_arena *arena);
