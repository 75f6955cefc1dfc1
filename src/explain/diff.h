// How two builds' code differs, for people to read.
#pragma once

#include "explain/listing.h"

// Both belong to the arena given.
typedef struct jb_diff {
    const char *text; // a unified diff, or NULL
    const char *note; // why there is none, or NULL
} jb_diff;

// Of SASS where both have it, else of PTX. Fails only on an interrupt.
bool jb_diff_make(jb_arena *arena, const char *const names[2], const jb_listing listings[2],
                  jb_diff *diff, jb_error *error);
