// Plays a recorded exhaustive sweep to the search, in the order that a run would: picks are
// built by simulated workers, and timed as their builds finish.
// Usage: replay SPEC RECORDING STRATEGY BUDGET WORKERS SEEDS [PACE LIMIT]
// With PACE, the GPU also takes that long over the best point, and longer over slower ones; the
// search then ends at LIMIT. Both are in median builds.
// For each seed it prints the best time found over the best that was recorded. At the end it
// says on stderr how busy the workers were.
#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "plan/naming.h"
#include "results/file.h"
#include "results/groups.h"
#include "search/search.h"

// Time is counted in median builds. Their lengths are log-normal, and the GPU takes a point in a
// fiftieth of one.
static const double BUILD_SPREAD = 0.35, POINT_TIME = 0.02;

typedef struct pick_under_way {
    size_t number;
    double built_at;
    double cost, cost_sum; // of its best point, and of all
    const jb_result *first;
} pick_under_way;

typedef struct machine {
    jb_random random;
    size_t workers, picked;
    double now, *free_at; // by worker
    double idle, span;    // of the workers together, up to their last builds
    double time_per_cost, limit, best;
    JB_LIST(pick_under_way) picks;
} machine;

static bool look_up(jb_arena *arena, const jb_map *recording, const jb_pick *pick,
                    pick_under_way *found, jb_error *error)
{
    *found = (pick_under_way){.cost = NAN};
    JB_EACH (choice, pick->choices) {
        const jb_result *point = jb_index_find(recording, jb_choice_id(arena, choice));
        if (!point)
            return JB_FAIL(error, JB_EXIT_USAGE, "the recording lacks a point of the spec");
        found->cost = fmin(found->cost, jb_result_cost(point));
        found->cost_sum += fmax(0, jb_result_cost(point));
        found->first = found->first ? found->first : point;
    }
    return true;
}

static double draw_build_time(jb_random *random)
{
    double radius = sqrt(-2 * log(1 - jb_random_unit(random)));
    return exp(BUILD_SPREAD * radius * cos(2 * M_PI * jb_random_unit(random)));
}

static void start_build(jb_arena *arena, machine *run, pick_under_way pick)
{
    double *free_at = run->free_at;
    for (size_t i = 1; i < run->workers; i++)
        free_at = run->free_at[i] < *free_at ? &run->free_at[i] : free_at;
    double wait = fmax(0, run->now - *free_at), length = draw_build_time(&run->random);
    run->idle += wait;
    run->span += wait + length;
    *free_at += wait + length;
    pick.number = run->picked++;
    pick.built_at = *free_at;
    JB_PUSH(arena, run->picks, pick);
}

static jb_search_backlog count_backlog(const machine *run)
{
    size_t built = 0;
    JB_EACH (pick, run->picks)
        built += pick->built_at <= run->now;
    return (jb_search_backlog){run->picks.count - built, built};
}

static void describe(jb_search *search, const pick_under_way *pick)
{
    const jb_build_record *build = pick->first->build;
    jb_resources resources = jb_resources_unknown;
    if (build)
        resources = (jb_resources){.registers = build->registers,
                                   .shared_bytes = build->shared_bytes,
                                   .spill_bytes = build->spill_bytes};
    jb_search_describe(search, pick->number, resources, pick->first->launch);
}

static void time_pick(machine *run, jb_search *search, size_t number)
{
    size_t kept = 0;
    JB_EACH (pick, run->picks) {
        if (pick->number != number) {
            run->picks.items[kept++] = *pick;
            continue;
        }
        run->now += POINT_TIME + run->time_per_cost * pick->cost_sum;
        run->best = run->now <= run->limit ? fmin(run->best, pick->cost) : run->best;
        jb_search_tell(search, number, pick->cost);
    }
    run->picks.count = kept;
}

// Times a group of the built picks, or else waits for one.
static void use_gpu(machine *run, jb_search *search, bool adaptive)
{
    jb_arena scratch = {0};
    JB_LIST(size_t) built = {0};
    double soonest = INFINITY;
    JB_EACH (pick, run->picks) {
        soonest = fmin(soonest, pick->built_at);
        if (pick->built_at <= run->now) {
            describe(search, pick);
            JB_PUSH(&scratch, built, pick->number);
        }
    }
    size_t group = jb_search_group(run->workers);
    if (adaptive && built.count > group)
        jb_search_order(search, built.items, built.count);
    for (size_t i = 0; i < built.count && i < group; i++)
        time_pick(run, search, built.items[i]);
    run->now = fmax(run->now, soonest);
    jb_arena_free(&scratch);
}

static bool play(jb_arena *arena, jb_search *search, bool adaptive, const jb_map *recording,
                 machine *run, jb_error *error)
{
    for (bool has_more = true; (has_more || run->picks.count > 0) && run->now < run->limit;) {
        if (run->picks.count > 0 &&
            !(has_more && jb_search_is_due(search, run->workers, count_backlog(run)))) {
            use_gpu(run, search, adaptive);
            continue;
        }
        jb_arena scratch = {0};
        jb_pick pick;
        pick_under_way found;
        bool ok = jb_search_next(search, &scratch, &pick, error) &&
                  look_up(&scratch, recording, &pick, &found, error);
        jb_arena_free(&scratch);
        if (!ok)
            return false;
        has_more = pick.choices.count > 0;
        if (has_more)
            start_build(arena, run, found);
    }
    return true;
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
    // As on the GPU of the recordings in this folder.
    jb_device_facts device = {
        .facts = {
            [JB_FACT_SM_COUNT] = jb_value_int(132), [JB_FACT_MAX_SHARED] = jb_value_int(232448)}};
    bool adaptive = !jb_string_equal(arguments[3], "random");
    jb_search_options options = {.spec = spec,
                                 .device = &device,
                                 .sizes = sizes.items,
                                 .budget = strtol(arguments[4], NULL, 10),
                                 .strategy = adaptive ? JB_STRATEGY_ADAPTIVE : JB_STRATEGY_RANDOM,
                                 .most_counted = JB_MOST_COUNTED};
    bool ok = true;
    double idle = 0, span = 0;
    for (; ok && options.seed < strtol(arguments[6], NULL, 10); options.seed++) {
        jb_search *search;
        size_t workers = strtoul(arguments[5], NULL, 10);
        machine run = {.random = {(uint64_t)options.seed},
                       .workers = workers,
                       .free_at = JB_NEW_ARRAY(arena, double, workers),
                       .time_per_cost = arguments[7] ? strtod(arguments[7], NULL) / lowest : 0,
                       .limit = arguments[7] ? strtod(arguments[8], NULL) : INFINITY,
                       .best = INFINITY};
        ok = jb_search_create(&options, &search, error) &&
             play(arena, search, adaptive, &recording, &run, error);
        jb_search_destroy(search);
        if (ok)
            printf("%.6f\n", run.best / lowest);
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
    bool ok =
        count == 7 || count == 9
            ? replay(&arena, arguments, &error)
            : JB_FAIL(&error, JB_EXIT_USAGE,
                      "usage: replay SPEC RECORDING STRATEGY BUDGET WORKERS SEEDS [PACE LIMIT]");
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    jb_arena_free(&arena);
    return ok ? 0 : (int)error.code;
}
