// From the command line to plans: loads the specs, and asks the GPU for what they depend on.
#include <string.h>

#include "base/embedded.h"
#include "plan/build_axes.h"
#include "plan/wanted.h"
#include "spec/number.h"
#include "sweep/explore.h"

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
    const jb_build_axis *of_builds = jb_build_axis_find(name);
    if (of_builds && !of_builds->in_every_id)
        return JB_HINT(error, "give its values with --%s", name);
    if (strcmp(name, "variant") == 0 || (of_builds && !of_builds->of_machine))
        return JB_HINT(error, "choose one with --only %s=NAME", name);
    if (strcmp(option, "--only") == 0) {
        JB_PUSH(&sweep->arena, axes, "variant");
        JB_EACH_BUILD_AXIS (axis)
            JB_PUSH(&sweep->arena, axes, axis->name);
        JB_PUSH(&sweep->arena, axes, "id");
    }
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
        if (options->overrides.revision && jb_sweep_searches(sweep, spec)) {
            jb_error_set(error, JB_EXIT_USAGE, "--vs races every point, and %s is searched", *path);
            return JB_HINT(error,
                           "run it with no search, and pick the points that matter with --only");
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

static bool wants_native(spec_list specs)
{
    JB_EACH (spec, specs)
        JB_EACH (arch, (*spec)->archs)
            if (!arch->capability)
                return true;
    return false;
}

static bool may_use_streams(const jb_variant *variant)
{
    const jb_measure_spec *measure = variant->measure;
    return variant->calls || variant->host || (measure && (measure->streams || measure->copies)) ||
           (variant->reference && may_use_streams(variant->reference));
}

static jb_queues guess_queues(spec_list specs)
{
    JB_EACH (spec, specs)
        JB_EACH (variant, (*spec)->variants)
            if (may_use_streams(variant))
                return JB_QUEUES_USUAL;
    return JB_QUEUES_ONE;
}

static bool wants_facts(const jb_sweep *sweep)
{
    JB_EACH (plan, sweep->plans)
        if ((*plan)->unresolved.count > 0)
            return true;
    return false;
}

// `error` says why there is no GPU, and is then made to say what that prevents.
static bool refuse_unbuildable(jb_sweep *sweep, const jb_plan *plan, jb_error *error)
{
    if (!plan->unbuildable->choice.arch.capability) {
        jb_error_set(error, JB_EXIT_MACHINE, "the arch 'native' is never guessed, and %s",
                     error->message);
        return JB_HINT(error, "name the arch, as in --arch sm_90");
    }
    jb_error_set(error, JB_EXIT_MACHINE, "a build of %s depends on %s, and %s",
                 plan->spec->document->path, jb_strings_join(&sweep->arena, plan->unresolved, ", "),
                 error->message);
    return JB_HINT(error, "give its value, as in --set %s=N", plan->unresolved.items[0]);
}

// A mistake in a spec is reported before the lack of a GPU is, unless --device named that GPU.
static bool plan_without_gpu(jb_sweep *sweep, spec_list specs, jb_gpu_need need,
                             const jb_error *absence, jb_error *error)
{
    bool is_final = absence->code != JB_EXIT_MACHINE || sweep->options->devices.count > 0;
    if (!is_final && sweep->plans.count == 0 && !make_plans(sweep, specs, error))
        return false;
    *error = *absence;
    if (need == JB_GPU_REQUIRED && absence->code == JB_EXIT_MACHINE)
        return JB_HINT(error,
                       "without a GPU, 'jitbench check SPEC' validates a spec, and 'jitbench "
                       "compile SPEC --arch sm_90' builds it and shows its resources");
    if (is_final)
        return false;
    JB_EACH (plan, sweep->plans)
        if (need != JB_GPU_FOR_FACTS && (*plan)->unbuildable)
            return refuse_unbuildable(sweep, *plan, error);
    return true;
}

static bool plan_for_device(jb_sweep *sweep, spec_list specs, jb_gpu_need need, jb_error *error)
{
    bool keeps_gpu = need >= JB_GPU_IF_PRESENT;
    bool is_sure_to_ask = keeps_gpu || (need == JB_GPU_FOR_BUILDS && wants_native(specs));
    if (!is_sure_to_ask) {
        if (!make_plans(sweep, specs, error))
            return false;
        if (!wants_facts(sweep))
            return true;
    }
    jb_error absence;
    bool present = jb_stations_open(sweep, guess_queues(specs), &absence);
    if (!present || !keeps_gpu) {
        jb_stations_close(sweep);
        sweep->stations.count = 0;
    }
    return present ? make_plans(sweep, specs, error)
                   : plan_without_gpu(sweep, specs, need, &absence, error);
}

bool jb_sweep_plan(jb_sweep *sweep, jb_gpu_need need, jb_error *error)
{
    spec_list specs = {0};
    if (sweep->options->threshold && !sweep->options->overrides.revision)
        return JB_FAIL(error, JB_EXIT_USAGE, "--threshold goes with --vs REVISION");
    if (!set_device_facts(sweep, error) || !load_specs(sweep, &specs, error) ||
        !plan_for_device(sweep, specs, need, error))
        return false;
    jb_sweep_take_share(sweep);
    JB_EACH (task, sweep->tasks)
        if (!jb_task_add_results(sweep, task, error))
            return false;
    return true;
}
