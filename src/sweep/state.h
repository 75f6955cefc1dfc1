// What the parts of a sweep share. Private to sweep/.
#pragma once

#include "plan/git.h"
#include "report/progress.h"
#include "results/journal.h"
#include "results/keep.h"
#include "sweep/sweep.h"

// One problem of one spec, with a result for each of its points.
typedef struct jb_task {
    jb_plan *plan;
    jb_problem *problem;
    jb_result_list results;
    JB_LIST(jb_build *) builds;         // of each point's kernels, once submitted
    struct jb_exploration *exploration; // NULL unless the problem is searched
} jb_task;

struct jb_sweep {
    jb_sweep_options *options;
    jb_arena arena;
    jb_toolkit toolkit;
    jb_git git;
    jb_device_facts device;
    JB_LIST(jb_station) stations; // empty unless there is a GPU to run on
    JB_LIST(jb_plan *) plans;
    JB_LIST(jb_task) tasks;
    JB_LIST(struct jb_exploration *) explorations;
    jb_strings inputs; // once jb_sweep_inputs has listed them
    jb_pool *pool;
    jb_support_builds support;
    double deadline; // of --time-limit; infinite without one
    jb_progress *progress;
    jb_logbook logbook;
    jb_journal *journal;
    jb_resumed resumed;
    jb_map earlier; // the last of its points for each id

    jb_mutex lock; // while stations run, guards the rest, and the arena and plans above
    size_t next_task;
    bool stopping;
    jb_results results;
};

// Each file below calls only those above it.

// inputs.c: refuses a file in an output folder that is one of the sweep's inputs.
bool jb_sweep_spare_inputs(const jb_sweep *sweep, const char *output, jb_error *error);

// tasks.c: each deals with those of the task's points that it has not yet.
bool jb_task_add_results(jb_sweep *sweep, jb_task *task, jb_error *error);
bool jb_task_submit(jb_sweep *sweep, jb_task *task, jb_error *error);

// stations.c: opening also gives the sweep the device's facts.
bool jb_stations_open(jb_sweep *sweep, jb_queues queues, jb_error *error);
void jb_stations_close(jb_sweep *sweep);

// share.c: drops the points that are neither the shard's own nor baselines of those, and records
// the shard. Every shard plans all of the sweep alike, so they need not talk.
void jb_sweep_take_share(jb_sweep *sweep);

// revision.c: marks the points that do worse than at the revision that --vs names.
void jb_sweep_judge_revision(jb_sweep *sweep);

// planning.c
bool jb_sweep_plan(jb_sweep *sweep, jb_gpu_need need, jb_error *error);

// problem.c: feeds a problem's points to a trial as their builds arrive.
bool jb_task_run(jb_sweep *sweep, jb_task *task, jb_station *station, jb_error *error);
