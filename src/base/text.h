// Strings. Every result belongs to the arena given.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

// A string or byte sequence under construction: start with `jb_text text = {.arena = arena}`.
typedef struct jb_text {
    jb_arena *arena;
    char *data;
    size_t length, capacity;
} jb_text;

void jb_text_append(jb_text *text, const void *bytes, size_t size);
void jb_text_add(jb_text *text, const char *string);
void jb_text_printf(jb_text *text, const char *format, ...) JB_PRINTF(2, 3);
void jb_text_vprintf(jb_text *text, const char *format, va_list args) JB_PRINTF(2, 0);

// Adds `separator` unless the text is still empty.
void jb_text_separate(jb_text *text, const char *separator);

// Terminated, and "" when nothing was added. Valid until the text grows.
const char *jb_text_string(const jb_text *text);

char *jb_string_copy(jb_arena *arena, const char *string); // NULL stays NULL
char *jb_string_slice(jb_arena *arena, const char *start, size_t length);
char *jb_string_printf(jb_arena *arena, const char *format, ...) JB_PRINTF(2, 3);
char *jb_string_trim(jb_arena *arena, const char *string);

// Repairs invalid UTF-8 and control characters other than newline and tab, for outside text.
char *jb_string_printable(jb_arena *arena, const char *string);

// As one word of a shell command that a user can paste.
const char *jb_string_quote(jb_arena *arena, const char *string);

bool jb_string_equal(const char *a, const char *b); // NULL equals only NULL
bool jb_string_starts(const char *string, const char *prefix);
bool jb_string_ends(const char *string, const char *suffix);

// Splits at `separator` and trims each part; empty parts are kept.
jb_strings jb_string_split(jb_arena *arena, const char *string, char separator);
const char *jb_strings_join(jb_arena *arena, jb_strings strings, const char *separator);

// The position of `string`, or -1.
int jb_strings_find(jb_strings strings, const char *string);

// Borrows `string`, unless the list has an equal one already.
void jb_strings_add_once(jb_arena *arena, jb_strings *strings, const char *string);

// A view of a NULL-terminated array.
jb_strings jb_strings_of(const char *const *array);

bool jb_is_name_start(char c);
bool jb_is_name_part(char c);

// The length of the C identifier at `at`; 0 if there is none.
size_t jb_name_length(const char *at);
bool jb_is_name(const char *string);

// Decodes one character; returns its length in bytes, or 0 if it is not valid UTF-8.
size_t jb_utf8_decode(const char *at, size_t available, unsigned *code_point);

// Hints at the candidate that `word` is a likely typo of, or else lists the candidates.
// Returns false, for `return jb_hint_nearest(...)`.
bool jb_hint_nearest(jb_error *error, const char *word, jb_strings candidates);

// The candidate that `word` is a likely typo of, or NULL.
const char *jb_string_nearest(const char *word, jb_strings candidates);
