// Planning and accounting for specs that are searched; steer.h adds their points during a run.
// Private to sweep/.
#pragma once

#include "sweep/state.h"

// Whether the spec, --budget or --time-limit asks for a search.
bool jb_sweep_searches(const jb_sweep *sweep, const jb_spec *spec);

// Adds a task for each problem, with its first points: all of them, unless times will come to steer
// by. *found says whether the spec has any point, be it another shard's.
bool jb_explore_plan(jb_sweep *sweep, const jb_spec *spec, jb_plan **plan, bool *found,
                     jb_error *error);

// How many points the task will have in the end, roughly.
size_t jb_explore_expected_points(const jb_task *task);

// Folds in what the shards of one search have in common.
void jb_explore_identify(const jb_sweep *sweep, jb_hash *hash);

// Adds how much was tried to the results.
void jb_explore_record(jb_sweep *sweep);

void jb_explore_end(jb_sweep *sweep);
