// Takes a task's points from planned to bound.
#include <string.h>

#include "job/oracle.h"
#include "sweep/state.h"
#include "trial/record.h"

static jb_launch_record *record_launch(jb_arena *arena, const jb_work *work)
{
    const jb_work_step *main_step = jb_work_main_step(work);
    if (!main_step)
        return NULL;
    jb_launch_record *launch = JB_NEW(arena, jb_launch_record);
    memcpy(launch->grid, main_step->launch.grid, sizeof launch->grid);
    memcpy(launch->block, main_step->launch.block, sizeof launch->block);
    launch->shared = main_step->launch.shared;
    JB_EACH (step, work->steps)
        launch->launches +=
            step->kernel >= 0 && !step->untimed && !jb_launch_is_empty(&step->launch);
    return launch;
}

// It shares its `measure` with `previous` where it can; that may be NULL.
static jb_result *plan_result(jb_arena *arena, const jb_task *task, const jb_point *point,
                              const jb_work *work, const jb_result *previous)
{
    const jb_spec *spec = point->choice.spec;
    jb_arena scratch = {0};
    bool same_measure =
        previous &&
        jb_settings_equal(previous->measure, jb_measure_settings(&scratch, &work->measure));
    jb_arena_free(&scratch);

    jb_result *result = JB_NEW(arena, jb_result);
    *result = (jb_result){
        .id = point->id,
        .spec = spec->name,
        .variant = work->variant->name,
        .sizes = task->problem->sizes,
        .params = jb_choice_params(arena, &point->choice),
        .workload = point->workload,
        .problem_workload = task->problem->workload,
        .yardstick = work->variant->yardstick,
        .rank = jb_rank_names[spec->rank],
        .launch = record_launch(arena, work),
        .measure = same_measure ? previous->measure : jb_measure_settings(arena, &work->measure),
    };
    jb_result_set_build_axes(arena, result, &point->choice, &task->plan->device);
    JB_EACH (fact, work->unresolved)
        JB_PUSH(arena, result->unresolved, *fact);
    return result;
}

static bool add_result(jb_sweep *sweep, jb_task *task, jb_arena *scratch, jb_error *error)
{
    const jb_point *point = task->problem->points.items[task->results.count];
    jb_work work;
    if (!jb_plan_work(task->plan, scratch, point, &work, error))
        return false;
    jb_result *result = plan_result(&sweep->arena, task, point, &work,
                                    task->results.count ? *JB_LAST(task->results) : NULL);
    result->shard = sweep->options->shard_count ? &sweep->options->shard_index : NULL;
    result->borrowed = point->borrowed;
    JB_PUSH(&sweep->arena, task->results, result);
    return true;
}

bool jb_task_add_results(jb_sweep *sweep, jb_task *task, jb_error *error)
{
    bool ok = true;
    while (ok && task->results.count < task->problem->points.count) {
        jb_arena scratch = {0};
        ok = add_result(sweep, task, &scratch, error);
        jb_arena_free(&scratch);
    }
    return ok;
}

static jb_binder binder_for(const jb_sweep *sweep, jb_arena *arena)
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

bool jb_sweep_evaluate(jb_sweep *sweep, const jb_sweep_point *point, jb_arena *arena, jb_work *work,
                       jb_error *error)
{
    return evaluate_point(sweep, point->task, arena,
                          point->task->problem->points.items[point->index], false, work, error);
}

static bool submit_point(jb_sweep *sweep, jb_task *task, jb_arena *scratch, jb_build **build,
                         jb_error *error)
{
    const jb_point *point = task->problem->points.items[task->builds.count];
    jb_binder binder = binder_for(sweep, scratch);
    jb_work work, reference;
    if (!evaluate_point(sweep, task, scratch, point, false, &work, error))
        return false;
    work.request.keep_ptx = sweep->options->keep != NULL;
    *build = sweep->options->caller_builds ? NULL : jb_bind_submit(&binder, &work);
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

// A build that fails knows only the first two numbers of the version.
static void record_build(jb_sweep *sweep, jb_result *result, const jb_bound *bound)
{
    const jb_binary *binary = bound->binary;
    jb_environment_record *environment = &sweep->results.environment;
    const char **version =
        binary->built_by == JB_COMPILER_NVCC ? &environment->nvcc : &environment->nvrtc;
    jb_mutex_lock(&sweep->lock);
    jb_record_build(&sweep->arena, result, binary);
    result->build->compiler = binary->prebuilt ? "binary" : jb_compiler_names[binary->built_by];
    result->build->compiler_version = binary->compiler;
    // Several toolkits have no one version.
    if (binary->compiler && !result->toolkit &&
        (!*version || strlen(binary->compiler) > strlen(*version)))
        *version = binary->compiler;
    JB_EACH (note, binary->notes)
        if (jb_strings_find(sweep->results.notes, *note) < 0)
            JB_PUSH(&sweep->arena, sweep->results.notes, jb_string_copy(&sweep->arena, *note));
    jb_record_status(&sweep->arena, result, bound->status, bound->message);
    jb_mutex_unlock(&sweep->lock);
}

static bool ask_for_dumps(const jb_sweep *sweep, const char *id, const jb_work *work,
                          jb_arena *arena, jb_job *job, jb_error *error)
{
    bool alone = sweep->tasks.count == 1 && sweep->tasks.items->results.count == 1;
    JB_EACH (arg, work->args) {
        jb_buffer *buffer = jb_job_buffer(job, arg->spec->name);
        if (!buffer || !jb_buffer_is_output(buffer))
            continue;
        buffer->dump_path = jb_string_printf(arena, "%s/%s%s%s.npy", sweep->options->dump,
                                             alone ? "" : id, alone ? "" : "-", buffer->name);
        if (!jb_sweep_spare_inputs(sweep, buffer->dump_path, error))
            return false;
        size_t size = (size_t)buffer->element_size;
        jb_type type = arg->type;
        if (!type.scalar && buffer->scalar) // the source's own name for numbers
            type = (jb_type){NULL, buffer->scalar, (int)(size / jb_scalar_size(buffer->scalar))};
        buffer->dump_header = jb_npy_format(arena, type, buffer->count, size);
    }
    return true;
}

// Evaluates the work again if it had questions for its build.
static bool take_answers(jb_sweep *sweep, jb_task *task, jb_arena *arena, const jb_point *point,
                         const jb_binary *binary, jb_work *work, jb_error *error)
{
    if (!work->asks || binary->outcome != JB_BUILD_OK)
        return true;
    jb_answers answers = {work->request, binary->layouts};
    jb_point answered = {.choice = point->choice};
    answered.choice.answers = &answers;
    return evaluate_point(sweep, task, arena, &answered, work->variant->is_reference, work, error);
}

static bool evaluate_reference(jb_sweep *sweep, jb_task *task, jb_arena *arena,
                               const jb_point *point, jb_work *work, jb_error *error)
{
    const jb_binary *binary;
    return evaluate_point(sweep, task, arena, point, true, work, error) &&
           (!work->asks || (jb_pool_wait(sweep->pool, jb_pool_submit(sweep->pool, &work->request),
                                         &binary, error) &&
                            take_answers(sweep, task, arena, point, binary, work, error)));
}

static bool bind_point(jb_sweep *sweep, const jb_sweep_point *at, jb_arena *scratch,
                       jb_arena *arena, jb_bound *bound, jb_error *error)
{
    jb_task *task = at->task;
    const jb_point *point = task->problem->points.items[at->index];
    jb_binder binder = binder_for(sweep, arena);
    const jb_binary *binary;
    jb_work work, reference;
    jb_build *build = at->build ? at->build : task->builds.items[at->index];
    if (!jb_pool_wait(sweep->pool, build, &binary, error) ||
        !evaluate_point(sweep, task, scratch, point, false, &work, error) ||
        !take_answers(sweep, task, scratch, point, binary, &work, error) ||
        !jb_bind(&binder, &work, binary, bound, error))
        return false;
    const jb_launch_record *launch = work.asks ? record_launch(scratch, &work) : NULL;
    if (launch && at->result->launch)
        *at->result->launch = *launch;
    if (work.variant->reference && bound->job && jb_job_lacks_expectation(bound->job) &&
        (!evaluate_reference(sweep, task, scratch, point, &reference, error) ||
         !jb_bind_reference(&binder, &reference, bound, error)))
        return false;
    int capability = sweep->device.capability;
    if (bound->job && sweep->stations.count > 0 && !jb_arch_runs_on(&work.request.arch, capability))
        *bound =
            (jb_bound){NULL, JB_STATUS_SKIPPED,
                       jb_string_printf(arena, "code for %s cannot run on this GPU, which is sm_%d",
                                        work.request.arch.name, capability),
                       binary};
    record_build(sweep, at->result, bound);
    return !bound->job || !sweep->options->dump ||
           ask_for_dumps(sweep, point->id, &work, arena, bound->job, error);
}

bool jb_sweep_bind(jb_sweep *sweep, const jb_sweep_point *point, jb_arena *arena, jb_bound *bound,
                   jb_error *error)
{
    jb_arena scratch = {0};
    bool ok = bind_point(sweep, point, &scratch, arena, bound, error);
    jb_arena_free(&scratch);
    return ok;
}
