// The encodings that editors save, and the characters that word processors slip in.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// UTF-8 text without a byte-order mark and with LF line ends, from UTF-8 or UTF-16.
// Bytes that are invalid in their encoding stay invalid. The result is terminated, in `arena`.
jb_bytes jb_characters_decode(jb_arena *arena, jb_bytes raw);

// Refuses invalid UTF-8 and control characters in the first `size` bytes of the document.
bool jb_characters_check(const jb_document *document, size_t size, jb_error *error);

// A character that looks like ASCII and is not.
typedef struct jb_lookalike {
    unsigned code_point;
    const char *name, *ascii;
} jb_lookalike;

// The first one in `size` bytes of `text`, and its offset; NULL if there is none.
const jb_lookalike *jb_lookalike_find(const char *text, size_t size, size_t *offset);
bool jb_lookalike_refuse(const jb_lookalike *found, jb_place place, jb_error *error);
