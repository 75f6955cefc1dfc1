// What an axis, a let or an expression holds. Words are borrowed.
#pragma once

#include <stdint.h>

#include "base/hash.h"
#include "base/text.h"

typedef enum jb_value_kind {
    JB_VALUE_NONE,
    JB_VALUE_INT,
    JB_VALUE_REAL,
    JB_VALUE_BOOL,
    JB_VALUE_WORD,
    JB_VALUE_NULL,       // the null pointer
    JB_VALUE_BUFFER,     // `integer` elements into the buffer args[arg]
    JB_VALUE_OBJECT,     // args[arg], which is a struct, a vector or a tensor map
    JB_VALUE_UNRESOLVED, // depends on the device fact `word`, and there is no device
    JB_VALUE_WIDE,       // an integer beyond 64 signed bits, as the digits in `word`
} jb_value_kind;

typedef struct jb_value {
    jb_value_kind kind;
    int arg;
    union {
        int64_t integer; // also a boolean
        double real;
        const char *word;
    };
} jb_value;

jb_value jb_value_int(int64_t integer);
jb_value jb_value_real(double real);
jb_value jb_value_bool(bool truth);
jb_value jb_value_word(const char *word);

bool jb_value_is_number(jb_value value); // a boolean counts as one
double jb_value_to_real(jb_value value);

// Succeeds for integers, booleans and whole doubles in range.
bool jb_value_to_int(jb_value value, int64_t *integer);

__extension__ typedef unsigned __int128 jb_wide;
enum { JB_WIDE_BYTES = sizeof(jb_wide) };

// The sign and size of a whole number; false for any other, or beyond 128 bits.
bool jb_value_to_wide(jb_value value, bool *negative, jb_wide *size);

// Reads an infinity or a NaN as C, Python or YAML spells it.
bool jb_word_to_special(const char *word, double *real);

// Numbers compare by value, so 2 equals 2.0.
bool jb_value_equal(jb_value a, jb_value b);

// As it goes into source text and ids: a whole double prints as an integer.
void jb_value_print(jb_text *text, jb_value value);
const char *jb_value_text(jb_arena *arena, jb_value value);

// For people: large multiples of 1024 get Ki, Mi or Gi.
const char *jb_value_label(jb_arena *arena, jb_value value);

typedef struct jb_setting {
    const char *name;
    jb_value value;
} jb_setting;

typedef JB_LIST(jb_setting) jb_settings;

// JB_VALUE_NONE if there is no such name.
jb_value jb_settings_get(jb_settings settings, const char *name);

// The same for any order. Points' ids rest on it, so it must never change.
jb_hash jb_settings_hash(jb_settings settings);

// The same names with equal values, in any order.
bool jb_settings_equal(jb_settings a, jb_settings b);
