// Opening and closing a sweep, and what it lends to commands.
#include <math.h>
#include <time.h>

#include "base/clock.h"
#include "results/coverage.h"
#include "sweep/explore.h"

static const char *utc_now(jb_arena *arena)
{
    char text[32];
    struct tm parts;
    time_t now = time(NULL);
    return gmtime_r(&now, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts)
               ? jb_string_copy(arena, text)
               : NULL;
}

bool jb_sweep_open(jb_sweep_options *options, jb_gpu_need need, jb_sweep **opened, jb_error *error)
{
    jb_trace("start");
    jb_arena arena = {0};
    jb_sweep *sweep = *opened = JB_NEW(&arena, jb_sweep);
    *sweep = (jb_sweep){options, arena, .logbook = {JB_MUTEX_INIT}, .lock = JB_MUTEX_INIT,
                        .results = jb_results_make()};
    sweep->deadline = options->time_limit > 0 ? jb_clock_seconds() + options->time_limit : INFINITY;
    sweep->toolkit = jb_toolkit_find(&sweep->arena);
    sweep->git = (jb_git){&sweep->arena, options->overrides.revision};
    options->overrides.git = &sweep->git;
    jb_environment_record *environment = &sweep->results.environment;
    environment->jitbench = JB_VERSION;
    environment->command = options->command;
    environment->started = utc_now(&sweep->arena);
    environment->seed = options->seed;
    sweep->results.overridden = jb_spec_overrides_any(&options->overrides);
    return jb_sweep_plan(sweep, need, error);
}

jb_sweep_means jb_sweep_lend(jb_sweep *sweep)
{
    return (jb_sweep_means){&sweep->arena, &sweep->toolkit, sweep->pool,
                            sweep->stations.count ? sweep->stations.items : NULL, &sweep->results};
}

jb_sweep_points jb_sweep_list(jb_sweep *sweep)
{
    jb_sweep_points points = {0};
    JB_EACH (task, sweep->tasks)
        for (size_t i = 0; i < task->results.count; i++)
            JB_PUSH(&sweep->arena, points,
                    (jb_sweep_point){task->plan->spec, task->results.items[i], task, i});
    return points;
}

void jb_sweep_advance(jb_sweep *sweep)
{
    jb_progress_advance(sweep->progress, 1);
}

const jb_results *jb_sweep_finish(jb_sweep *sweep, bool complete)
{
    jb_progress_end(sweep->progress);
    sweep->progress = NULL;
    jb_trace("work done");
    // Results are written meanwhile, but must follow what a sanitizer has to say.
    if (sweep->options->once)
        jb_stations_close(sweep);
    else
        JB_EACH (station, sweep->stations)
            jb_gpu_let_go(station->gpu);
    sweep->results.complete = complete;
    JB_EACH (task, sweep->tasks)
        JB_EACH (result, task->results)
            JB_PUSH(&sweep->arena, sweep->results.points, *result);
    jb_logbook_record(&sweep->logbook, &sweep->results);
    jb_explore_record(sweep);
    jb_sweep_judge_revision(sweep);
    JB_EACH (shard, sweep->results.shards)
        shard->complete = complete;
    jb_strings coverage = jb_results_coverage(&sweep->arena, &sweep->results);
    JB_EACH (sentence, coverage)
        JB_PUSH(&sweep->arena, sweep->results.notes, *sentence);
    return &sweep->results;
}

jb_results jb_sweep_results_to_save(jb_sweep *sweep)
{
    return jb_resumed_whole(&sweep->arena, &sweep->resumed, &sweep->results);
}

bool jb_sweep_has_journal(const jb_sweep *sweep)
{
    return sweep->journal;
}

void jb_sweep_close(jb_sweep *sweep, bool saved)
{
    jb_progress_end(sweep->progress);
    jb_journal_close(sweep->journal, saved);
    jb_pool_destroy(sweep->pool);
    jb_stations_close(sweep);
    jb_git_close(&sweep->git);
    jb_explore_end(sweep);
    JB_EACH (station, sweep->stations)
        jb_arena_free(&station->arena);
    jb_arena_free(&sweep->logbook.arena);
    jb_arena_free(&sweep->arena);
    jb_trace("closed");
}
