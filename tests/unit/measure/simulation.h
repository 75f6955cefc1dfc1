// The real contest, on a stopwatch that draws its times from a seeded model of a noisy GPU.
#pragma once

#include <math.h>

#include "measure/contest.h"
#include "unit.h"

// Each part is added to the logarithm of the time, so true ratios are exactly those scripted.
typedef struct noise {
    const char *name;
    double white;         // standard deviation of independent noise
    double tail;          // mean of a one-sided, exponential delay
    double spike_share;   // of samples that take half as long again
    double drift;         // change of the whole GPU's speed in a millisecond
    double shared, own;   // standard deviations of AR(1) noise: the GPU's, and each contender's
    double correlation;   // of both, from one sample to the next
    double after_another; // the cost of following a different contender
    double tick_us;       // the timer's resolution
} noise;

enum { MOST_SIMULATED = 64 };

typedef struct simulated {
    jb_contender contender;
    struct simulation *world;
    double true_us, wander;
    size_t taken, fails_at;       // it fails at that sample, from 1; 0 for never
    double placed[JB_PLACEMENTS]; // the log of what each copy of its code does to its time
} simulated;

typedef struct simulation {
    jb_stopwatch stopwatch;
    noise noise;
    jb_random random;
    double seconds, wander;
    const simulated *previous;
    jb_arena arena;
    jb_contest contest;
    simulated entrants[MOST_SIMULATED]; // the first that has not failed is everyone's baseline
    size_t count;
} simulation;

static inline double draw_normal(jb_random *random)
{
    double radius = sqrt(-2 * log(1 - jb_random_unit(random)));
    return radius * cos(2 * M_PI * jb_random_unit(random));
}

static inline double wander_on(simulation *world, double *level, double deviation)
{
    double kept = world->noise.correlation;
    if (deviation > 0)
        *level = kept * *level + sqrt(1 - kept * kept) * draw_normal(&world->random);
    return deviation * *level;
}

static inline double draw_time(simulation *world, simulated *entrant)
{
    const noise *model = &world->noise;
    double error = model->drift * 1e3 * asin(sin(world->seconds * 20)) / 20 +
                   wander_on(world, &world->wander, model->shared) +
                   wander_on(world, &entrant->wander, model->own) +
                   (world->previous != entrant ? model->after_another : 0);
    if (model->white > 0)
        error += model->white * draw_normal(&world->random);
    if (model->tail > 0)
        error -= model->tail * log(1 - jb_random_unit(&world->random));
    if (jb_random_unit(&world->random) < model->spike_share)
        error += log(1.5);
    double time = entrant->true_us * exp(error), tick = model->tick_us;
    world->previous = entrant;
    world->seconds += 1e-6 * (time + 40);
    return tick > 0 ? tick * floor(time / tick + jb_random_unit(&world->random)) : time;
}

static inline bool simulate_samples(jb_stopwatch *self, jb_contenders order,
                                    const size_t *placements, double *times, jb_error *error)
{
    (void)error;
    for (size_t i = 0; i < order.count; i++) {
        simulated *entrant = (simulated *)order.items[i];
        times[i] = draw_time((simulation *)self, entrant) * exp(entrant->placed[placements[i]]);
        entrant->contender.failed |= ++entrant->taken == entrant->fails_at;
    }
    return true;
}

static inline double simulated_seconds(jb_stopwatch *self)
{
    return ((simulation *)self)->seconds;
}

static inline jb_contender *simulated_baseline(const jb_contender *contender)
{
    simulated *first = ((const simulated *)contender)->world->entrants;
    while (first->contender.failed)
        first++;
    return &first->contender == contender ? NULL : &first->contender;
}

static inline void simulation_start(simulation *world, const noise *model, uint64_t seed)
{
    *world =
        (simulation){{.sample = simulate_samples, .seconds = simulated_seconds}, *model, {seed}};
    world->contest = (jb_contest){.arena = &world->arena,
                                  .stopwatch = &world->stopwatch,
                                  .random = {jb_random_next(&world->random)},
                                  .baseline_of = simulated_baseline};
    world->wander = draw_normal(&world->random);
}

static inline jb_contender *simulation_enter(simulation *world, double true_us)
{
    simulated *entrant = &world->entrants[world->count++];
    *entrant = (simulated){{.measure = jb_measure_defaults, .work = 1, .estimate_us = true_us},
                           world,
                           true_us,
                           draw_normal(&world->random)};
    jb_contest_enter(&world->contest, &entrant->contender);
    return &entrant->contender;
}

// Screens in groups of that size, unless it is 0, and then races.
static inline void simulation_run(simulation *world, size_t group)
{
    jb_error error;
    jb_contenders entered = world->contest.entered, raced;
    for (size_t first = 0; group > 0 && first < entered.count; first += group) {
        jb_contenders next = {entered.items + first,
                              entered.count - first < group ? entered.count - first : group, 0};
        assert_true(jb_contest_screen(&world->contest, next, &error));
    }
    assert_true(jb_contest_race(&world->contest, &raced, &error));
}

static inline void simulation_end(simulation *world)
{
    jb_arena_free(&world->arena);
}
