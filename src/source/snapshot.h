// Files as they were when a run first looked at them, so that an edit cannot reach only some of
// its builds.
#pragma once

#include "base/hash.h"

typedef struct jb_snapshot_file {
    const char *text; // UTF-8 with LF line ends; NULL if it could not be read
    jb_hash hash;     // of the text
    jb_hash identity; // changes whenever the file is written
} jb_snapshot_file;

// Start with `{arena}`, which owns all that it returns. It serves one thread at a time.
typedef struct jb_snapshot {
    jb_arena *arena;
    jb_map files;
} jb_snapshot;

// NULL if there was no such file.
const jb_snapshot_file *jb_snapshot_read(jb_snapshot *snapshot, const char *path);

// Over the paths and their texts.
jb_hash jb_snapshot_hash(jb_snapshot *snapshot, jb_strings paths);

// The first of `paths` that no longer has its text on disk, or NULL.
const char *jb_snapshot_find_changed(jb_snapshot *snapshot, jb_strings paths);
