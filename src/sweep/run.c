// The `run` command's walk: each GPU takes the next problem, so a comparison never spans two.
#include "base/clock.h"
#include "base/file.h"
#include "sweep/explore.h"
#include "trial/problem.h"

bool jb_station_start(jb_station *station, jb_error *error)
{
    jb_bytes images[JB_SUPPORT_PARTS];
    for (int part = 0; part < JB_SUPPORT_PARTS; part++) {
        const jb_binary *support;
        if (!jb_pool_wait(station->sweep->pool, station->sweep->support[part], &support, error))
            return false;
        if (support->outcome != JB_BUILD_OK) {
            jb_error_set(error, JB_EXIT_MACHINE,
                         "jitbench's own kernels do not compile for this GPU: %s",
                         support->message);
            return JB_HINT(error,
                           "'jitbench doctor' shows the toolkit in use; CUDA_HOME picks another");
        }
        images[part] = support->image;
    }
    jb_trace("support kernels built");
    return jb_gpu_start(station->gpu, images, error);
}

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
    jb_station *station = argument;
    jb_sweep *sweep = station->sweep;
    jb_error *error = &station->error;
    bool ok = jb_station_start(station, error);
    jb_trace("GPU started");
    for (jb_task *task; ok && (task = take_task(sweep));)
        ok = jb_gpu_forget(station->gpu, error) && jb_problem_run_all(station, task, error);
    station->failed = !ok;
    jb_mutex_lock(&sweep->lock);
    sweep->stopping |= !ok;
    jb_mutex_unlock(&sweep->lock);
    return NULL;
}

static bool run_stations(jb_sweep *sweep, jb_error *error)
{
    // If a thread cannot start, the others take its share.
    size_t started = 1;
    while (started < sweep->stations.count &&
           pthread_create(&sweep->stations.items[started].thread, NULL, work_through_tasks,
                          &sweep->stations.items[started]) == 0)
        started++;
    work_through_tasks(&sweep->stations.items[0]);
    for (size_t i = 1; i < started; i++)
        jb_thread_join(sweep->stations.items[i].thread);
    JB_EACH (station, sweep->stations) {
        if (station->failed) {
            *error = station->error;
            return false;
        }
    }
    return true;
}

// What an earlier run finished and this one did not reach must outlive the results file that
// is about to be replaced.
static void carry_over(jb_sweep *sweep)
{
    JB_EACH (task, sweep->tasks) {
        JB_EACH (result, task->results) {
            const jb_result *earlier =
                jb_map_get(&sweep->earlier, jb_hash_of_string((*result)->id));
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
    if ((options->dump && !jb_folder_create(options->dump, error)) ||
        !jb_sweep_open_journal(sweep, error) || !jb_explore_start(sweep, error) ||
        !jb_sweep_start_builds(sweep, error))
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
