#include "sweep/explore.h"

#include <math.h>

#include "results/coverage.h"
#include "sweep/steer.h"

// Going through combinations takes time, so all problems together get only this many.
static const double MOST_COUNTED_IN_ALL = 8.0 * JB_MOST_COUNTED;

bool jb_sweep_searches(const jb_sweep *sweep, const jb_spec *spec)
{
    return spec->search || sweep->options->budget || sweep->options->time_limit > 0;
}

static bool explore_problem(jb_sweep *sweep, jb_plan *plan, const jb_search_options *options,
                            bool *found, jb_error *error)
{
    jb_exploration *exploration = JB_NEW(&sweep->arena, jb_exploration);
    JB_PUSH(&sweep->arena, sweep->explorations, exploration);
    if (!jb_search_create(options, &exploration->search, error))
        return false;
    jb_search_extent extent = jb_search_measure(exploration->search);
    jb_problem *problem = JB_NEW(&sweep->arena, jb_problem);
    problem->sizes = jb_spec_name_sizes(&sweep->arena, plan->spec, options->sizes);
    exploration->plan = plan;
    exploration->problem = problem;
    exploration->adaptive = options->strategy == JB_STRATEGY_ADAPTIVE;
    exploration->record = (jb_search_record){.spec = plan->spec->name,
                                             .sizes = problem->sizes,
                                             .strategy = jb_strategy_names[options->strategy],
                                             .budget = options->budget,
                                             .space = extent.points,
                                             .combinations = extent.combinations};
    *found |= extent.points != 0;
    bool ok;
    do
        ok = jb_steer_add_pick(sweep, exploration, NULL, error);
    while (ok && !exploration->finished && !jb_sweep_is_steered(sweep));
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

// Under a time limit alone, it is the most that a sweep can hold.
static int64_t choose_budget(const jb_sweep_options *given, const jb_spec *spec, double problems)
{
    if (given->budget)
        return given->budget;
    int64_t written = spec->search ? spec->search->budget : 0;
    return written == 0 && given->time_limit > 0 ? (int64_t)fmax(1, JB_MOST_POINTS / problems)
                                                 : written;
}

static jb_strategy choose_strategy(const jb_sweep *sweep, const jb_spec *spec)
{
    if (!jb_sweep_is_steered(sweep))
        return JB_STRATEGY_RANDOM;
    return spec->search ? spec->search->strategy : JB_STRATEGY_ADAPTIVE;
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
    jb_search_options options = {.spec = spec,
                                 .device = &(*plan)->device,
                                 .filters = given->filters,
                                 .budget = choose_budget(given, spec, problems),
                                 .strategy = choose_strategy(sweep, spec),
                                 .seed = given->seed,
                                 .shard = given->shard_index,
                                 .shards = given->shard_count,
                                 .most_counted =
                                     fmin(JB_MOST_COUNTED, MOST_COUNTED_IN_ALL / problems)};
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

size_t jb_explore_expected_points(const jb_task *task)
{
    const jb_exploration *exploration = task->exploration;
    return exploration && !exploration->finished
               ? task->results.count * jb_search_measure(exploration->search).picks /
                     exploration->picks.count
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
