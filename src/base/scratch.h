// A private folder under $TMPDIR. One that a killed run leaves behind is removed by the next.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// Zero is no folder.
typedef struct jb_scratch {
    const char *path;
    int lock; // held for as long as the folder is in use
} jb_scratch;

// The path belongs to `arena`.
bool jb_scratch_create(jb_arena *arena, jb_scratch *scratch, jb_error *error);

// Warns if it cannot.
void jb_scratch_remove(jb_scratch *scratch);
