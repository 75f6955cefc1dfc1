// Plays a recorded exhaustive sweep to the search, in the order that a run would: picks are
// built by simulated workers, and timed as their builds finish.
// Usage: replay SPEC RECORDING STRATEGY BUDGET WORKERS SEEDS
// For each seed it prints the best time found over the best that was recorded. At the end it
// says on stderr how busy the workers were.
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "plan/naming.h"
#include "results/file.h"
#include "results/groups.h"
#include "search/search.h"

static bool look_up_cost(jb_arena *arena, const jb_map *recording, const jb_pick *pick,
                         double *cost, jb_error *error)
{
    *cost = NAN;
    JB_EACH (choice, pick->choices) {
        const jb_result *point = jb_index_find(recording, jb_choice_id(arena, choice));
        if (!point)
            return JB_FAIL(error, JB_EXIT_USAGE, "the recording lacks a point of the spec");
        *cost = fmin(*cost, jb_result_cost(point));
    }
    return true;
}

// Time is counted in median builds. Their lengths are log-normal, and the GPU takes a point in a
// fiftieth of one.
static const double BUILD_SPREAD = 0.35, POINT_TIME = 0.02;

typedef struct pick_under_way {
    size_t number;
    double built_at, cost;
} pick_under_way;

typedef struct machine {
    jb_random random;
    size_t workers, picked;
    double now, *free_at; // by worker
    double idle, span;    // of the workers together, up to their last builds
    JB_LIST(pick_under_way) picks;
} machine;

static double draw_build_time(jb_random *random)
{
    double radius = sqrt(-2 * log(1 - jb_random_unit(random)));
    return exp(BUILD_SPREAD * radius * cos(2 * M_PI * jb_random_unit(random)));
}

static void start_build(jb_arena *arena, machine *run, double cost)
{
    double *free_at = run->free_at;
    for (size_t i = 1; i < run->workers; i++)
        free_at = run->free_at[i] < *free_at ? &run->free_at[i] : free_at;
    double wait = fmax(0, run->now - *free_at), length = draw_build_time(&run->random);
    run->idle += wait;
    run->span += wait + length;
    *free_at += wait + length;
    JB_PUSH(arena, run->picks, (pick_under_way){run->picked++, *free_at, cost});
}

static jb_search_backlog count_backlog(const machine *run)
{
    size_t built = 0;
    JB_EACH (pick, run->picks)
        built += pick->built_at <= run->now;
    return (jb_search_backlog){run->picks.count - built, built};
}

// Times a group of the built picks, oldest first, or else waits for one.
static void use_gpu(machine *run, jb_search *search)
{
    size_t timed = 0, kept = 0;
    double soonest = INFINITY;
    JB_EACH (pick, run->picks) {
        soonest = fmin(soonest, pick->built_at);
        if (pick->built_at <= run->now && timed < jb_search_group(run->workers)) {
            jb_search_tell(search, pick->number, pick->cost);
            timed++;
        } else {
            run->picks.items[kept++] = *pick;
        }
    }
    run->picks.count = kept;
    run->now = timed ? run->now + POINT_TIME * (double)timed : soonest;
}

static bool play(jb_arena *arena, jb_search *search, const jb_map *recording, machine *run,
                 double *best, jb_error *error)
{
    for (*best = INFINITY;;) {
        while (run->picks.count > 0 && !jb_search_is_due(search, run->workers, count_backlog(run)))
            use_gpu(run, search);
        jb_arena scratch = {0};
        jb_pick pick;
        double cost;
        bool ok = jb_search_next(search, &scratch, &pick, error) &&
                  look_up_cost(&scratch, recording, &pick, &cost, error);
        jb_arena_free(&scratch);
        if (!ok || pick.choices.count == 0)
            return ok;
        *best = fmin(*best, cost);
        start_build(arena, run, cost);
    }
}

static bool replay(jb_arena *arena, char **arguments, jb_error *error)
{
    jb_spec *spec;
    jb_results results;
    if (!jb_spec_load(arena, arguments[1], NULL, &spec, error) ||
        !jb_results_load(arena, arguments[2], &results, error))
        return false;
    jb_map recording = jb_index_make(arena, results.points);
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
    double idle = 0, span = 0;
    for (; ok && options.seed < strtol(arguments[6], NULL, 10); options.seed++) {
        jb_search *search;
        double best;
        size_t workers = strtoul(arguments[5], NULL, 10);
        machine run = {.random = {(uint64_t)options.seed},
                       .workers = workers,
                       .free_at = JB_NEW_ARRAY(arena, double, workers)};
        ok = jb_search_create(&options, &search, error) &&
             play(arena, search, &recording, &run, &best, error);
        jb_search_destroy(search);
        if (ok)
            printf("%.6f\n", best / lowest);
        idle += run.idle;
        span += run.span;
    }
    if (ok)
        fprintf(stderr, "workers busy %.1f%%\n", 100 * (1 - idle / span));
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
