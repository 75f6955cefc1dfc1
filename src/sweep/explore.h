// Specs that are searched: their points are added to the plan as the search picks them.
// Private to sweep/.
#pragma once

#include "sweep/state.h"

// Whether the spec or --budget asks for a search.
bool jb_sweep_searches(const jb_sweep *sweep, const jb_spec *spec);

// Adds a task for each problem, with its first points: all of them, unless times will come to steer
// by. *found says whether the spec has any point, be it another shard's.
bool jb_explore_plan(jb_sweep *sweep, const jb_spec *spec, jb_plan **plan, bool *found,
                     jb_error *error);

// Takes up the points of the run that is being resumed, and adds those that need no times.
bool jb_explore_start(jb_sweep *sweep, jb_error *error);

// Adds and submits what follows from the results of the task's first `measured` points.
bool jb_explore_further(jb_sweep *sweep, jb_task *task, size_t measured, jb_error *error);

// While more points may follow: how many to time together, so that the compilers never wait long
// for the next choices. Else 0.
size_t jb_explore_group(const jb_task *task);

// How many points the task will have in the end, roughly.
size_t jb_explore_expected_points(const jb_task *task);

// Folds in what the shards of one search have in common.
void jb_explore_identify(const jb_sweep *sweep, jb_hash *hash);

// Adds how much was tried to the results.
void jb_explore_record(jb_sweep *sweep);

void jb_explore_end(jb_sweep *sweep);
