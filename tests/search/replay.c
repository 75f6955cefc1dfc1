// Plays a recorded exhaustive sweep to the search, in the order that a run would.
// Usage: replay SPEC RECORDING STRATEGY BUDGET WORKERS SEEDS
// For each seed it prints the best time found over the best that was recorded.
#include <math.h>
#include <stdlib.h>

#include "plan/filter.h"
#include "results/file.h"
#include "results/groups.h"
#include "search/search.h"

static bool look_up_cost(jb_arena *arena, const jb_groups *recording, const jb_pick *pick,
                         double *cost, jb_error *error)
{
    *cost = NAN;
    JB_EACH (choice, pick->choices) {
        const jb_result *point = jb_groups_find(recording, jb_choice_id(arena, choice));
        if (!point)
            return JB_FAIL(error, JB_EXIT_USAGE, "the recording lacks a point of the spec");
        *cost = fmin(*cost, jb_result_cost(point));
    }
    return true;
}

static bool play(jb_arena *arena, jb_search *search, const jb_groups *recording, size_t workers,
                 double *best, jb_error *error)
{
    jb_reals costs = {0};
    size_t lead = jb_search_lead(search, workers);
    for (*best = INFINITY;; *best = fmin(*best, *JB_LAST(costs))) {
        if (costs.items && costs.count >= lead)
            jb_search_tell(search, costs.items[costs.count - lead]);
        jb_pick pick;
        if (!jb_search_next(search, arena, &pick, error))
            return false;
        if (pick.choices.count == 0)
            return true;
        JB_PUSH(arena, costs, NAN);
        if (!look_up_cost(arena, recording, &pick, JB_LAST(costs), error))
            return false;
    }
}

static bool replay(jb_arena *arena, char **arguments, jb_error *error)
{
    jb_spec *spec;
    jb_results results;
    if (!jb_spec_load(arena, arguments[1], NULL, &spec, error) ||
        !jb_results_load(arena, arguments[2], &results, error))
        return false;
    jb_groups recording = jb_results_group(arena, &results);
    double lowest = INFINITY;
    JB_EACH (point, results.points)
        lowest = fmin(lowest, jb_result_cost(*point));
    JB_LIST(jb_value) sizes = {0};
    JB_EACH (axis, spec->sizes)
        for (size_t column = 0; column < axis->names.count; column++)
            JB_PUSH(arena, sizes, jb_axis_value(axis, 0, column));
    static const jb_device_facts device;
    jb_search_options options = {.spec = spec,
                                 .device = &device,
                                 .sizes = sizes.items,
                                 .budget = strtol(arguments[4], NULL, 10),
                                 .strategy = jb_string_equal(arguments[3], "random")
                                                 ? JB_STRATEGY_RANDOM
                                                 : JB_STRATEGY_ADAPTIVE,
                                 .most_counted = JB_MOST_COUNTED};
    bool ok = true;
    for (; ok && options.seed < strtol(arguments[6], NULL, 10); options.seed++) {
        jb_search *search;
        double best;
        ok = jb_search_create(&options, &search, error) &&
             play(arena, search, &recording, strtoul(arguments[5], NULL, 10), &best, error);
        jb_search_destroy(search);
        if (ok)
            printf("%.6f\n", best / lowest);
    }
    return ok;
}

int main(int count, char **arguments)
{
    jb_arena arena = {0};
    jb_error error;
    bool ok = count == 7 ? replay(&arena, arguments, &error)
                         : JB_FAIL(&error, JB_EXIT_USAGE,
                                   "usage: replay SPEC RECORDING STRATEGY BUDGET WORKERS SEEDS");
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    jb_arena_free(&arena);
    return ok ? 0 : (int)error.code;
}
