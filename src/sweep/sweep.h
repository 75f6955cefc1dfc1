// Which problems are run, on which GPU, and in what order.
#pragma once

#include "bind/bind.h"
#include "plan/plan.h"
#include "trial/entry.h"

typedef struct jb_sweep jb_sweep;

typedef struct jb_sweep_options {
    const char *command; // "run"
    jb_strings specs;
    bool own_specs;              // `specs` names embedded files: the tool's own
    bool caller_builds;          // the command starts each point's build itself
    jb_spec_overrides overrides; // --set and --arch; device facts too
    jb_filters filters;
    JB_LIST(int) devices; // none means GPU 0
    int64_t jobs, seed;
    int64_t budget;                   // 0 leaves it to the spec
    double time_limit;                // seconds for all searches together; 0 for none
    const char *shard;                // as written, or NULL
    int64_t shard_index, shard_count; // what that means; the count is 0 without it
    const double *threshold;          // a share, if it is given
    bool no_cache, resume, once, energy;
    const char *json;        // where the results will go, and so the journal; or NULL
    const char *keep, *dump; // folders, or NULL
} jb_sweep_options;

typedef enum jb_gpu_need {
    JB_GPU_FOR_FACTS,  // asked only if the specs use device.*
    JB_GPU_FOR_BUILDS, // also if they build for `native`; and then it is a fault if there is none
    JB_GPU_IF_PRESENT, // the same, but a GPU that is there is kept to run on
    JB_GPU_REQUIRED,
} jb_gpu_need;

// Loads the specs, asks the GPU as far as `need` says, and plans: every result is then `planned`.
// The sweep borrows `options`. Close it whatever this returns.
bool jb_sweep_open(jb_sweep_options *options, jb_gpu_need need, jb_sweep **sweep, jb_error *error);

// The specs, every file that they name, and the user's headers. Call it before any work.
jb_strings jb_sweep_inputs(jb_sweep *sweep);

// `compile` and `run`. If they fail, the results hold what was finished.
bool jb_sweep_compile(jb_sweep *sweep, jb_error *error);
bool jb_sweep_run(jb_sweep *sweep, jb_error *error);

// Lets the GPUs go and gathers the results, which belong to the sweep.
const jb_results *jb_sweep_finish(jb_sweep *sweep, bool complete);

// Those, with the other points of the file that --resume went on from.
jb_results jb_sweep_results_to_save(jb_sweep *sweep);

bool jb_sweep_has_journal(const jb_sweep *sweep);

// `saved` says that a complete results file has been written, so the journal can go.
void jb_sweep_close(jb_sweep *sweep, bool saved);

// The rest is for commands that walk a sweep themselves. All that it gives belongs to the sweep.

typedef struct jb_sweep_means {
    jb_arena *arena;
    const jb_toolkit *toolkit;
    jb_pool *pool;       // once the builds have started
    jb_station *station; // the first GPU; NULL if there is none
    jb_results *results; // without the sweep's own points, until it is finished
} jb_sweep_means;

jb_sweep_means jb_sweep_lend(jb_sweep *sweep);

typedef struct jb_sweep_point {
    const jb_spec *spec;
    jb_result *result;
    struct jb_task *task;
    size_t index;    // within its problem
    jb_build *build; // of its kernels, for the caller to set under `caller_builds`
} jb_sweep_point;

typedef JB_LIST(jb_sweep_point) jb_sweep_points;

jb_sweep_points jb_sweep_list(jb_sweep *sweep);

// Starts the pool on every build.
bool jb_sweep_start_builds(jb_sweep *sweep, jb_error *error);

// Starts a worker on the first GPU. With `afresh`, it replaces any that has served already, and is
// ready for work that no spec foretold.
bool jb_sweep_start_gpu(jb_sweep *sweep, bool afresh, jb_error *error);

// `work` goes in `arena`.
bool jb_sweep_evaluate(jb_sweep *sweep, const jb_sweep_point *point, jb_arena *arena, jb_work *work,
                       jb_error *error);

// Waits for the point's builds, binds it with its reference into `arena`, and records all that.
bool jb_sweep_bind(jb_sweep *sweep, const jb_sweep_point *point, jb_arena *arena, jb_bound *bound,
                   jb_error *error);

// Moves the progress bar on by a point.
void jb_sweep_advance(jb_sweep *sweep);
