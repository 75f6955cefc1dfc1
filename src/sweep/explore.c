#include "sweep/explore.h"

#include <math.h>

#include "base/process.h"
#include "results/coverage.h"
#include "search/search.h"

// Going through combinations takes time, so all problems together get only this many.
static const double MOST_COUNTED_IN_ALL = 8.0 * JB_MOST_COUNTED;

// The search of one problem.
typedef struct jb_exploration {
    jb_search *search;
    jb_search_record record;
    jb_plan *plan;
    jb_problem *problem;
    JB_LIST(size_t) ends; // by pick: the position after its last point
    size_t told, lead;
    jb_map builds;
    bool finished;
} jb_exploration;

bool jb_sweep_searches(const jb_sweep *sweep, const jb_spec *spec)
{
    return spec->search || sweep->options->budget;
}

static bool is_steered(const jb_sweep *sweep)
{
    return jb_string_equal(sweep->options->command, "run") && !sweep->options->once;
}

static bool add_pick(jb_exploration *exploration, const jb_pick *pick, jb_error *error)
{
    jb_plan *plan = exploration->plan;
    size_t builds = exploration->builds.count;
    JB_EACH (choice, pick->choices) {
        jb_point *point;
        if (!jb_plan_add(plan, exploration->problem, choice, &point, error))
            return false;
        point->borrowed = pick->borrowed;
        jb_map_put(plan->arena, &exploration->builds, point->build, point);
    }
    if (pick->choices.count == 0)
        return true;
    if (exploration->builds.count == builds)
        jb_search_refund(exploration->search);
    JB_PUSH(plan->arena, exploration->ends, exploration->problem->points.count);
    return true;
}

// With `earlier`, the pick is the one that it belongs to.
static bool add_next(jb_sweep *sweep, jb_exploration *exploration, const jb_result *earlier,
                     jb_error *error)
{
    jb_arena scratch = {0};
    jb_pick pick;
    bool ok = earlier ? jb_search_recall(exploration->search, &scratch, earlier, &pick, error)
                      : jb_search_next(exploration->search, &scratch, &pick, error);
    jb_mutex_lock(&sweep->lock);
    ok = ok && add_pick(exploration, &pick, error);
    jb_mutex_unlock(&sweep->lock);
    jb_search_extent extent = jb_search_measure(exploration->search);
    exploration->finished =
        (!earlier && pick.choices.count == 0) || exploration->ends.count >= extent.picks;
    jb_arena_free(&scratch);
    if (ok && exploration->finished && extent.points < 0 && exploration->ends.count < extent.picks)
        jb_logbook_warn(&sweep->logbook,
                        "a search ended early, as it found no more points that 'where' keeps. "
                        "There may be more; narrower axes help it");
    return ok;
}

static bool explore_problem(jb_sweep *sweep, jb_plan *plan, const jb_search_options *options,
                            bool *found, jb_error *error)
{
    jb_exploration *exploration = JB_NEW(&sweep->arena, jb_exploration);
    JB_PUSH(&sweep->arena, sweep->explorations, exploration);
    if (!jb_search_create(options, &exploration->search, error))
        return false;
    jb_search_extent extent = jb_search_measure(exploration->search);
    size_t workers = (size_t)(sweep->options->jobs ? sweep->options->jobs : jb_processor_count());
    jb_problem *problem = JB_NEW(&sweep->arena, jb_problem);
    problem->sizes = jb_spec_name_sizes(&sweep->arena, plan->spec, options->sizes);
    exploration->plan = plan;
    exploration->problem = problem;
    exploration->lead = jb_search_lead(exploration->search, workers);
    exploration->record = (jb_search_record){
        .spec = plan->spec->name,
        .sizes = problem->sizes,
        .strategy = jb_strategy_names[is_steered(sweep) ? options->strategy : JB_STRATEGY_RANDOM],
        .budget = options->budget,
        .space = extent.points,
        .combinations = extent.combinations};
    *found |= extent.points != 0;
    bool ok;
    do
        ok = add_next(sweep, exploration, NULL, error);
    while (ok && !exploration->finished && !is_steered(sweep));
    if (problem->points.count > 0)
        JB_PUSH(&sweep->arena, sweep->tasks,
                (jb_task){.plan = plan, .problem = problem, .exploration = exploration});
    return ok;
}

static const jb_value *sizes_at(jb_arena *arena, const jb_spec *spec, int64_t index)
{
    size_t slot = spec->baseline->scope.size_count;
    jb_value *values = JB_NEW_ARRAY(arena, jb_value, slot);
    for (size_t i = spec->sizes.count; i-- > 0;) {
        const jb_axis *axis = &spec->sizes.items[i];
        for (size_t column = axis->names.count; column-- > 0;)
            values[--slot] = jb_axis_value(axis, index % axis->count, column);
        index /= axis->count;
    }
    return values;
}

static bool has_id_filter(jb_filters filters)
{
    JB_EACH (filter, filters)
        if (jb_string_equal(filter->name, "id"))
            return true;
    return false;
}

static bool check_budget(const jb_spec *spec, int64_t budget, double problems, jb_error *error)
{
    if (budget < 1) {
        jb_error_set_at(error, spec->baseline->place, "'search' needs a budget of at least 1");
        return JB_HINT(error, "write 'search: {budget: 500}', or give --budget");
    }
    if (problems * (double)budget <= JB_MOST_POINTS ||
        jb_spec_count_combinations(spec) <= JB_MOST_POINTS)
        return true;
    jb_error_set_at(error, spec->sizes.count ? spec->sizes.items[0].place : spec->baseline->place,
                    "a budget of %.0f for each of %.0f problems is over the limit of %d points",
                    (double)budget, problems, JB_MOST_POINTS);
    return JB_HINT(error, "lower the budget, or shorten 'sizes': only params are searched");
}

static bool refuse_empty(const jb_sweep *sweep, const jb_spec *spec, jb_error *error)
{
    if (jb_spec_count_combinations(spec) <= JB_MOST_COUNTED)
        return jb_spec_refuse_empty(spec, error);
    jb_error_set_at(error, spec->baseline->where.items[0]->place,
                    "the search found no point that 'where'%s keeps",
                    sweep->options->filters.count ? " with --only" : "");
    return JB_HINT(error, "if there are some, narrow the axes to where they lie, or compute the "
                          "params that depend on others in 'let'");
}

bool jb_explore_plan(jb_sweep *sweep, const jb_spec *spec, jb_plan **plan, bool *found,
                     jb_error *error)
{
    const jb_sweep_options *given = sweep->options;
    *plan = jb_plan_start(&sweep->arena, spec, &sweep->device, given->filters);
    double problems = jb_axes_count_combinations(spec->sizes);
    jb_search_options options = {
        .spec = spec,
        .device = &(*plan)->device,
        .filters = given->filters,
        .budget = given->budget ? given->budget : spec->search->budget,
        .strategy = spec->search ? spec->search->strategy : JB_STRATEGY_ADAPTIVE,
        .seed = given->seed,
        .shard = given->shard_index,
        .shards = given->shard_count,
        .most_counted = fmin(JB_MOST_COUNTED, MOST_COUNTED_IN_ALL / problems)};
    if (!check_budget(spec, options.budget, problems, error))
        return false;
    if (has_id_filter(given->filters)) {
        options.most_counted = JB_MOST_COMBINATIONS;
        if (jb_spec_count_combinations(spec) > JB_MOST_COMBINATIONS) {
            jb_error_set(error, JB_EXIT_USAGE,
                         "--only id: %s has too many combinations to look an id up",
                         spec->document->path);
            return JB_HINT(error, "name the point by its params, as in --only NAME=VALUE");
        }
    }
    *found = false;
    bool counted = jb_spec_count_combinations(spec) <= JB_MOST_COUNTED;
    for (int64_t i = 0; i < (int64_t)problems; i++) {
        options.sizes = sizes_at(&sweep->arena, spec, i);
        if (!explore_problem(sweep, *plan, &options, found, error))
            return false;
    }
    // With filters, the sweep says so if they leave nothing of any spec.
    return *found || (given->filters.count > 0 && (counted || given->specs.count > 1)) ||
           spec->baseline->where.count == 0 || refuse_empty(sweep, spec, error);
}

static double cost_of_pick(const jb_task *task, size_t pick)
{
    const size_t *ends = task->exploration->ends.items;
    double cost = NAN;
    for (size_t i = pick > 0 ? ends[pick - 1] : 0; i < ends[pick]; i++)
        if (!task->results.items[i]->yardstick)
            cost = fmin(cost, jb_result_cost(task->results.items[i]));
    return cost;
}

static bool add_results(jb_sweep *sweep, jb_task *task, jb_error *error)
{
    jb_mutex_lock(&sweep->lock);
    bool ok = jb_task_add_results(sweep, task, error);
    jb_mutex_unlock(&sweep->lock);
    return ok && (!sweep->pool || jb_task_submit(sweep, task, error));
}

// A choice sees the costs of all but the `lead` picks before it, however many more are known, so
// that the choices don't depend on the compilers' pace.
bool jb_explore_further(jb_sweep *sweep, jb_task *task, size_t measured, jb_error *error)
{
    jb_exploration *exploration = task->exploration;
    while (exploration && !exploration->finished) {
        if (exploration->ends.count - exploration->told < exploration->lead) {
            if (!add_next(sweep, exploration, NULL, error) || !add_results(sweep, task, error))
                return false;
        } else if (exploration->ends.items[exploration->told] <= measured) {
            jb_search_tell(exploration->search, cost_of_pick(task, exploration->told++));
        } else {
            break;
        }
    }
    return true;
}

bool jb_explore_start(jb_sweep *sweep, jb_error *error)
{
    JB_EACH (task, sweep->tasks) {
        if (!task->exploration || !is_steered(sweep))
            continue;
        JB_EACH (earlier, sweep->resumed.earlier.points)
            if (jb_settings_equal((*earlier)->sizes, task->problem->sizes) &&
                jb_string_equal((*earlier)->spec, task->plan->spec->name) &&
                !add_next(sweep, task->exploration, *earlier, error))
                return false;
        if (!add_results(sweep, task, error) || !jb_explore_further(sweep, task, 0, error))
            return false;
    }
    return true;
}

size_t jb_explore_group(const jb_task *task)
{
    enum { LARGEST = 4 };
    const jb_exploration *exploration = task->exploration;
    size_t size = exploration && !exploration->finished ? 1 + exploration->lead / 6 : 0;
    return size < LARGEST ? size : LARGEST;
}

size_t jb_explore_expected_points(const jb_task *task)
{
    const jb_exploration *exploration = task->exploration;
    return exploration && !exploration->finished
               ? task->results.count * jb_search_measure(exploration->search).picks /
                     exploration->ends.count
               : task->results.count;
}

void jb_explore_identify(const jb_sweep *sweep, jb_hash *hash)
{
    JB_EACH (exploration, sweep->explorations) {
        const jb_search_record *record = &(*exploration)->record;
        jb_hash_add_string(hash, record->strategy);
        jb_hash_add_int(hash, record->budget);
        jb_hash_add(hash, &record->combinations, sizeof record->combinations);
    }
}

static void count_tried(const jb_sweep *sweep, const jb_task *task)
{
    jb_arena scratch = {0};
    jb_map builds = {0};
    jb_search_record *record = &task->exploration->record;
    for (size_t i = 0; i < task->results.count; i++) {
        jb_point *point = task->problem->points.items[i];
        if (!jb_result_counts_as_tried(task->results.items[i], sweep->options->command))
            continue;
        record->points++;
        jb_map_put(&scratch, &builds, point->build, point);
    }
    record->builds = (int64_t)builds.count;
    jb_arena_free(&scratch);
}

void jb_explore_record(jb_sweep *sweep)
{
    JB_EACH (task, sweep->tasks)
        if (task->exploration)
            count_tried(sweep, task);
    JB_EACH (exploration, sweep->explorations)
        if ((*exploration)->record.space != 0)
            JB_PUSH(&sweep->arena, sweep->results.searches, (*exploration)->record);
}

void jb_explore_end(jb_sweep *sweep)
{
    JB_EACH (exploration, sweep->explorations)
        jb_search_destroy((*exploration)->search);
    sweep->explorations.count = 0;
}
