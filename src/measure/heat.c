#include "measure/heat.h"

#include <math.h>

// One request is short enough for Ctrl-C, progress and a timeout to stay prompt.
enum { MOST_SAMPLES_A_REQUEST = 2048 };
static const double MOST_SECONDS_A_REQUEST = 0.25;

void jb_heat_add(jb_heat *heat, jb_contender *contender)
{
    if (contender->member)
        return;
    contender->member = JB_NEW(&heat->arena, jb_member_state);
    JB_PUSH(&heat->arena, heat->members, contender);
}

void jb_heat_end(jb_heat *heat)
{
    JB_EACH (member, heat->members)
        (*member)->member = NULL;
    jb_arena_free(&heat->arena);
}

double jb_contender_sample_seconds(const jb_contender *contender)
{
    const double flush_us = 80, settling_seconds = 1.2;
    const jb_measure *measure = &contender->measure;
    double executions = 1 + jb_measure_rehearsals(measure, 1e-6 * contender->estimate_us);
    return 1e-6 * (executions * contender->estimate_us + flush_us + contender->checking_us) +
           (measure->load == JB_LOAD_SUSTAINED ? settling_seconds : 0);
}

// Samples that are waiting to be taken in one request.
typedef struct queue {
    jb_heat *heat;
    bool recorded;
    jb_contender *order[MOST_SAMPLES_A_REQUEST];
    size_t placements[MOST_SAMPLES_A_REQUEST];
    size_t count;
    double seconds;
} queue;

static bool flush(queue *waiting, jb_error *error)
{
    jb_heat *heat = waiting->heat;
    jb_contenders order = {waiting->order, waiting->count, 0};
    double times[MOST_SAMPLES_A_REQUEST];
    waiting->count = 0;
    waiting->seconds = 0;
    if (order.count == 0 || heat->spoiled)
        return true;
    if (!heat->stopwatch->sample(heat->stopwatch, order, waiting->placements, times, error))
        return false;
    JB_EACH (contender, order)
        heat->spoiled |= (*contender)->failed;
    for (size_t i = 0; i < order.count && !heat->spoiled; i++) {
        if (waiting->recorded)
            JB_PUSH(&heat->arena, order.items[i]->member->times, times[i]);
        else
            order.items[i]->estimate_us = times[i];
    }
    return true;
}

static bool enqueue(queue *waiting, jb_contender *contender, jb_error *error)
{
    jb_heat *heat = waiting->heat;
    bool varies = heat->varies_placement && contender->has_large_code;
    waiting->placements[waiting->count] = varies ? heat->rounds % JB_PLACEMENTS : 0;
    waiting->order[waiting->count++] = contender;
    heat->estimated_seconds += waiting->recorded ? jb_contender_sample_seconds(contender) : 0;
    waiting->seconds += jb_contender_sample_seconds(contender);
    return (waiting->count < MOST_SAMPLES_A_REQUEST && waiting->seconds < MOST_SECONDS_A_REQUEST) ||
           flush(waiting, error);
}

bool jb_heat_warm_up(jb_heat *heat, jb_error *error)
{
    queue waiting = {.heat = heat};
    JB_EACH (member, heat->members) {
        // A sustained sample is its own warm-up.
        const jb_measure *measure = &(*member)->measure;
        int executions = measure->warmup < 0 ? measure->load == JB_LOAD_BURST : measure->warmup;
        if (measure->warmup < 0 && heat->is_rough && (*member)->has_run_again)
            continue;
        for (int i = 0; i < executions && !(*member)->warm; i++)
            if (!enqueue(&waiting, *member, error))
                return false;
    }
    if (!flush(&waiting, error))
        return false;
    JB_EACH (member, heat->members)
        (*member)->warm |= !heat->spoiled;
    return true;
}

bool jb_heat_run(jb_heat *heat, size_t rounds, jb_error *error)
{
    queue waiting = {.heat = heat, .recorded = true};
    size_t *running = JB_NEW_ARRAY(&heat->arena, size_t, heat->members.count), count = 0;
    for (size_t i = 0; i < heat->members.count; i++)
        if (!heat->members.items[i]->member->resting)
            running[count++] = i;
    for (; heat->rounds < rounds && !heat->spoiled; heat->rounds++) {
        jb_random_shuffle(heat->random, running, count);
        for (size_t i = 0; i < count; i++) {
            jb_contender *contender = heat->members.items[running[i]];
            size_t fixed = (size_t)contender->measure.samples;
            if ((!fixed || heat->rounds < fixed) && !enqueue(&waiting, contender, error))
                return false;
        }
    }
    return flush(&waiting, error);
}

void jb_heat_estimate(const jb_heat *heat)
{
    JB_EACH (each, heat->members) {
        const jb_reals *times = &(*each)->member->times;
        (*each)->estimate_us = jb_ratio_estimate(times->items, NULL, times->count, 1, 0).ratio;
    }
}

// From the means of each placement's rounds, which differ by more than their noise if it matters.
static jb_ratio compare_placements(const jb_reals *a, const jb_reals *b, size_t count, double alpha)
{
    size_t placements = count < JB_PLACEMENTS ? count : JB_PLACEMENTS;
    double ratios[JB_PLACEMENTS];
    for (size_t placement = 0; placement < placements; placement++) {
        double sum = 0, rounds = 0;
        for (size_t i = placement; i < count; i += JB_PLACEMENTS, rounds++)
            sum += log(a->items[i] / b->items[i]);
        ratios[placement] = exp(sum / rounds);
    }
    return jb_ratio_estimate(ratios, NULL, placements, placements, alpha);
}

jb_comparison jb_heat_compare(const jb_heat *heat, const jb_contender *a, const jb_contender *b,
                              size_t batch, double alpha)
{
    const double far_wider = 3;
    const jb_reals *first = &a->member->times, *second = &b->member->times;
    size_t count = first->count < second->count ? first->count : second->count;
    jb_ratio ratio = jb_ratio_estimate(first->items, second->items, count,
                                       jb_ratio_batches(count, batch), alpha);
    bool is_stuck = false;
    if (heat->varies_placement && (a->has_large_code || b->has_large_code)) {
        jb_ratio placed = compare_placements(first, second, count, alpha);
        is_stuck = count >= JB_PLACEMENTS &&
                   log(placed.high / placed.low) > far_wider * log(ratio.high / ratio.low);
        ratio = (jb_ratio){ratio.ratio, fmin(ratio.low, placed.low), fmax(ratio.high, placed.high)};
    }
    ratio = jb_ratio_scale(ratio, b->work / a->work);
    return (jb_comparison){b, ratio, jb_ratio_judge(ratio, a->measure.margin), is_stuck};
}

jb_contender *jb_heat_leader(const jb_heat *heat)
{
    jb_contender *leader = NULL;
    double lowest = INFINITY;
    JB_EACH (each, heat->members) {
        const jb_member_state *member = (*each)->member;
        if (!member->contending)
            continue;
        double cost =
            jb_ratio_estimate(member->times.items, NULL, member->times.count, 1, 0).ratio /
            (*each)->work;
        if (!leader || cost < lowest) {
            leader = *each;
            lowest = cost;
        }
    }
    return leader;
}
