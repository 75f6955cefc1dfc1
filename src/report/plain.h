// Names and logs come from outside. Every renderer passes them through here first, and then adds
// its own format's escapes.
#pragma once

#include "base/text.h"

// Valid UTF-8 with nothing that steers a terminal or reorders text: each such character becomes
// '?'. Newlines and tabs stay. NULL gives "". The result is `text` or belongs to the arena.
const char *jb_plain_text(jb_arena *arena, const char *text);

// The same, with newlines and tabs as spaces.
const char *jb_plain_line(jb_arena *arena, const char *text);

// The terminal columns that `length` bytes of plain text take.
int jb_plain_width(const char *text, size_t length);

// How many bytes of its first line fit in `width` columns; at least one character's.
size_t jb_plain_fit(const char *text, int width);
