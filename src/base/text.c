#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reserve(jb_text *text, size_t more)
{
    if (text->data && more < text->capacity - text->length)
        return;
    text->capacity = 2 * text->length + more + 32;
    char *larger = jb_arena_alloc(text->arena, text->capacity, 1);
    if (text->data)
        memcpy(larger, text->data, text->length);
    text->data = larger;
}

void jb_text_append(jb_text *text, const void *bytes, size_t size)
{
    reserve(text, size);
    if (size > 0)
        memcpy(text->data + text->length, bytes, size);
    text->length += size;
    text->data[text->length] = '\0';
}

void jb_text_add(jb_text *text, const char *string)
{
    jb_text_append(text, string, strlen(string));
}

void jb_text_vprintf(jb_text *text, const char *format, va_list args)
{
    char *printed;
    int length = vasprintf(&printed, format, args);
    if (length < 0)
        jb_memory_exhausted();
    jb_text_append(text, printed, (size_t)length);
    free(printed);
}

void jb_text_printf(jb_text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    jb_text_vprintf(text, format, args);
    va_end(args);
}

void jb_text_separate(jb_text *text, const char *separator)
{
    if (text->length > 0)
        jb_text_add(text, separator);
}

const char *jb_text_string(const jb_text *text)
{
    return text->data ? text->data : "";
}

char *jb_string_slice(jb_arena *arena, const char *start, size_t length)
{
    char *copy = jb_arena_alloc(arena, length + 1, 1);
    if (length > 0)
        memcpy(copy, start, length);
    return copy;
}

char *jb_string_copy(jb_arena *arena, const char *string)
{
    return string ? jb_string_slice(arena, string, strlen(string)) : NULL;
}

char *jb_string_printf(jb_arena *arena, const char *format, ...)
{
    jb_text text = {.arena = arena};
    va_list args;
    va_start(args, format);
    jb_text_vprintf(&text, format, args);
    va_end(args);
    return text.data;
}

static char *trim_slice(jb_arena *arena, const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return jb_string_slice(arena, start, (size_t)(end - start));
}

char *jb_string_trim(jb_arena *arena, const char *string)
{
    return trim_slice(arena, string, string + strlen(string));
}

char *jb_string_printable(jb_arena *arena, const char *string)
{
    size_t length = strlen(string);
    char *copy = jb_string_slice(arena, string, length);
    for (size_t at = 0; at < length;) {
        unsigned c;
        size_t size = jb_utf8_decode(copy + at, length - at, &c);
        if (size == 0 || c == 0x7f || (c < ' ' && c != '\n' && c != '\t'))
            copy[at] = copy[at] == '\r' ? ' ' : '?';
        at += size ? size : 1;
    }
    return copy;
}

const char *jb_string_quote(jb_arena *arena, const char *string)
{
    jb_text quoted = {.arena = arena};
    bool plain = *string;
    for (const char *at = string; *at; at++) {
        plain &= jb_is_name_part(*at) || strchr("-+=.,/:@%", *at);
        jb_text_append(&quoted, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    }
    return jb_string_printf(arena, plain ? "%s" : "'%s'", jb_text_string(&quoted));
}

bool jb_string_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool jb_string_starts(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool jb_string_ends(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

jb_strings jb_string_split(jb_arena *arena, const char *string, char separator)
{
    jb_strings parts = {0};
    for (;;) {
        const char *end = strchrnul(string, separator);
        JB_PUSH(arena, parts, trim_slice(arena, string, end));
        if (!*end)
            return parts;
        string = end + 1;
    }
}

const char *jb_strings_join(jb_arena *arena, jb_strings strings, const char *separator)
{
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < strings.count; i++) {
        jb_text_add(&text, i > 0 ? separator : "");
        jb_text_add(&text, strings.items[i]);
    }
    return jb_text_string(&text);
}

int jb_strings_find(jb_strings strings, const char *string)
{
    for (size_t i = 0; i < strings.count; i++)
        if (jb_string_equal(strings.items[i], string))
            return (int)i;
    return -1;
}

void jb_strings_add_once(jb_arena *arena, jb_strings *strings, const char *string)
{
    if (jb_strings_find(*strings, string) < 0)
        JB_PUSH(arena, *strings, string);
}

jb_strings jb_strings_of(const char *const *array)
{
    jb_strings strings = {.items = (const char **)array};
    while (array[strings.count])
        strings.count++;
    return strings;
}

bool jb_is_name_start(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool jb_is_name_part(char c)
{
    return jb_is_name_start(c) || (c >= '0' && c <= '9');
}

size_t jb_name_length(const char *at)
{
    size_t length = 0;
    if (jb_is_name_start(*at))
        while (jb_is_name_part(at[length]))
            length++;
    return length;
}

bool jb_is_name(const char *string)
{
    return *string && !string[jb_name_length(string)];
}

size_t jb_utf8_decode(const char *at, size_t available, unsigned *code_point)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned c = (unsigned char)at[0];
    size_t size = c < 0x80 ? 1 : c < 0xc0 ? 0 : c < 0xe0 ? 2 : c < 0xf0 ? 3 : c < 0xf8 ? 4 : 0;
    *code_point = c;
    if (size == 0 || size > available)
        return 0;
    if (size > 1)
        c &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        c = c << 6 | (at[i] & 0x3f);
    }
    if (c < smallest[size] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
        return 0;
    *code_point = c;
    return size;
}

enum { LONGEST_TYPO = 63 };

// Edits between two words, ignoring case, with a swap of neighbours counted as one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char cost[LONGEST_TYPO + 1][LONGEST_TYPO + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = cost[i - 1][j - 1] +
                       (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
                best = cost[i - 1][j] + 1 < best ? cost[i - 1][j] + 1 : best;
                best = cost[i][j - 1] + 1 < best ? cost[i][j - 1] + 1 : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] + 1 < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

const char *jb_string_nearest(const char *word, jb_strings candidates)
{
    size_t length = strlen(word), fewest = (length + 1) / 3 + 1;
    const char *nearest = NULL;
    JB_EACH (candidate, candidates) {
        size_t candidate_length = strlen(*candidate);
        if (length > LONGEST_TYPO || candidate_length > LONGEST_TYPO)
            continue;
        size_t edits = edit_distance(word, length, *candidate, candidate_length);
        if (edits < fewest) {
            fewest = edits;
            nearest = *candidate;
        }
    }
    return nearest;
}

bool jb_hint_nearest(jb_error *error, const char *word, jb_strings candidates)
{
    enum { MOST_LISTED = 32 };
    const char *nearest = jb_string_nearest(word, candidates);
    if (nearest)
        return JB_HINT(error, "did you mean '%s'?", nearest);
    if (candidates.count == 0)
        return false;
    bool cut = candidates.count > MOST_LISTED;
    candidates.count = cut ? MOST_LISTED : candidates.count;
    jb_arena arena = {0};
    jb_error_hint(error, "the choices are %s%s", jb_strings_join(&arena, candidates, ", "),
                  cut ? ", ..." : "");
    jb_arena_free(&arena);
    return false;
}
