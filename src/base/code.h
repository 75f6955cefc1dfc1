// Just enough knowledge of C++ text to find names and directives in it.
#pragma once

#include "base/text.h"

// The end of the comment, string or character literal, or number that starts at `at`;
// `at` itself if none does. `at` must not be in the middle of a name.
const char *jb_code_skip_opaque(const char *at);

// The next identifier that is not a member (`a.name`, `a->name`) nor qualified (`a::name`);
// NULL at the end.
const char *jb_code_next_name(const char *at, size_t *length);

// Whether the code has `name` as such an identifier.
bool jb_code_mentions(const char *code, const char *name);

typedef struct jb_directive {
    const char *start, *end; // from the '#' to the line's end, continued lines included
    const char *name;        // "include"; not terminated
    size_t name_length;
    const char *argument; // its first token
} jb_directive;

// Finds the next preprocessor directive, whether or not an #if skips it. `at` is the start of
// the text, or the previous directive's end.
bool jb_code_next_directive(const char *at, jb_directive *directive);
bool jb_directive_is(const jb_directive *directive, const char *name);

// Adds `#line N "path"` on a line of its own.
void jb_code_add_line_mark(jb_text *text, const char *path, int line);
