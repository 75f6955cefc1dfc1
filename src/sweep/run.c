// The `run` command's walk: each GPU takes the next problem, so a comparison never spans two.
#include "base/clock.h"
#include "base/file.h"
#include "sweep/steer.h"

typedef struct shift {
    jb_sweep *sweep;
    jb_station *station;
    pthread_t thread;
    jb_error error; // its code stays JB_EXIT_OK unless it fails
} shift;

static jb_task *take_task(jb_sweep *sweep)
{
    jb_mutex_lock(&sweep->lock);
    jb_task *task = !sweep->stopping && sweep->next_task < sweep->tasks.count
                        ? &sweep->tasks.items[sweep->next_task++]
                        : NULL;
    jb_mutex_unlock(&sweep->lock);
    return task;
}

static void *work_through_tasks(void *argument)
{
    shift *own = argument;
    jb_sweep *sweep = own->sweep;
    jb_error error;
    bool ok = jb_gpu_start(own->station->gpu, &sweep->support, &error);
    jb_trace("GPU started");
    for (jb_task *task; ok && (task = take_task(sweep));)
        ok = jb_gpu_forget(own->station->gpu, &error) &&
             jb_task_run(sweep, task, own->station, &error);
    if (!ok)
        own->error = error;
    jb_mutex_lock(&sweep->lock);
    sweep->stopping |= !ok;
    jb_mutex_unlock(&sweep->lock);
    return NULL;
}

static bool run_stations(jb_sweep *sweep, jb_error *error)
{
    size_t count = sweep->stations.count, started = 1;
    shift *shifts = JB_NEW_ARRAY(&sweep->arena, shift, count);
    for (size_t i = 0; i < count; i++)
        shifts[i] = (shift){sweep, &sweep->stations.items[i]};
    // If a thread cannot start, the others take its share.
    while (started < count &&
           pthread_create(&shifts[started].thread, NULL, work_through_tasks, &shifts[started]) == 0)
        started++;
    work_through_tasks(shifts);
    *error = shifts->error;
    for (size_t i = 1; i < started; i++) {
        jb_thread_join(shifts[i].thread);
        if (error->code == JB_EXIT_OK)
            *error = shifts[i].error;
    }
    return error->code == JB_EXIT_OK;
}

static bool open_journal(jb_sweep *sweep, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    if (!options->json || jb_file_is_special(options->json))
        return !options->resume ||
               JB_FAIL(error, JB_EXIT_USAGE,
                       "--resume goes on with a results file; name it with --json FILE");
    jb_results *earlier = &sweep->resumed.earlier, planned = sweep->results;
    if (!jb_journal_open(&sweep->arena, options->json, options->resume ? earlier : NULL,
                         &sweep->journal, error))
        return false;
    sweep->earlier = jb_index_make(&sweep->arena, earlier->points);
    JB_EACH (plan, sweep->plans)
        if (options->filters.count == 0)
            JB_PUSH(&sweep->arena, sweep->resumed.covered, (*plan)->spec->name);
    JB_EACH (task, sweep->tasks)
        JB_EACH (result, task->results)
            JB_PUSH(&sweep->arena, planned.points, *result);
    return jb_resumed_check(&sweep->resumed, &planned, options->json, error);
}

// What an earlier run finished and this one did not reach must outlive the results file that
// is about to be replaced.
static void carry_over(jb_sweep *sweep)
{
    JB_EACH (task, sweep->tasks) {
        JB_EACH (result, task->results) {
            const jb_result *earlier = jb_index_find(&sweep->earlier, (*result)->id);
            jb_error ignored; // the first failure is the one reported
            if (earlier && (*result)->status == JB_STATUS_PLANNED &&
                !jb_journal_append(sweep->journal, earlier, &ignored))
                return;
        }
    }
}

bool jb_sweep_run(jb_sweep *sweep, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    size_t points = 0;
    JB_EACH (task, sweep->tasks)
        points += task->results.count;
    if (options->once && points != 1) {
        jb_error_set(error, JB_EXIT_USAGE, "--once executes one point, but there are %zu", points);
        return JB_HINT(error, "pick one with --only id=...; 'jitbench check' lists the ids");
    }
    if ((options->dump && !jb_folder_create(options->dump, error)) || !open_journal(sweep, error) ||
        !jb_steer_prepare(sweep, error) || !jb_sweep_start_builds(sweep, error))
        return false;
    if (sweep->stations.count > 1 && sweep->stations.count > sweep->tasks.count)
        jb_warn("--device: a problem stays on one GPU, so only %zu of the %zu will work; --shard "
                "can split a problem's builds between GPUs",
                sweep->tasks.count, sweep->stations.count);
    if (run_stations(sweep, error))
        return true;
    carry_over(sweep);
    return false;
}
