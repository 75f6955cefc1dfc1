// --shard: which share is this process's, as written or as its scheduler says.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/outputs.h"
#include "job/gpu.h"
#include "results/file.h"

enum { MOST_SHARDS = 1000000, MOST_DIGITS = 9 };

typedef struct share {
    int64_t index, count;
} share;

// -1 unless the first `length` characters are a whole number.
static int64_t read_digits(const char *text, size_t length)
{
    return length > 0 && length <= MOST_DIGITS && strspn(text, "0123456789") == length
               ? strtol(text, NULL, 10)
               : -1;
}

static bool parse_share(const char *text, share *own, jb_error *error)
{
    const char *slash = strchr(text, '/');
    *own = slash ? (share){read_digits(text, (size_t)(slash - text)),
                           read_digits(slash + 1, strlen(slash + 1))}
                 : (share){-1, -1};
    if (own->index < 0 || own->count < 1)
        return JB_FAIL(error, JB_EXIT_USAGE, "--shard takes K/N, as in 0/4, or auto; not '%s'",
                       text);
    return own->index < own->count ||
           JB_FAIL(error, JB_EXIT_USAGE,
                   "--shard %s: shards count from 0, so the last is %" PRId64 "/%" PRId64, text,
                   own->count - 1, own->count);
}

// Leaves *number as it is if the variable is unset; a negative one then means that it must be set.
static bool read_variable(const char *name, int64_t *number, jb_error *error)
{
    const char *text = jb_environment_get(name);
    *number = text ? read_digits(text, strlen(text)) : *number;
    return *number >= 0 ||
           JB_FAIL(error, JB_EXIT_USAGE, "--shard auto: %s must be a whole number, but it is %s",
                   name, text ? text : "not set");
}

static bool read_rank(const char *rank, const char *size, share *own, jb_error *error)
{
    *own = (share){-1, -1};
    return read_variable(rank, &own->index, error) && read_variable(size, &own->count, error) &&
           (own->index < own->count ||
            JB_FAIL(error, JB_EXIT_USAGE, "--shard auto: %s is not below %s", rank, size));
}

// An array may start anywhere and have a step: 1-8, 0-30:10.
static bool read_array(share *own, jb_error *error)
{
    int64_t id = -1, first = 0, step = 1, count = -1;
    if (!read_variable("SLURM_ARRAY_TASK_ID", &id, error) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", &count, error) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", &first, error) ||
        !read_variable("SLURM_ARRAY_TASK_STEP", &step, error))
        return false;
    int64_t even_last = first + step * (count > 0 ? count - 1 : 0), last = even_last;
    if (!read_variable("SLURM_ARRAY_TASK_MAX", &last, error))
        return false;
    if (count == 0 || step == 0 || last != even_last || id < first || id > last ||
        (id - first) % step != 0) {
        jb_error_set(error, JB_EXIT_USAGE,
                     "--shard auto: the Slurm array's indices are not evenly spaced");
        return JB_HINT(error, "name the shard: --shard \"$SLURM_ARRAY_TASK_ID/N\"");
    }
    *own = (share){(id - first) / step, count};
    return true;
}

// mpirun comes first, since inside a Slurm job its ranks inherit the variables of their daemon.
// A batch script has SLURM_PROCID and SLURM_NTASKS too, although it is only one process.
static bool read_task(bool in_array, share *own, jb_error *error)
{
    if (jb_environment_get("OMPI_COMM_WORLD_RANK"))
        return read_rank("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", own, error);
    if (jb_environment_get("SLURM_STEP_NUM_TASKS"))
        return read_rank("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", own, error);
    *own = (share){0, 1};
    if (in_array)
        return true;
    if (!jb_environment_get("SLURM_PROCID")) {
        jb_error_set(error, JB_EXIT_USAGE,
                     "--shard auto: this process was not started by Slurm or Open MPI");
        return JB_HINT(error, "use 'sbatch --array', srun or mpirun, or name it: --shard K/N");
    }
    if (!read_rank("SLURM_PROCID", "SLURM_NTASKS", own, error))
        return false;
    if (own->count > 1 && own->index == 0 && !jb_environment_get("SLURM_STEP_ID"))
        jb_warn("--shard auto: the job has %" PRId64 " tasks, but srun did not start this one, so "
                "the other shards may never run; write 'srun jitbench ...'",
                own->count);
    return true;
}

// Each job of an array may start several tasks.
static bool ask_scheduler(share *own, jb_error *error)
{
    bool in_array = jb_environment_get("SLURM_ARRAY_TASK_ID");
    share job = {0, 1}, task;
    if ((in_array && !read_array(&job, error)) || !read_task(in_array, &task, error))
        return false;
    *own = (share){job.index * task.count + task.index, job.count * task.count};
    return true;
}

// mpirun shows each rank all of the machine's GPUs, so they take one each.
static bool pick_gpu(jb_invocation *invocation, jb_error *error)
{
    jb_sweep_options *options = &invocation->sweep;
    const char *visible = jb_environment_get("CUDA_VISIBLE_DEVICES");
    int64_t ranks = 1, rank = 0;
    if (!read_variable("OMPI_COMM_WORLD_LOCAL_SIZE", &ranks, error) ||
        !read_variable("OMPI_COMM_WORLD_LOCAL_RANK", &rank, error))
        return false;
    bool is_chosen = options->devices.count > 0 || (visible && !strchr(visible, ','));
    bool runs =
        jb_string_equal(options->command, "run") || jb_string_equal(options->command, "parity");
    const jb_gpu_survey *survey;
    jb_error reported_later;
    if (ranks < 2 || is_chosen || !runs ||
        !jb_gpu_survey_machine(&invocation->arena, NULL, &survey, &reported_later) ||
        survey->devices.count == 0)
        return true;
    int64_t gpus = (int64_t)survey->devices.count;
    JB_PUSH(&invocation->arena, options->devices, (int)(rank % gpus));
    if (ranks > gpus)
        jb_warn(
            "%" PRId64
            " ranks on this machine %s, and will spoil each other's times; start one for each GPU",
            ranks, gpus == 1 ? "all use GPU 0" : "share fewer GPUs");
    return true;
}

// The name may be this shard's own, as with $SLURM_ARRAY_TASK_ID in it, so only the file can tell.
static bool spare_other_shard(const char *path, share own, jb_error *error)
{
    jb_arena scratch = {0};
    jb_results held;
    jb_error absent;
    bool is_shard = jb_results_load(&scratch, path, &held, &absent) && held.shards.count == 1;
    int64_t index =
        is_shard && held.shards.items->count == own.count ? held.shards.items->index : own.index;
    jb_arena_free(&scratch);
    if (index == own.index)
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "%s holds shard %" PRId64 ", which this one would overwrite",
                 path, index);
    return JB_HINT(error, "put {shard} in its name");
}

static bool fill_in(jb_invocation *invocation, const char **path, jb_error *error)
{
    static const char mark[] = "{shard}";
    if (!*path || !strstr(*path, mark))
        return true;
    if (!invocation->sweep.shard)
        return JB_FAIL(error, JB_EXIT_USAGE, "%s has %s in it, but there is no --shard", *path,
                       mark);
    jb_text text = {.arena = &invocation->arena};
    const char *rest = *path;
    for (const char *found; (found = strstr(rest, mark)); rest = found + strlen(mark))
        jb_text_printf(&text, "%.*s%" PRId64, (int)(found - rest), rest,
                       invocation->sweep.shard_index);
    jb_text_add(&text, rest);
    *path = text.data;
    return true;
}

bool jb_shard_name_outputs(jb_invocation *invocation, jb_error *error)
{
    jb_sweep_options *options = &invocation->sweep;
    bool automatic = jb_string_equal(options->shard, "auto");
    share own = {0};
    if (options->shard &&
        !(automatic ? ask_scheduler(&own, error) : parse_share(options->shard, &own, error)))
        return false;
    if (own.count > MOST_SHARDS)
        return JB_FAIL(error, JB_EXIT_USAGE, "--shard: there can be at most %d shards",
                       MOST_SHARDS);
    options->shard_index = own.index;
    options->shard_count = own.count;
    if (automatic && !pick_gpu(invocation, error))
        return false;
    for (int format = 0; format < JB_FORMAT_COUNT; format++) {
        const char *given = invocation->outputs[format];
        if (!fill_in(invocation, &invocation->outputs[format], error))
            return false;
        bool may_be_shared = automatic && own.count > 1 && given &&
                             given == invocation->outputs[format] && !jb_file_is_special(given);
        if (may_be_shared && format == JB_FORMAT_JSON && !spare_other_shard(given, own, error))
            return false;
        if (may_be_shared)
            jb_warn("the shards may overwrite each other's %s; put {shard} in its name", given);
    }
    return fill_in(invocation, &options->keep, error) && fill_in(invocation, &options->dump, error);
}
