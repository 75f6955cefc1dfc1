// Starting a sweep's builds, taking them as they arrive, and the `compile` command's walk.
#include <string.h>

#include "base/file.h"
#include "sweep/explore.h"
#include "trial/record.h"

jb_binder jb_sweep_binder(const jb_sweep *sweep, jb_arena *arena)
{
    return (jb_binder){arena, sweep->pool, sweep->device.capability, sweep->options->seed};
}

// Only outputs with no `expect` need it.
static bool needs_reference(const jb_work *work)
{
    JB_EACH (arg, work->args)
        if (work->variant->reference && !arg->spec->expect &&
            (arg->spec->role == JB_ROLE_OUT || arg->spec->role == JB_ROLE_INOUT))
            return true;
    return false;
}

// A search on another GPU may be adding to the plan's inputs.
static bool evaluate_point(jb_sweep *sweep, jb_task *task, jb_arena *arena, const jb_point *point,
                           bool of_reference, jb_work *work, jb_error *error)
{
    jb_mutex_lock(&sweep->lock);
    bool ok = (of_reference ? jb_plan_reference_work : jb_plan_work)(task->plan, arena, point, work,
                                                                     error);
    jb_mutex_unlock(&sweep->lock);
    return ok;
}

static bool submit_point(jb_sweep *sweep, jb_task *task, jb_arena *scratch, jb_build **build,
                         jb_error *error)
{
    const jb_point *point = task->problem->points.items[task->builds.count];
    jb_binder binder = jb_sweep_binder(sweep, scratch);
    jb_work work, reference;
    if (!evaluate_point(sweep, task, scratch, point, false, &work, error))
        return false;
    work.request.keep_ptx = sweep->options->keep != NULL;
    *build = jb_bind_submit(&binder, &work);
    if (!needs_reference(&work))
        return true;
    if (!evaluate_point(sweep, task, scratch, point, true, &reference, error))
        return false;
    jb_bind_submit(&binder, &reference);
    return true;
}

bool jb_task_submit(jb_sweep *sweep, jb_task *task, jb_error *error)
{
    while (task->builds.count < task->problem->points.count) {
        jb_arena scratch = {0};
        jb_build *build;
        bool ok = submit_point(sweep, task, &scratch, &build, error);
        jb_arena_free(&scratch);
        if (!ok)
            return false;
        jb_mutex_lock(&sweep->lock);
        JB_PUSH(&sweep->arena, task->builds, build);
        jb_mutex_unlock(&sweep->lock);
    }
    return true;
}

bool jb_sweep_start_builds(jb_sweep *sweep, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    if (!jb_toolkit_require_nvrtc(&sweep->toolkit, error))
        return false;
    sweep->pool =
        jb_pool_create(&(jb_pool_options){&sweep->toolkit, (int)options->jobs, options->no_cache});
    for (int part = 0; sweep->stations.count > 0 && part < JB_SUPPORT_PARTS; part++) {
        jb_request request = jb_gpu_support_request(&sweep->arena, part, sweep->device.capability);
        sweep->support[part] = jb_pool_submit(sweep->pool, &request);
    }
    size_t points = 0;
    JB_EACH (task, sweep->tasks) {
        if (!jb_task_submit(sweep, task, error))
            return false;
        points += jb_explore_expected_points(task);
    }
    sweep->progress = jb_progress_start(points);
    return true;
}

static void note_compiler(jb_sweep *sweep, jb_compiler compiler, const jb_binary *binary)
{
    jb_environment_record *environment = &sweep->results.environment;
    const char **version = compiler == JB_COMPILER_NVCC ? &environment->nvcc : &environment->nvrtc;
    jb_mutex_lock(&sweep->lock);
    // A build that fails knows only the first two numbers.
    if (binary->compiler && (!*version || strlen(binary->compiler) > strlen(*version)))
        *version = binary->compiler;
    jb_mutex_unlock(&sweep->lock);
}

static jb_hash hash_source(const jb_request *request)
{
    jb_request placeless = *request;
    placeless.source = (jb_source){.hash = request->source.hash};
    placeless.flags_folder = NULL;
    placeless.include = (jb_strings){0};
    return jb_request_identity(&placeless);
}

static bool ask_for_dumps(const jb_sweep *sweep, const jb_point *point, const jb_work *work,
                          jb_arena *arena, jb_job *job, jb_error *error)
{
    jb_buffer *buffer = job->buffers.items;
    JB_EACH (arg, work->args) {
        if (arg->spec->kind != JB_ARG_BUFFER)
            continue;
        if (buffer->role == JB_ROLE_OUT || buffer->role == JB_ROLE_INOUT) {
            bool alone = sweep->tasks.count == 1 && sweep->tasks.items->results.count == 1;
            buffer->dump_path =
                jb_string_printf(arena, "%s/%s%s%s.npy", sweep->options->dump,
                                 alone ? "" : point->id, alone ? "" : "-", buffer->name);
            if (!jb_sweep_spare_inputs(sweep, buffer->dump_path, error))
                return false;
            jb_type type = arg->type.scalar || !buffer->scalar
                               ? arg->type
                               : (jb_type){NULL, buffer->scalar,
                                           (int)((size_t)buffer->element_size /
                                                 jb_scalar_size(buffer->scalar)),
                                           false};
            buffer->dump_header =
                jb_npy_format(arena, type, buffer->count, (size_t)buffer->element_size);
        }
        buffer++;
    }
    return true;
}

static bool bind_point(jb_sweep *sweep, jb_task *task, const jb_point *point, jb_arena *scratch,
                       jb_arena *job_arena, jb_prepared *prepared, jb_error *error)
{
    jb_binder binder = jb_sweep_binder(sweep, job_arena);
    jb_bound *bound = &prepared->bound;
    jb_work work, reference;
    if (!evaluate_point(sweep, task, scratch, point, false, &work, error) ||
        !jb_bind(&binder, &work, prepared->binary, bound, error))
        return false;
    note_compiler(sweep, work.request.compiler, prepared->binary);
    prepared->metrics = work.metrics;
    prepared->source = hash_source(&work.request);
    if (work.variant->reference && jb_bound_lacks_expectation(bound) &&
        (!evaluate_point(sweep, task, scratch, point, true, &reference, error) ||
         !jb_bind_reference(&binder, &reference, bound, error)))
        return false;
    int capability = sweep->device.capability;
    if (bound->job && sweep->stations.count > 0 && !jb_arch_runs_on(&work.request.arch, capability))
        *bound = (jb_bound){.status = JB_STATUS_SKIPPED,
                            .message = jb_string_printf(
                                job_arena, "code for %s cannot run on this GPU, which is sm_%d",
                                work.request.arch.name, capability)};
    return !bound->job || !sweep->options->dump ||
           ask_for_dumps(sweep, point, &work, job_arena, bound->job, error);
}

bool jb_task_prepare(jb_sweep *sweep, jb_task *task, size_t index, jb_arena *job_arena,
                     jb_arena *result_arena, jb_prepared *prepared, jb_error *error)
{
    jb_arena scratch = {0};
    bool ok = jb_pool_wait(sweep->pool, task->builds.items[index], &prepared->binary, error) &&
              bind_point(sweep, task, task->problem->points.items[index], &scratch, job_arena,
                         prepared, error);
    jb_arena_free(&scratch);
    if (ok) {
        jb_record_build(result_arena, task->results.items[index], prepared->binary);
        jb_record_status(result_arena, task->results.items[index], prepared->bound.status,
                         prepared->bound.message);
    }
    return ok;
}

// Named for the first point that has the build: SPEC-VARIANT-ARCH-ID.
static bool keep_files(jb_arena *arena, const char *folder, const jb_result *result,
                       const jb_binary *binary, jb_error *error)
{
    char *name = jb_string_printf(arena, "%.60s-%.60s-%s-%s", result->spec, result->variant,
                                  result->arch, result->id);
    for (char *at = name; *at; at++)
        *at = (char)(jb_is_name_part(*at) || *at == '-' ? *at : '_');
    const char *log = jb_string_printf(arena, "options: %s\n%s",
                                       jb_strings_join(arena, binary->options, " "), binary->log);
    const struct {
        const char *ending;
        jb_bytes contents;
    } files[] = {
        {"cubin", jb_string_starts(result->arch, "compute") ? (jb_bytes){0} : binary->image},
        {"ptx", {binary->ptx, binary->ptx ? strlen(binary->ptx) : 0}},
        {"log", {log, strlen(log)}},
    };
    for (size_t i = 0; i < JB_COUNT(files); i++)
        if (files[i].contents.size > 0 &&
            !jb_file_write(jb_string_printf(arena, "%s/%s.%s", folder, name, files[i].ending),
                           files[i].contents, error))
            return false;
    return true;
}

bool jb_sweep_compile(jb_sweep *sweep, jb_error *error)
{
    const char *folder = sweep->options->keep;
    jb_map kept = {0};
    if ((folder && !jb_folder_create(folder, error)) || !jb_sweep_start_builds(sweep, error))
        return false;
    JB_EACH (task, sweep->tasks) {
        for (size_t i = 0; i < task->results.count; i++) {
            jb_arena scratch = {0};
            jb_prepared prepared;
            jb_hash build = task->problem->points.items[i]->build;
            bool ok =
                jb_task_prepare(sweep, task, i, &scratch, &sweep->arena, &prepared, error) &&
                (!folder || jb_map_get(&kept, build) ||
                 keep_files(&scratch, folder, task->results.items[i], prepared.binary, error));
            jb_arena_free(&scratch);
            if (!ok)
                return false;
            jb_map_put(&sweep->arena, &kept, build, sweep);
            jb_progress_advance(sweep->progress, 1);
        }
    }
    return true;
}
