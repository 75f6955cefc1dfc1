// Keeps bytes that are seldom read, such as thousands of cubins, out of memory: they lie in a
// mapped file that has no name. Any thread may use a shelf.
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/mutex.h"

// Start with `{JB_MUTEX_INIT}`.
typedef struct jb_shelf {
    jb_mutex lock; // guards the rest
    jb_arena arena;
    size_t offered, uses;
    bool is_open;
    int file;
    size_t file_size, room; // the last mapping ends at the first, and has the second unused
    JB_LIST(jb_bytes) mappings;
} jb_shelf;

// Points *bytes at a copy that is followed by a NUL and lasts until the shelf is freed. It leaves
// them alone and is false while all so far are few, or if the temporary folder takes no more.
bool jb_shelf_put(jb_shelf *shelf, jb_bytes *bytes);

// Says that something on it is about to be read. Now and then it lets go of the pages that were.
void jb_shelf_note_use(jb_shelf *shelf);

void jb_shelf_free(jb_shelf *shelf);
