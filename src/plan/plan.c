#include "plan/plan.h"

#include <math.h>
#include <string.h>

#include "base/interrupt.h"
#include "plan/build_axes.h"
#include "plan/filter.h"
#include "plan/workload.h"

// Evaluated points are kept until they hold this many steps, args and passed values.
enum { MOST_KEPT_PARTS = 100000 };

// With no spare room in the request's lists, a caller that adds to one gets a list of its own.
static const jb_work *keep(jb_plan *plan, const jb_work *work)
{
    jb_work *kept = JB_CLONE(plan->arena, work);
    for (const jb_member *member = jb_request_shape.members; member->name; member++)
        if (member->arity == JB_ARITY_LIST)
            memset((char *)&kept->request + member->offset + offsetof(jb_any_list, capacity), 0,
                   sizeof(size_t));
    plan->kept_parts += work->args.count;
    JB_EACH (step, work->steps)
        plan->kept_parts += 1 + step->pass.count;
    return kept;
}

bool jb_plan_work(jb_plan *plan, jb_arena *arena, const jb_point *point, jb_work *work,
                  jb_error *error)
{
    if (point->work) {
        *work = *point->work;
        return true;
    }
    return jb_work_resolve(arena, &point->choice, &plan->device, &plan->inputs, work, error);
}

bool jb_plan_reference_work(jb_plan *plan, jb_arena *arena, const jb_point *point, jb_work *work,
                            jb_error *error)
{
    if (point->reference_work) {
        *work = *point->reference_work;
        return true;
    }
    jb_work_choice choice = point->choice;
    choice.variant = choice.variant->reference;
    choice.compiler = choice.toolkit = 0;
    // One native build serves every arch, except where the source may need sm_90a's instructions.
    if (plan->device.capability &&
        !(choice.arch.suffix && jb_arch_runs_on(&choice.arch, plan->device.capability)))
        choice.arch = (jb_arch){0};
    return jb_work_resolve(arena, &choice, &plan->device, &plan->inputs, work, error);
}

static bool check_shared_settings(const jb_problem *problem, const jb_work *work, jb_error *error)
{
    const jb_measure *first = &problem->measure, *own = &work->measure;
    const char *key = NULL;
    if (first->timer != own->timer)
        key = "timer";
    else if (first->span != own->span)
        key = "span";
    else if (first->margin != own->margin)
        key = "margin";
    if (!key)
        return true;
    jb_error_set_at(error, work->variant->place,
                    "points of one problem must share '%s', or they cannot be compared", key);
    return JB_HINT(
        error, "to report settings side by side without ranking them, put the axis under 'sizes'");
}

static bool check_rank(const jb_spec *spec, const jb_work *work, jb_error *error)
{
    if (!isnan(jb_metrics_for_rank(&work->metrics, spec->rank)) || work->unresolved.count > 0 ||
        work->asks)
        return true;
    jb_error_set_at(error, work->variant->place, "'rank: %s' needs that metric for every point",
                    jb_rank_names[spec->rank]);
    return JB_HINT(error, "add 'metrics: {%s: ...}'", jb_rank_names[spec->rank]);
}

static void note_work(jb_plan *plan, const jb_point *point, const jb_work *work)
{
    JB_EACH (fact, work->unresolved)
        jb_strings_add_once(plan->arena, &plan->unresolved, *fact);
    if (!work->buildable && !plan->unbuildable)
        plan->unbuildable = point;
}

static bool admit(jb_plan *plan, jb_arena *scratch, jb_problem *problem, jb_point *point,
                  jb_error *error)
{
    jb_work work, reference;
    bool has_room = plan->kept_parts < MOST_KEPT_PARTS;
    jb_arena *arena = has_room ? plan->arena : scratch;
    if (!jb_plan_work(plan, arena, point, &work, error))
        return false;
    if (problem->points.count == 0)
        problem->measure = work.measure;
    if (!check_shared_settings(problem, &work, error) || !check_rank(plan->spec, &work, error))
        return false;
    if (work.variant->reference) {
        if (!jb_plan_reference_work(plan, arena, point, &reference, error))
            return false;
        note_work(plan, point, &reference);
        point->reference_work = has_room ? keep(plan, &reference) : NULL;
    }
    point->work = has_room ? keep(plan, &work) : NULL;
    note_work(plan, point, &work);
    point->workload = jb_work_workload(plan->arena, &work);
    point->build = jb_request_identity(&work.request);
    jb_map_put(plan->arena, &plan->builds, point->build, point);
    JB_PUSH(plan->arena, problem->points, point);
    plan->point_count++;
    return true;
}

// For a choice that has passed `where`.
static bool add_filtered(jb_plan *plan, jb_problem *problem, const jb_work_choice *choice,
                         jb_point **result, jb_error *error)
{
    *result = NULL;
    if (!jb_filters_keep(plan->filters, choice, &plan->device))
        return true;
    const jb_scope *scope = &choice->variant->scope;
    jb_point *point = *result = JB_NEW(plan->arena, jb_point);
    point->choice = *choice;
    point->choice.axes = jb_arena_copy(
        plan->arena, choice->axes, (scope->size_count + scope->param_count) * sizeof *choice->axes);
    point->id = jb_choice_id(plan->arena, choice);
    if (!problem->sizes.items)
        problem->sizes = jb_spec_name_sizes(plan->arena, plan->spec, choice->axes);
    jb_arena scratch = {0};
    bool ok = admit(plan, &scratch, problem, point, error);
    jb_arena_free(&scratch);
    return ok;
}

bool jb_plan_add(jb_plan *plan, jb_problem *problem, const jb_work_choice *choice, jb_point **point,
                 jb_error *error)
{
    jb_arena scratch = {0};
    jb_evaluator evaluator = jb_evaluator_make(&scratch, choice->variant, &plan->device, error);
    jb_evaluator_set_axes(&evaluator, choice->axes);
    bool kept, ok = jb_evaluate_where(&evaluator, &kept);
    jb_arena_free(&scratch);
    *point = NULL;
    return ok && (!kept || add_filtered(plan, problem, choice, point, error));
}

// Counts through every combination of some axes, the last one fastest, writing their values.
typedef struct odometer {
    jb_axes axes;
    int64_t *rows;
    jb_value *values;
} odometer;

static void show_rows(const odometer *counter)
{
    jb_value *value = counter->values;
    for (size_t i = 0; i < counter->axes.count; i++)
        for (size_t column = 0; column < counter->axes.items[i].names.count; column++)
            *value++ = jb_axis_value(&counter->axes.items[i], counter->rows[i], column);
}

// False once it is back at the start.
static bool advance(odometer *counter)
{
    size_t i = counter->axes.count;
    while (i > 0 && ++counter->rows[i - 1] == counter->axes.items[i - 1].count)
        counter->rows[--i] = 0;
    show_rows(counter);
    return i > 0;
}

typedef struct listing {
    jb_plan *plan;
    jb_arena scratch;
    jb_value *axes;
    jb_evaluator *evaluators; // by variant
    int64_t *rows;
    bool counting; // the first pass, which finds an excess before any memory is spent on it
    size_t kept, counted;
    jb_point first; // of the problem, before any filter; its axes are in `first_axes`
    jb_value *first_axes;
    jb_error *error;
} listing;

static bool list_builds(listing *list, jb_problem *problem, jb_work_choice choice)
{
    jb_plan *plan = list->plan;
    list->kept++;
    for (size_t build = 0, builds = jb_choice_count_builds(&choice); build < builds; build++) {
        jb_point *point;
        jb_choice_set_build(&choice, build);
        if (!list->first.choice.spec) {
            const jb_scope *scope = &choice.variant->scope;
            list->first.choice = choice;
            list->first.choice.axes =
                memcpy(list->first_axes, choice.axes,
                       (scope->size_count + scope->param_count) * sizeof *choice.axes);
        }
        if (list->counting)
            list->counted += jb_filters_keep(plan->filters, &choice, &plan->device);
        else if (!add_filtered(plan, problem, &choice, &point, list->error))
            return false;
    }
    if (list->counted <= JB_MOST_POINTS)
        return jb_interrupt_check(list->error);
    jb_error_set_at(list->error, choice.variant->place, "the spec has more than %d points",
                    JB_MOST_POINTS);
    return JB_HINT(list->error, "narrow it with 'where', or add 'search: {budget: 500}'");
}

static bool list_variant(listing *list, jb_problem *problem, const jb_variant *variant)
{
    const jb_spec *spec = list->plan->spec;
    jb_evaluator *evaluator = &list->evaluators[variant - spec->variants.items];
    odometer params = {variant->params, list->rows + spec->sizes.count,
                       list->axes + variant->scope.size_count};
    show_rows(&params);
    do {
        // `where` may allocate, and runs up to 10^8 times.
        jb_arena scratch = {0};
        bool kept;
        evaluator->environment.arena = &scratch;
        evaluator->unresolved = (jb_strings){0};
        jb_evaluator_set_axes(evaluator, list->axes);
        bool ok = jb_evaluate_where(evaluator, &kept);
        jb_arena_free(&scratch);
        if (!ok ||
            (kept &&
             !list_builds(list, problem,
                          (jb_work_choice){.spec = spec, .variant = variant, .axes = list->axes})))
            return false;
    } while (advance(&params));
    return true;
}

static const char *find_workload(listing *list, const jb_problem *problem)
{
    if (list->plan->filters.count == 0)
        return problem->points.items[0]->workload;
    jb_arena scratch = {0};
    jb_work work;
    jb_error not_asked_for;
    const char *workload = jb_plan_work(list->plan, &scratch, &list->first, &work, &not_asked_for)
                               ? jb_work_workload(list->plan->arena, &work)
                               : NULL;
    jb_arena_free(&scratch);
    return workload;
}

static bool list_problems(listing *list)
{
    jb_plan *plan = list->plan;
    odometer sizes = {plan->spec->sizes, list->rows, list->axes};
    show_rows(&sizes);
    do {
        jb_problem problem = {0};
        list->first = (jb_point){0};
        if (!list_variant(list, &problem, plan->spec->baseline))
            return false;
        JB_EACH (variant, plan->spec->variants)
            if (variant != plan->spec->baseline && !list_variant(list, &problem, variant))
                return false;
        if (problem.points.count > 0) {
            problem.workload = find_workload(list, &problem);
            JB_PUSH(plan->arena, plan->problems, problem);
        }
    } while (advance(&sizes));
    return true;
}

double jb_axes_count_combinations(jb_axes axes)
{
    double count = 1;
    JB_EACH (axis, axes)
        count *= (double)axis->count;
    return count;
}

double jb_spec_count_combinations(const jb_spec *spec)
{
    double count = 0;
    JB_EACH (variant, spec->variants)
        count +=
            jb_axes_count_combinations(variant->params) *
            (double)jb_choice_count_builds(&(jb_work_choice){.spec = spec, .variant = variant});
    return count * jb_axes_count_combinations(spec->sizes);
}

static bool check_combinations(const jb_spec *spec, jb_error *error)
{
    double count = jb_spec_count_combinations(spec);
    if (count <= JB_MOST_COMBINATIONS)
        return true;
    jb_axes axes = spec->baseline->params.count ? spec->baseline->params : spec->sizes;
    jb_error_set_at(error, axes.count ? axes.items[0].place : spec->baseline->place,
                    "the axes have %.3g combinations; the limit is %d", count,
                    JB_MOST_COMBINATIONS);
    return JB_HINT(error, "shorten an axis, or add 'search: {budget: 500}'");
}

bool jb_spec_refuse_empty(const jb_spec *spec, jb_error *error)
{
    jb_exprs where = spec->baseline->where;
    jb_error_set_at(error, where.items[0]->place, "'where' leaves no point");
    return JB_HINT(error, "no combination of the axes meets '%s'%s", where.items[0]->text,
                   where.count > 1 ? " and the other conditions" : "");
}

static bool list_points(listing *list)
{
    const jb_spec *spec = list->plan->spec;
    size_t most_names = 0;
    list->evaluators = JB_NEW_ARRAY(&list->scratch, jb_evaluator, spec->variants.count);
    for (size_t i = 0; i < spec->variants.count; i++) {
        const jb_variant *variant = &spec->variants.items[i];
        list->evaluators[i] =
            jb_evaluator_make(&list->scratch, variant, &list->plan->device, list->error);
        most_names =
            variant->scope.names.count > most_names ? variant->scope.names.count : most_names;
    }
    list->axes = JB_NEW_ARRAY(&list->scratch, jb_value, most_names);
    list->first_axes = JB_NEW_ARRAY(&list->scratch, jb_value, most_names);
    list->rows = JB_NEW_ARRAY(&list->scratch, int64_t, most_names);
    list->counting = true;
    if (!list_problems(list))
        return false;
    if (list->kept == 0)
        return jb_spec_refuse_empty(spec, list->error);
    list->counting = false;
    return list_problems(list);
}

jb_plan *jb_plan_start(jb_arena *arena, const jb_spec *spec, const jb_device_facts *device,
                       jb_filters filters)
{
    jb_plan *plan = JB_NEW(arena, jb_plan);
    *plan = (jb_plan){.arena = arena,
                      .spec = spec,
                      .device = *device,
                      .filters = filters,
                      .inputs = {.arena = arena, .git = spec->overrides.git}};
    JB_PUSH(arena, plan->inputs.paths, spec->document->path);
    jb_filters_mark(filters, spec);
    return plan;
}

bool jb_plan_make(jb_arena *arena, const jb_spec *spec, const jb_device_facts *device,
                  jb_filters filters, jb_plan **plan, jb_error *error)
{
    *plan = jb_plan_start(arena, spec, device, filters);
    listing list = {.plan = *plan, .error = error};
    bool ok = check_combinations(spec, error) && list_points(&list);
    jb_arena_free(&list.scratch);
    return ok;
}
