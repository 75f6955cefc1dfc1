// Several runs' results as one: the shards of a sweep, or runs of different specs or points.
#pragma once

#include "results/results.h"

typedef struct jb_results_file {
    const char *path; // for messages
    jb_results results;
} jb_results_file;

// `merged` belongs to `arena` and takes the files' points over, changing them. Of points with one
// id it keeps the later file's. Fails with JB_EXIT_USAGE where times could not be compared.
bool jb_results_merge(jb_arena *arena, const jb_results_file *files, size_t count,
                      jb_results *merged, jb_error *error);
