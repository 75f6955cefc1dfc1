// What changed between two results files. Changes belong to the arena given, and borrow the points.
#pragma once

#include "results/groups.h"

// In the order that reports list them.
typedef enum jb_change_kind {
    JB_CHANGE_BROKEN, // it passed, and now fails
    JB_CHANGE_SLOWER,
    JB_CHANGE_FASTER,
    JB_CHANGE_UNTIMED, // it had a time, and now has none though it does not fail
    JB_CHANGE_FIXED,
    JB_CHANGE_FAILING, // in both, or it never passed
    JB_CHANGE_MISSING,
    JB_CHANGE_ADDED,
    JB_CHANGE_NONE,
    JB_CHANGE_COUNT,
} jb_change_kind;

extern const char *const jb_change_names[JB_CHANGE_COUNT];

typedef struct jb_change {
    jb_change_kind kind;
    const jb_result *before, *after; // one is NULL for an added or missing point
    const jb_result *point;          // `after`, or else `before`
    const jb_spec_group *spec;
    double ratio;    // of the medians, new over old; NaN without both
    size_t position; // in the files
} jb_change;

typedef struct jb_changes {
    const jb_results *before, *after;
    double threshold;       // a share: 0.05
    JB_LIST(jb_change) all; // by kind, and then the largest first
    size_t counts[JB_CHANGE_COUNT];
    size_t regressions, matched, timed;
    jb_strings obstacles; // why the times cannot be compared
    jb_strings notes;     // other differences between the runs
} jb_changes;

// Matches the points by id.
jb_changes jb_changes_find(jb_arena *arena, const jb_results *before, const jb_results *after,
                           double threshold);

bool jb_change_is_regression(const jb_change *change);
