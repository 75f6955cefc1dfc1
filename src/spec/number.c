#include "spec/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LITERAL = 127 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_number(const char *at)
{
    return is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]));
}

static bool is_hexadecimal(const char *at)
{
    return at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
}

static size_t literal_length(const char *at)
{
    size_t length = 0;
    while (jb_is_name_part(at[length]) || at[length] == '.' ||
           (length > 0 && (at[length] == '+' || at[length] == '-') && !is_hexadecimal(at) &&
            tolower((unsigned char)at[length - 1]) == 'e'))
        length++;
    return length;
}

static bool is_one_of(const char *word, const char *const *words)
{
    for (; *words; words++)
        if (strcasecmp(word, *words) == 0)
            return true;
    return false;
}

static bool is_vague_unit(const char *suffix)
{
    return is_one_of(suffix, (const char *[]){"k", "m", "g", "ki", "mi", "gi", "kb", "mb", "gb",
                                              "kib", "mib", "gib", NULL});
}

static int binary_shift(const char *suffix)
{
    return 10 *
           (1 + jb_strings_find(jb_strings_of((const char *[]){"Ki", "Mi", "Gi", NULL}), suffix));
}

static bool refuse_suffix(const char *literal, const char *suffix, jb_place place, jb_error *error)
{
    jb_error_set_at(error, place, "'%s' is not a number", literal);
    if (!is_vague_unit(suffix))
        return JB_HINT(error, "numbers look like 1000, 1_000, 1e6, 0x100, 0.5 or 4Ki");
    int unit = toupper((unsigned char)*suffix), digits = (int)(suffix - literal);
    return JB_HINT(error, "write %.*s%ci for a multiple of 1024, or %.0f for a multiple of 1000",
                   digits, literal, unit,
                   strtod(literal, NULL) * (unit == 'K'   ? 1e3
                                            : unit == 'M' ? 1e6
                                                          : 1e9));
}

static bool convert(const char *literal, jb_place place, jb_value *value, jb_error *error)
{
    static const char *const integer_suffixes[] = {"",   "u",   "l",   "ul", "lu",
                                                   "ll", "ull", "llu", NULL};
    char *integer_end, *real_end;
    bool hexadecimal = is_hexadecimal(literal);
    double real = strtod(literal, &real_end);
    errno = 0;
    int64_t integer = strtoll(literal, &integer_end, hexadecimal ? 16 : 10);
    bool whole = hexadecimal || integer_end == real_end,
         overflow = whole ? errno == ERANGE : !isfinite(real);
    const char *suffix = whole ? integer_end : real_end;
    int shift = binary_shift(suffix);

    if (whole && literal[0] == '0' && is_digit(literal[1])) {
        jb_error_set_at(error, place, "'%s' starts with a zero, which C reads as octal", literal);
        return JB_HINT(error, "drop the zero, and write thousands without commas: 1000 or 1Ki");
    }
    if (whole && (shift || is_one_of(suffix, integer_suffixes))) {
        overflow |= __builtin_mul_overflow(integer, INT64_C(1) << shift, &integer);
        *value = jb_value_int(integer);
    } else if (!hexadecimal && (shift || is_one_of(suffix, (const char *[]){"", "f", NULL}))) {
        *value =
            jb_value_real(*suffix && !shift ? (double)strtof(literal, NULL) : ldexp(real, shift));
        overflow |= !isfinite(value->real);
        if (shift && jb_value_to_int(*value, &integer))
            *value = jb_value_int(integer);
    } else {
        return refuse_suffix(literal, suffix, place, error);
    }
    return !overflow || JB_REFUSE(error, place,
                                  "an axis holds signed integers, up to 9223372036854775807; a "
                                  "'value' may have 128 bits",
                                  "'%s' is too large for 64 bits", literal);
}

bool jb_number_scan(const char **at, jb_place place, jb_value *value, jb_error *error)
{
    size_t length = literal_length(*at), kept = 0;
    if (length > LONGEST_LITERAL)
        return JB_REFUSE(error, place, "write it with an exponent, as in 1e6",
                         "this number has more than %d digits", LONGEST_LITERAL);
    char literal[LONGEST_LITERAL + 1] = "";
    for (size_t i = 0; i < length; i++)
        if ((*at)[i] != '_')
            literal[kept++] = (*at)[i];
    *at += length;
    return convert(literal, place, value, error);
}

// 2d and 4x4 are words; 4KB, 1,000 and 1 << 20 are mistaken numbers.
static bool is_word_with_digits(const char *text)
{
    const char *suffix = text + strspn(text, "0123456789._");
    return !text[literal_length(text)] && jb_is_name_start(*suffix) && !is_vague_unit(suffix) &&
           !is_hexadecimal(text) &&
           !(tolower((unsigned char)*suffix) == 'e' && !jb_is_name_start(suffix[1]));
}

bool jb_literal_parse(const char *text, jb_place place, jb_value *value, jb_error *error)
{
    const char *at = text + (*text == '-' || *text == '+');
    if (is_one_of(text, (const char *[]){"true", "false", NULL})) {
        *value = jb_value_bool(tolower((unsigned char)*text) == 't');
        return true;
    }
    if (!starts_number(at) || !jb_number_scan(&at, place, value, error)) {
        *value = jb_value_word(text);
        return !starts_number(text + (*text == '-' || *text == '+')) || is_word_with_digits(text);
    }
    if (*at) {
        // A duration or a share, for `measure`, stays a word.
        *value = jb_value_word(text);
        if (strcmp(at, "%") == 0)
            return true;
        jb_error_set_at(error, place, "'%s' is not one number", text);
        return JB_HINT(
            error, "write a list as [1, 2], thousands as 1000 or 1Ki, and arithmetic under 'let'");
    }
    if (*text == '-')
        *value = value->kind == JB_VALUE_INT ? jb_value_int(-value->integer)
                                             : jb_value_real(-value->real);
    return true;
}

const char *jb_literal_end(const char *list)
{
    const char *at = list;
    for (size_t depth = 0; *at && (*at != ',' || depth > 0); at++) {
        depth += *at == '<' || *at == '(';
        depth -= (*at == '>' || *at == ')') && depth > 0;
    }
    return at;
}

jb_strings jb_literals_split(jb_arena *arena, const char *list)
{
    jb_strings values = {0};
    if (*list == '[' && jb_string_ends(list, "]"))
        list = jb_string_slice(arena, list + 1, strlen(list) - 2);
    for (const char *end;; list = end + 1) {
        end = jb_literal_end(list);
        JB_PUSH(arena, values,
                jb_string_trim(arena, jb_string_slice(arena, list, (size_t)(end - list))));
        if (!*end)
            return values;
    }
}

typedef struct unit {
    const char *suffix;
    double scale;
} unit;

// NaN unless the text is a number and one of the units.
static double parse_quantity(const char *text, const unit *units)
{
    char *suffix;
    double number = strtod(text, &suffix);
    for (; starts_number(text) && units->suffix; units++)
        if (strcmp(suffix + strspn(suffix, " "), units->suffix) == 0)
            return number * units->scale;
    return NAN;
}

bool jb_share_parse(const char *text, jb_place place, double *share, jb_error *error)
{
    *share = parse_quantity(text, (const unit[]){{"%", 0.01}, {"", 1}, {0}});
    // A bare 0.5 is far more likely a forgotten % than a half.
    if (*share >= 0 && *share < (strchr(text, '%') ? 1e4 : 0.1))
        return true;
    jb_error_set_at(error, place, "'%s' is not a share", text);
    return JB_HINT(error, "write a percentage with its sign, such as 0.5%%");
}

bool jb_duration_parse(const char *text, jb_place place, double *seconds, jb_error *error)
{
    *seconds = parse_quantity(text, (const unit[]){{"s", 1},
                                                   {"", 1},
                                                   {"ms", 1e-3},
                                                   {"us", 1e-6},
                                                   {"\xc2\xb5s", 1e-6},
                                                   {"min", 60},
                                                   {"h", 3600},
                                                   {0}});
    if (*seconds > 0 && *seconds < 1e7)
        return true;
    jb_error_set_at(error, place, "'%s' is not a duration", text);
    return JB_HINT(error, "write a positive time such as 2s, 500ms or 1min");
}
