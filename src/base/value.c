#include "base/value.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

jb_value jb_value_int(int64_t integer)
{
    return (jb_value){.kind = JB_VALUE_INT, .integer = integer};
}

jb_value jb_value_real(double real)
{
    return (jb_value){.kind = JB_VALUE_REAL, .real = real};
}

jb_value jb_value_bool(bool truth)
{
    return (jb_value){.kind = JB_VALUE_BOOL, .integer = truth};
}

jb_value jb_value_word(const char *word)
{
    return (jb_value){.kind = JB_VALUE_WORD, .word = word};
}

bool jb_value_is_number(jb_value value)
{
    return value.kind == JB_VALUE_INT || value.kind == JB_VALUE_REAL || value.kind == JB_VALUE_BOOL;
}

double jb_value_to_real(jb_value value)
{
    return value.kind == JB_VALUE_REAL ? value.real
           : jb_value_is_number(value) ? (double)value.integer
                                       : NAN;
}

bool jb_value_to_int(jb_value value, int64_t *integer)
{
    if (value.kind == JB_VALUE_INT || value.kind == JB_VALUE_BOOL) {
        *integer = value.integer;
        return true;
    }
    if (value.kind != JB_VALUE_REAL || value.real != floor(value.real) || value.real < -0x1p63 ||
        value.real >= 0x1p63)
        return false;
    *integer = (int64_t)value.real;
    return true;
}

bool jb_value_to_wide(jb_value value, bool *negative, jb_wide *size)
{
    int64_t integer;
    if (jb_value_to_int(value, &integer)) {
        *negative = integer < 0;
        *size = *negative ? -(uint64_t)integer : (uint64_t)integer;
        return true;
    }
    if (value.kind != JB_VALUE_WIDE)
        return false;
    *negative = *value.word == '-';
    const char *at = value.word + *negative;
    unsigned base = strncasecmp(at, "0x", 2) == 0 ? 16 : 10;
    *size = 0;
    for (at += base == 16 ? 2 : 0; *at; at++) {
        int digit = *at <= '9' ? *at - '0' : tolower((unsigned char)*at) - 'a' + 10;
        if (__builtin_mul_overflow(*size, base, size) || __builtin_add_overflow(*size, digit, size))
            return false;
    }
    return true;
}

bool jb_word_to_special(const char *word, double *real)
{
    const char *name = word + (*word == '-' || *word == '+');
    name += *name == '.';
    *real = *word == '-' ? -INFINITY : INFINITY;
    if (strcasecmp(name, "nan") != 0)
        return strcasecmp(name, "inf") == 0 || strcasecmp(name, "infinity") == 0;
    *real = NAN;
    return true;
}

bool jb_value_equal(jb_value a, jb_value b)
{
    bool signs[2];
    jb_wide sizes[2];
    if (a.kind == JB_VALUE_WIDE || b.kind == JB_VALUE_WIDE)
        return jb_value_to_wide(a, &signs[0], &sizes[0]) &&
               jb_value_to_wide(b, &signs[1], &sizes[1]) && signs[0] == signs[1] &&
               sizes[0] == sizes[1];
    if (jb_value_is_number(a) && jb_value_is_number(b))
        return a.kind == JB_VALUE_REAL || b.kind == JB_VALUE_REAL
                   ? jb_value_to_real(a) == jb_value_to_real(b)
                   : a.integer == b.integer;
    if (a.kind != b.kind)
        return false;
    if (a.kind == JB_VALUE_WORD || a.kind == JB_VALUE_UNRESOLVED)
        return strcmp(a.word, b.word) == 0;
    return a.arg == b.arg && a.integer == b.integer;
}

static void print_shortest(jb_text *text, double real)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    jb_text_add(text, digits);
}

// printf would take a sixth of a large `check`'s time.
static void print_integer(jb_text *text, int64_t integer)
{
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;
    uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0)
        *--first = '-';
    jb_text_append(text, first, (size_t)(end - first));
}

void jb_value_print(jb_text *text, jb_value value)
{
    int64_t integer;
    if (value.kind == JB_VALUE_BOOL)
        jb_text_add(text, value.integer ? "true" : "false");
    else if (jb_value_to_int(value, &integer))
        print_integer(text, integer);
    else if (value.kind == JB_VALUE_REAL)
        print_shortest(text, value.real);
    else if (value.kind == JB_VALUE_WORD || value.kind == JB_VALUE_UNRESOLVED ||
             value.kind == JB_VALUE_WIDE)
        jb_text_add(text, value.word);
    else
        jb_text_add(text, value.kind == JB_VALUE_BUFFER   ? "a buffer"
                          : value.kind == JB_VALUE_OBJECT ? "a struct"
                                                          : "null");
}

const char *jb_value_text(jb_arena *arena, jb_value value)
{
    jb_text text = {.arena = arena};
    jb_value_print(&text, value);
    return jb_text_string(&text);
}

const char *jb_value_label(jb_arena *arena, jb_value value)
{
    if (value.kind == JB_VALUE_INT && value.integer >= 16384)
        for (int shift = 30; shift > 0; shift -= 10)
            if (value.integer % (INT64_C(1) << shift) == 0 && value.integer >> shift < 16384)
                return jb_string_printf(arena, "%" PRId64 "%ci", value.integer >> shift,
                                        " KMG"[shift / 10]);
    return jb_value_text(arena, value);
}

jb_value jb_settings_get(jb_settings settings, const char *name)
{
    JB_EACH (setting, settings)
        if (strcmp(setting->name, name) == 0)
            return setting->value;
    return (jb_value){0};
}

bool jb_settings_equal(jb_settings a, jb_settings b)
{
    JB_EACH (setting, a)
        if (!jb_value_equal(setting->value, jb_settings_get(b, setting->name)))
            return false;
    return a.count == b.count;
}

jb_hash jb_settings_hash(jb_settings settings)
{
    jb_arena scratch = {0};
    jb_hash sum = {0};
    JB_EACH (setting, settings) {
        jb_hash one = jb_hash_of_string(setting->name);
        jb_hash_add_string(&one, jb_value_text(&scratch, setting->value));
        sum = (jb_hash){sum.low + one.low, sum.high + one.high};
    }
    jb_arena_free(&scratch);
    return sum;
}
