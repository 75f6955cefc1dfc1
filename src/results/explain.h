// What `--explain` found for one point.
#pragma once

#include "results/results.h"

typedef struct jb_cause_record {
    const char *cause;    // "spills"
    const char *evidence; // a sentence with this point's figure, and then the other's
} jb_cause_record;

// What keeps a point from being faster.
typedef struct jb_bound_record {
    const char *by; // "dram"; "latency" if no unit is near its ceiling
    double share;   // of its ceiling that the busiest unit reaches, from 0 to 1
    const char *evidence;
} jb_bound_record;

typedef struct jb_explain_record {
    const char *against;             // the id of the point that it is held against, or NULL
    JB_LIST(jb_cause_record) causes; // the largest first
    jb_bound_record *bound;
    const char *listing;        // SASS or PTX: what the next two were counted in
    jb_settings opcodes, kinds; // instructions in the code, not executed ones
    jb_settings counters;       // read on a GPU, by their names
    jb_strings notes;
    const char *diff; // under --diff: a unified diff from the other point's code to this one's
} jb_explain_record;

extern const jb_shape jb_explain_record_shape;
