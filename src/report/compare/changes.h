// What changed between two results files. Changes belong to the arena given, and borrow the points.
#pragma once

#include "results/groups.h"

// In the order that reports list them.
typedef enum jb_change_kind {
    JB_CHANGE_BROKEN,    // it is a finding, and was none or a lesser one
    JB_CHANGE_UNCHECKED, // less vouches for its outputs than did
    JB_CHANGE_UNTIMED,   // it no longer builds or runs, though it does not fail
    JB_CHANGE_SPILLING,  // with no time to judge by, it has begun to use local memory
    JB_CHANGE_SLOWER,
    JB_CHANGE_MISSING,
    JB_CHANGE_FASTER,
    JB_CHANGE_FIXED,
    JB_CHANGE_FAILING,      // it was a finding, and has not passed since
    JB_CHANGE_INCOMPARABLE, // its times are of different things
    JB_CHANGE_RESOURCES,
    JB_CHANGE_UNTRIED, // a search did not come to it this time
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
    bool regression;
    double ratio;    // of the medians, new over old; NaN unless they are comparable
    size_t position; // in the files
} jb_change;

typedef struct jb_gate {
    double threshold; // a share: 0.05
    bool allow_missing;
} jb_gate;

typedef struct jb_changes {
    const jb_results *before, *after;
    jb_gate gate;
    JB_LIST(jb_change) all; // by kind, and then the largest first
    size_t counts[JB_CHANGE_COUNT];
    size_t regressions, matched, timed;
    jb_strings obstacles; // why the files cannot be compared
    jb_strings notes;     // other differences between the runs
} jb_changes;

// Matches the points by id.
jb_changes jb_changes_find(jb_arena *arena, const jb_results *before, const jb_results *after,
                           jb_gate gate);

// "regs 16 to 18", for each resource that differs.
jb_strings jb_resources_changes(jb_arena *arena, const jb_build_record *before,
                                const jb_build_record *after);
