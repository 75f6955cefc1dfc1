// A spec and the device's facts, as a list of problems and their points.
// A plan belongs to its arena and borrows the spec.
#pragma once

#include "plan/naming.h"
#include "plan/work.h"

enum { JB_MOST_COMBINATIONS = 100000000, JB_MOST_POINTS = 1000000 };

typedef struct jb_point {
    jb_work_choice choice;
    const char *id, *workload;
    jb_hash build;                        // equal among points that share one
    bool borrowed;                        // it is another shard's, and is here as a baseline
    const jb_work *work, *reference_work; // where memory allowed; read them with jb_plan_work
} jb_point;

typedef struct jb_problem {
    jb_settings sizes;
    JB_LIST(jb_point *) points; // the baseline variant's come first
    jb_measure measure;         // its first point's; all share the timer, span and margin
    // Its first point's before any filter, so that runs of its parts agree. May be NULL.
    const char *workload;
} jb_problem;

// `--only NAME=V1,V2`. A point must match one value of each name. Planning marks those that
// name something in the spec.
typedef struct jb_filter {
    const char *name;
    jb_strings values;
    bool used;
} jb_filter;

typedef JB_LIST(jb_filter) jb_filters;

typedef struct jb_plan {
    jb_arena *arena;
    const jb_spec *spec;
    jb_device_facts device;
    jb_filters filters;
    jb_inputs inputs;
    JB_LIST(jb_problem) problems; // those that have points
    size_t point_count, kept_parts;
    jb_map builds;               // its count is the number of distinct builds
    jb_strings unresolved;       // device facts that some point wanted
    const jb_point *unbuildable; // the first whose build depends on an unknown device
} jb_plan;

// Evaluates every point, so that any mistake in the spec is found here. Filters may leave the
// plan empty; `where` may not.
bool jb_plan_make(jb_arena *arena, const jb_spec *spec, const jb_device_facts *device,
                  jb_filters filters, jb_plan **plan, jb_error *error);

// An empty plan, for points that are added one by one.
jb_plan *jb_plan_start(jb_arena *arena, const jb_spec *spec, const jb_device_facts *device,
                       jb_filters filters);

// Adds one choice to a problem, unless `where` or a filter leaves it out: then *point is NULL.
bool jb_plan_add(jb_plan *plan, jb_problem *problem, const jb_work_choice *choice, jb_point **point,
                 jb_error *error);

// A point's work, which borrows from `arena` and the plan. Its request may be changed and added
// to, but no list's items. Threads may call these at the same time.
bool jb_plan_work(jb_plan *plan, jb_arena *arena, const jb_point *point, jb_work *work,
                  jb_error *error);

// The same for the point's reference, which its variant must have.
bool jb_plan_reference_work(jb_plan *plan, jb_arena *arena, const jb_point *point, jb_work *work,
                            jb_error *error);

// Before `where`.
double jb_axes_count_combinations(jb_axes axes);
double jb_spec_count_combinations(const jb_spec *spec);

// Says that `where` leaves no point. Returns false.
bool jb_spec_refuse_empty(const jb_spec *spec, jb_error *error);
