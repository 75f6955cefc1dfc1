// Opening and closing a sweep: the specs, the device and the plans.
#include "sweep/sweep.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "plan/wanted.h"
#include "results/coverage.h"
#include "spec/number.h"
#include "sweep/explore.h"
#include "sweep/share.h"
#include "trial/record.h"

typedef JB_LIST(jb_spec *) spec_list;

static bool set_device_facts(jb_sweep *sweep, jb_error *error)
{
    jb_strings names = jb_strings_of(jb_device_fact_names);
    JB_EACH (override, sweep->options->overrides.axes) {
        if (!jb_string_starts(override->name, "device."))
            continue;
        int fact = jb_strings_find(names, override->name);
        jb_value value;
        int64_t number;
        if (fact < 0) {
            jb_error_set(error, JB_EXIT_USAGE, "--set: there is no device fact '%s'",
                         override->name);
            return jb_hint_nearest(error, override->name, names);
        }
        jb_arch arch;
        if (fact == JB_FACT_CC && jb_arch_parse(override->values, (jb_place){0}, &arch, error))
            value = jb_value_int(arch.capability);
        else if (!jb_literal_parse(override->values, (jb_place){0}, &value, error))
            return JB_FAIL(error, JB_EXIT_USAGE, "--set %s: %s", override->name, error->message);
        if (!jb_value_to_int(value, &number) || number <= 0)
            return JB_FAIL(error, JB_EXIT_USAGE,
                           "--set %s takes one positive whole number, not '%s'", override->name,
                           override->values);
        sweep->device.facts[fact] = jb_value_int(number);
        override->used = true;
    }
    return true;
}

static bool refuse_axis(jb_sweep *sweep, spec_list specs, const char *option, const char *name,
                        jb_error *error)
{
    jb_strings axes = {0};
    bool is_let = false;
    JB_EACH (spec, specs) {
        JB_EACH (variant, (*spec)->variants) {
            JB_EACH (known, variant->scope.names) {
                is_let |= known->kind == JB_NAME_LET && strcmp(known->name, name) == 0;
                if (known->kind <= JB_NAME_PARAM && jb_strings_find(axes, known->name) < 0)
                    JB_PUSH(&sweep->arena, axes, known->name);
            }
        }
    }
    jb_error_set(error, JB_EXIT_USAGE, "%s: there is no axis '%s'", option, name);
    if (is_let)
        return JB_HINT(error, "'%s' is a let; move it under 'sizes' or 'params' to set it", name);
    if (strcmp(name, "variant") == 0 || strcmp(name, "flag_set") == 0)
        return JB_HINT(error, "choose one with --only %s=NAME", name);
    for (const char *const *word = (const char *[]){"variant", "flag_set", "arch", "id", NULL};
         *word && strcmp(option, "--only") == 0; word++)
        JB_PUSH(&sweep->arena, axes, *word);
    return jb_hint_nearest(error, name, axes);
}

static bool load_specs(jb_sweep *sweep, spec_list *specs, jb_error *error)
{
    jb_sweep_options *options = sweep->options;
    JB_EACH (path, options->specs) {
        jb_spec *spec;
        const char *own = options->own_specs ? jb_embedded_text(*path) : NULL;
        if (own ? !jb_spec_parse(&sweep->arena, *path, (jb_bytes){own, strlen(own)},
                                 &options->overrides, &spec, error)
                : !jb_spec_load(&sweep->arena, *path, &options->overrides, &spec, error))
            return false;
        JB_EACH (other, *specs) {
            if (strcmp((*other)->name, spec->name) == 0) {
                jb_error_set(error, JB_EXIT_USAGE,
                             "%s and %s are both named '%s', so their points would share ids",
                             (*other)->document->path, *path, spec->name);
                return JB_HINT(error, "give one another 'name', or run them apart");
            }
        }
        JB_PUSH(&sweep->arena, *specs, spec);
    }
    JB_EACH (override, options->overrides.axes)
        if (!override->used)
            return refuse_axis(sweep, *specs, "--set", override->name, error);
    return jb_filters_check_values(options->filters, specs->items, specs->count, error);
}

static bool plan_all_points(jb_sweep *sweep, const jb_spec *spec, jb_plan **plan, bool *found,
                            jb_error *error)
{
    if (!jb_plan_make(&sweep->arena, spec, &sweep->device, sweep->options->filters, plan, error))
        return false;
    JB_EACH (problem, (*plan)->problems)
        JB_PUSH(&sweep->arena, sweep->tasks, (jb_task){.plan = *plan, .problem = problem});
    *found = (*plan)->point_count > 0;
    return true;
}

static bool make_plans(jb_sweep *sweep, spec_list specs, jb_error *error)
{
    bool has_points = false;
    sweep->plans.count = sweep->tasks.count = 0;
    jb_explore_end(sweep);
    JB_EACH (spec, specs) {
        jb_plan *plan;
        bool found;
        if (!(jb_sweep_searches(sweep, *spec) ? jb_explore_plan : plan_all_points)(
                sweep, *spec, &plan, &found, error))
            return false;
        JB_PUSH(&sweep->arena, sweep->plans, plan);
        has_points |= found;
    }
    JB_EACH (filter, sweep->options->filters)
        if (!filter->used)
            return refuse_axis(sweep, specs, "--only", filter->name, error);
    if (has_points)
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "--only leaves no point");
    return JB_HINT(
        error, "'jitbench check SPEC' lists the points; --set gives an axis a value that it lacks");
}

static bool open_stations(jb_sweep *sweep, jb_error *error)
{
    jb_sweep_options *options = sweep->options;
    for (size_t i = 0; i == 0 || i < options->devices.count; i++)
        JB_PUSH(&sweep->arena, sweep->stations,
                (jb_station){.sweep = sweep,
                             .device = options->devices.count ? options->devices.items[i] : 0});
    JB_EACH (station, sweep->stations)
        if (!jb_gpu_open(station->device, sweep->toolkit.cupti, &station->gpu, error))
            return false;
    return true;
}

static void close_stations(jb_sweep *sweep)
{
    JB_EACH (station, sweep->stations) {
        jb_gpu_close(station->gpu, sweep->options->once);
        station->gpu = NULL;
        station->survey = NULL;
    }
}

// NaN for a generation whose FP32 lanes are not known here.
static double peak_gflop_per_s(const jb_gpu_description *gpu)
{
    int capability = gpu->capability;
    double lanes = capability < 70 || capability > 121 ? NAN : capability <= 80 ? 64 : 128;
    return 2 * lanes * gpu->sm_count * gpu->sm_clock_khz / 1e6;
}

static void note_device(jb_sweep *sweep, const jb_gpu_survey *survey)
{
    const jb_gpu_description *gpu = survey->devices.items;
    const int facts[JB_FACT_COUNT] = {[JB_FACT_SM_COUNT] = gpu->sm_count,
                                      [JB_FACT_L2_BYTES] = gpu->l2_bytes,
                                      [JB_FACT_MAX_SHARED] = gpu->max_shared,
                                      [JB_FACT_CC] = gpu->capability};
    for (int fact = 0; fact < JB_FACT_COUNT; fact++)
        if (sweep->device.facts[fact].kind == JB_VALUE_NONE)
            sweep->device.facts[fact] = jb_value_int(facts[fact]);
    sweep->device.capability = gpu->capability;
    jb_environment_record *environment = &sweep->results.environment;
    environment->gpu = jb_string_printable(&sweep->arena, gpu->name);
    environment->driver = jb_string_copy(&sweep->arena, survey->driver);
    environment->compute_capability = gpu->capability;
    environment->sm_count = gpu->sm_count;
    environment->l2_bytes = gpu->l2_bytes;
    environment->peak_gb_per_s = jb_gpu_peak_gb_per_s(gpu);
    environment->peak_gflop_per_s = peak_gflop_per_s(gpu);
}

static bool ask_device(jb_sweep *sweep, jb_error *error)
{
    if (sweep->stations.count == 0 && !open_stations(sweep, error))
        return false;
    const jb_station *first = sweep->stations.items;
    JB_EACH (station, sweep->stations) {
        if (!jb_gpu_describe(station->gpu, &station->survey, error))
            return false;
        const char *name = station->survey->devices.items->name,
                   *first_name = first->survey->devices.items->name;
        if (strcmp(name, first_name) != 0)
            return JB_FAIL(error, JB_EXIT_USAGE,
                           "--device: GPU %d is a %s and GPU %d a %s; one run takes one model",
                           first->device, first_name, station->device, name);
    }
    note_device(sweep, first->survey);
    jb_trace("device described");
    return true;
}

static bool wants_native(spec_list specs)
{
    JB_EACH (spec, specs)
        JB_EACH (arch, (*spec)->archs)
            if (!arch->capability)
                return true;
    return false;
}

static bool wants_facts(const jb_sweep *sweep)
{
    JB_EACH (plan, sweep->plans)
        if ((*plan)->unresolved.count > 0)
            return true;
    return false;
}

// `absence` says why there is no GPU.
static bool accept_no_gpu(jb_sweep *sweep, jb_gpu_need need, const jb_error *absence,
                          jb_error *error)
{
    if (need == JB_GPU_REQUIRED) {
        *error = *absence;
        return JB_HINT(error,
                       "without a GPU, 'jitbench check SPEC' validates a spec, and 'jitbench "
                       "compile SPEC --arch sm_90' builds it and shows its resources");
    }
    JB_EACH (each, sweep->plans) {
        const jb_plan *plan = *each;
        if (need == JB_GPU_FOR_FACTS || !plan->unbuildable)
            continue;
        if (!plan->unbuildable->choice.arch.capability) {
            jb_error_set(error, JB_EXIT_MACHINE, "the arch 'native' is never guessed, and %s",
                         absence->message);
            return JB_HINT(error, "name the arch, as in --arch sm_90");
        }
        jb_error_set(error, JB_EXIT_MACHINE, "a build of %s depends on %s, and %s",
                     plan->spec->document->path,
                     jb_strings_join(&sweep->arena, plan->unresolved, ", "), absence->message);
        return JB_HINT(error, "give its value, as in --set %s=N", plan->unresolved.items[0]);
    }
    return true;
}

// A mistake in a spec is reported before the lack of a GPU is.
static bool plan_for_device(jb_sweep *sweep, spec_list specs, jb_gpu_need need, jb_error *error)
{
    bool ask_first =
        need >= JB_GPU_IF_PRESENT || (need == JB_GPU_FOR_BUILDS && wants_native(specs));
    if (!ask_first && !make_plans(sweep, specs, error))
        return false;
    if (!ask_first && !wants_facts(sweep))
        return true;
    jb_error absence;
    bool present = ask_device(sweep, &absence);
    if (!present || need < JB_GPU_IF_PRESENT) {
        close_stations(sweep);
        sweep->stations.count = 0;
    }
    if (!present && (absence.code != JB_EXIT_MACHINE || sweep->options->devices.count > 0)) {
        *error = absence;
        return absence.code == JB_EXIT_MACHINE && need == JB_GPU_REQUIRED &&
               accept_no_gpu(sweep, need, &absence, error);
    }
    return (!(present || ask_first) || make_plans(sweep, specs, error)) &&
           (present || accept_no_gpu(sweep, need, &absence, error));
}

static bool add_result(jb_sweep *sweep, jb_task *task, jb_arena *scratch, jb_error *error)
{
    const jb_point *point = task->problem->points.items[task->results.count];
    jb_work work;
    if (!jb_plan_work(task->plan, scratch, point, &work, error))
        return false;
    jb_result *result = jb_record_plan(&sweep->arena, task->problem, point, &work,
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

static bool list_results(jb_sweep *sweep, jb_error *error)
{
    jb_sweep_take_share(sweep);
    JB_EACH (task, sweep->tasks)
        if (!jb_task_add_results(sweep, task, error))
            return false;
    return true;
}

static const char *utc_now(jb_arena *arena)
{
    char text[32];
    struct tm parts;
    time_t now = time(NULL);
    return gmtime_r(&now, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts)
               ? jb_string_copy(arena, text)
               : NULL;
}

bool jb_sweep_open(jb_sweep *sweep, jb_gpu_need need, jb_error *error)
{
    jb_trace("start");
    sweep->lock = (jb_mutex)JB_MUTEX_INIT;
    sweep->toolkit = jb_toolkit_find(&sweep->arena);
    sweep->results = jb_results_make();
    jb_environment_record *environment = &sweep->results.environment;
    environment->jitbench = JB_VERSION;
    environment->command = sweep->options->command;
    environment->started = utc_now(&sweep->arena);
    environment->seed = sweep->options->seed;
    spec_list specs = {0};
    return (need < JB_GPU_IF_PRESENT || open_stations(sweep, error)) &&
           set_device_facts(sweep, error) && load_specs(sweep, &specs, error) &&
           plan_for_device(sweep, specs, need, error) && list_results(sweep, error);
}

void jb_sweep_warn(jb_sweep *sweep, const char *warning)
{
    jb_mutex_lock(&sweep->lock);
    jb_record_warning(&sweep->arena, &sweep->results.warnings, warning);
    jb_mutex_unlock(&sweep->lock);
}

void jb_sweep_finish(jb_sweep *sweep, bool complete)
{
    jb_progress_end(sweep->progress);
    sweep->progress = NULL;
    jb_trace("work done");
    close_stations(sweep);
    sweep->results.complete = complete;
    JB_EACH (task, sweep->tasks)
        JB_EACH (result, task->results)
            JB_PUSH(&sweep->arena, sweep->results.points, *result);
    jb_conditions_record_into(&sweep->conditions, &sweep->arena, &sweep->results);
    jb_explore_record(sweep);
    JB_EACH (shard, sweep->results.shards)
        shard->complete = complete;
    jb_strings coverage = jb_results_coverage(&sweep->arena, &sweep->results);
    JB_EACH (sentence, coverage)
        JB_PUSH(&sweep->arena, sweep->results.notes, *sentence);
}

void jb_sweep_close(jb_sweep *sweep, bool saved)
{
    jb_progress_end(sweep->progress);
    close_stations(sweep);
    jb_journal_close(sweep->journal, saved);
    jb_pool_destroy(sweep->pool);
    jb_explore_end(sweep);
    JB_EACH (station, sweep->stations)
        jb_arena_free(&station->arena);
    jb_arena_free(&sweep->arena);
    jb_trace("closed");
}
