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
    if (!heat->stopwatch->sample(heat->stopwatch, order, times, error))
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
    waiting->order[waiting->count++] = contender;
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

jb_comparison jb_heat_compare(const jb_contender *a, const jb_contender *b, size_t batch,
                              double alpha)
{
    const jb_reals *first = &a->member->times, *second = &b->member->times;
    size_t count = first->count < second->count ? first->count : second->count;
    jb_ratio ratio = jb_ratio_scale(jb_ratio_estimate(first->items, second->items, count,
                                                      jb_ratio_batches(count, batch), alpha),
                                    b->work / a->work);
    return (jb_comparison){b, ratio, jb_ratio_judge(ratio, a->measure.margin)};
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
