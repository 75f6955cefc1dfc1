// The order of work: ask the device, plan, compile, bind arguments, measure, record.
#pragma once

#include "base/mutex.h"
#include "bind/bind.h"
#include "job/gpu.h"
#include "plan/plan.h"
#include "report/progress.h"
#include "results/journal.h"
#include "trial/conditions.h"

typedef struct jb_sweep_options {
    const char *command; // "run"
    jb_strings specs;
    bool own_specs;              // `specs` names embedded files: the tool's own
    jb_spec_overrides overrides; // --set and --arch; device facts too
    jb_filters filters;
    JB_LIST(int) devices; // none means GPU 0
    int64_t jobs, seed;
    int64_t budget;                   // 0 leaves it to the spec
    const char *shard;                // as written, or NULL
    int64_t shard_index, shard_count; // what that means; the count is 0 without it
    bool no_cache, resume, once, energy;
    const char *json;        // where the results will go, and so the journal; or NULL
    const void *settings;    // the command's own, for its walk over the sweep
    const char *keep, *dump; // folders, or NULL
} jb_sweep_options;

// One problem of one spec, with a result for each of its points.
typedef struct jb_task {
    jb_plan *plan;
    jb_problem *problem;
    jb_result_list results;
    JB_LIST(jb_build *) builds;         // of each point's kernels, once submitted
    struct jb_exploration *exploration; // NULL unless the problem is searched
} jb_task;

// A GPU, and the thread's worth of state that goes with it.
typedef struct jb_station {
    struct jb_sweep *sweep;
    int device;
    jb_gpu *gpu;
    const jb_gpu_survey *survey;
    jb_arena arena; // for what it adds to results
    pthread_t thread;
    bool failed;
    jb_error error;
} jb_station;

typedef enum jb_gpu_need {
    JB_GPU_FOR_FACTS,  // asked only if the specs use device.*
    JB_GPU_FOR_BUILDS, // also if they build for `native`; and then it is a fault if there is none
    JB_GPU_IF_PRESENT, // the same, but a GPU that is there is kept to run on
    JB_GPU_REQUIRED,
} jb_gpu_need;

// Start with `jb_sweep sweep = {.options = &options}`; always end with jb_sweep_close, and only
// after the last use of `results`.
typedef struct jb_sweep {
    jb_sweep_options *options;
    jb_arena arena;
    jb_toolkit toolkit;
    jb_device_facts device;
    JB_LIST(jb_station) stations; // empty unless there is a GPU to run on
    JB_LIST(jb_plan *) plans;
    JB_LIST(jb_task) tasks;
    JB_LIST(struct jb_exploration *) explorations;
    jb_strings inputs; // once jb_sweep_inputs has listed them
    jb_pool *pool;
    jb_build *support[JB_SUPPORT_PARTS];
    jb_progress *progress;
    jb_journal *journal;
    jb_result_list earlier_points; // of the run that is being resumed, as read; ids may repeat
    jb_map earlier;                // the last of them for each id

    jb_mutex lock; // while stations run, guards the rest, and the arena and plans above
    size_t next_task;
    bool stopping;
    jb_conditions conditions;
    jb_results results; // has its points once jb_sweep_finish has been called
} jb_sweep;

// Loads the specs, asks the GPU as far as `need` says, and plans: every result is then `planned`.
bool jb_sweep_open(jb_sweep *sweep, jb_gpu_need need, jb_error *error);

// The specs, every file that they name, and the user's headers. Call it before any work.
jb_strings jb_sweep_inputs(jb_sweep *sweep);

// Refuses a file in an output folder that is one of those.
bool jb_sweep_spare_inputs(const jb_sweep *sweep, const char *output, jb_error *error);

// Starts the pool on every build.
bool jb_sweep_start_builds(jb_sweep *sweep, jb_error *error);

// `compile` and `run`. If they fail, the results hold what was finished.
bool jb_sweep_compile(jb_sweep *sweep, jb_error *error);
bool jb_sweep_run(jb_sweep *sweep, jb_error *error);

// Gathers the results, and lets the GPUs go.
void jb_sweep_finish(jb_sweep *sweep, bool complete);

// `saved` says that a complete results file has been written, so the journal can go.
void jb_sweep_close(jb_sweep *sweep, bool saved);

// For the parts of a sweep.

// Adds a planned result for each of the task's points that has none yet.
bool jb_task_add_results(jb_sweep *sweep, jb_task *task, jb_error *error);

// Starts the builds of the task's points that have none yet.
bool jb_task_submit(jb_sweep *sweep, jb_task *task, jb_error *error);

// What is known of a point once it is built and bound.
typedef struct jb_prepared {
    jb_bound bound;
    const jb_binary *binary;
    jb_metrics metrics;
    jb_hash source; // of the text, defines and flags
} jb_prepared;

// Waits for the builds of the task's point `index`, binds it with its reference, and records all
// that in its result. The job goes in `job_arena`, and the records in `result_arena`.
bool jb_task_prepare(jb_sweep *sweep, jb_task *task, size_t index, jb_arena *job_arena,
                     jb_arena *result_arena, jb_prepared *prepared, jb_error *error);

jb_binder jb_sweep_binder(const jb_sweep *sweep, jb_arena *arena);

// Waits for the tool's own kernels and loads them on the station's GPU.
bool jb_station_start(jb_station *station, jb_error *error);

// Adds a warning about the run as a whole. Any thread may call it.
void jb_sweep_warn(jb_sweep *sweep, const char *warning);
