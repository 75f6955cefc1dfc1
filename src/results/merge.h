// Several runs' results as one: the shards of a sweep, or runs of different specs or points.
#pragma once

#include "results/groups.h"

typedef struct jb_results_file {
    const char *path; // for messages
    jb_results results;
} jb_results_file;

// `merged` belongs to `arena` and takes the files' points over, changing them. Of points with one
// id it keeps the later file's, or a failure that nothing mended. Fails with JB_EXIT_USAGE where
// times could not be compared.
bool jb_results_merge(jb_arena *arena, const jb_results_file *files, size_t count,
                      jb_results *merged, jb_error *error);

// Why two points of one problem, from different runs, cannot be ranked together; or NULL.
const char *jb_results_cannot_rank(jb_arena *arena, const jb_result *a, const jb_result *b);

// For points that no one race has seen: the lowest cost leads. What tied with it in its own race
// still does, and what led another race stays in if it is near.
void jb_problem_choose_leader(const jb_problem_group *problem);
