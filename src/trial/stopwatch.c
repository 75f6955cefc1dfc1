#include "trial/stopwatch.h"

#include <string.h>

#include "base/clock.h"
#include "trial/record.h"

enum { MOST_UNEXPLAINED = 2 };

static void note_samples(jb_gpu_stopwatch *watch, jb_contenders order, jb_gpu_reply *reply)
{
    for (size_t i = 0; i < order.count; i++) {
        jb_entry *entry = jb_entry_of(order.items[i]);
        const jb_measure *measure = &entry->job->measure;
        entry->method = reply->method;
        jb_record_call(&watch->station->arena, entry, reply);
        entry->subtracted_us = reply->subtracted.items[i];
        entry->cold_checks += measure->cache != JB_CACHE_WARM;
        if (entry->result->verify)
            entry->result->verify->launches++;
        // A sustained load is meant to reach the cap.
        if (measure->load == JB_LOAD_SUSTAINED && reply->reading.throttle == JB_THROTTLE_POWER)
            reply->reading.throttle = JB_THROTTLE_NONE;
    }
    jb_logbook_note_reading(watch->station->logbook, &reply->reading, watch->station->description);
}

// The worker takes a module with another key for other code, and so loads it again.
static const jb_job *placed_job(jb_gpu_stopwatch *watch, jb_entry *entry, size_t placement)
{
    // Each copy of a library would set itself up again, with memory of its own.
    if (placement == 0 || jb_job_calls_host(entry->job))
        return entry->job;
    if (!entry->placed)
        entry->placed = JB_NEW_ARRAY(watch->arena, jb_job *, JB_PLACEMENTS);
    if (!entry->placed[placement]) {
        jb_job *job = entry->placed[placement] = jb_job_copy(watch->arena, entry->job);
        jb_hash_add_int(&job->key, (int64_t)placement);
        jb_hash_add_int(&job->modules.items->key, (int64_t)placement);
        JB_EACH (buffer, job->buffers)
            buffer->dump_path = NULL;
    }
    return entry->placed[placement];
}

// Samples that are asked for together.
typedef struct request {
    jb_contenders order;
    jb_jobs jobs;
} request;

// With `only`, it takes just that contender's samples.
static bool ask(jb_gpu_stopwatch *watch, jb_arena *arena, request wanted, const jb_contender *only,
                jb_gpu_reply *reply, jb_error *error)
{
    jb_jobs jobs = {0};
    for (size_t i = 0; i < wanted.jobs.count; i++)
        if (!only || wanted.order.items[i] == only)
            JB_PUSH(arena, jobs, wanted.jobs.items[i]);
    return jb_gpu_ask(watch->station->gpu, arena,
                      (jb_gpu_request){.verb = JB_GPU_SAMPLE, .timer = watch->timer}, jobs, reply,
                      error);
}

const char *jb_message_remark(jb_arena *arena, const char *message, const char *remark)
{
    int first_line = (int)strcspn(message, "\n");
    return jb_string_printf(arena, "%.*s (%s)%s", first_line, message, remark,
                            message + first_line);
}

static void blame(jb_gpu_stopwatch *watch, jb_contender *contender, const jb_gpu_reply *reply,
                  const char *remark)
{
    contender->failed = true;
    jb_entry_of(contender)->fault = reply->status;
    jb_entry_of(contender)->message = jb_message_remark(watch->arena, reply->message, remark);
}

// A race need not show twice, so a fault that names its job is not put to the test.
static jb_contenders list_suspects(jb_arena *arena, request wanted, const jb_gpu_reply *fault)
{
    bool is_named = !jb_hash_equal(fault->culprit, (jb_hash){0});
    jb_contenders suspects = {0};
    jb_map seen = {0};
    for (size_t i = 0; i < wanted.jobs.count; i++) {
        jb_contender **contender = &wanted.order.items[i];
        jb_hash key = jb_hash_of(contender, sizeof(jb_contender *));
        if (jb_map_get(&seen, key) ||
            (is_named && !jb_hash_equal(fault->culprit, wanted.jobs.items[i]->key)))
            continue;
        JB_PUSH(arena, suspects, *contender);
        jb_map_put(arena, &seen, key, *contender);
    }
    return suspects;
}

static bool find_culprits(jb_gpu_stopwatch *watch, jb_arena *arena, request wanted,
                          const jb_gpu_reply *fault, bool *found, jb_error *error)
{
    jb_contenders suspects = list_suspects(arena, wanted, fault);
    JB_EACH (suspect, suspects) {
        jb_gpu_reply reply = *fault;
        if (suspects.count > 1 && !ask(watch, arena, wanted, *suspect, &reply, error))
            return false;
        if (reply.status != JB_STATUS_OK)
            blame(watch, *suspect, &reply,
                  "while it was timed, after a first execution that passed");
        *found |= reply.status != JB_STATUS_OK;
    }
    // A fault that keeps coming back spoils every time in its batch, whoever causes it.
    if (!*found && ++watch->unexplained > MOST_UNEXPLAINED) {
        suspects = list_suspects(arena, wanted, &(jb_gpu_reply){0});
        JB_EACH (suspect, suspects)
            blame(watch, *suspect, fault,
                  "in a batch with other points, none of which did so alone; try each with --only");
        *found = true;
    }
    return true;
}

static bool sample_in(jb_gpu_stopwatch *watch, jb_arena *arena, request wanted, double *times,
                      jb_error *error)
{
    jb_contenders order = wanted.order;
    for (bool found = false; !found;) {
        jb_gpu_reply reply;
        if (!ask(watch, arena, wanted, NULL, &reply, error))
            return false;
        if (reply.status == JB_STATUS_OK && reply.times.count == order.count) {
            memcpy(times, reply.times.items, order.count * sizeof *times);
            note_samples(watch, order, &reply);
            break;
        }
        if (!find_culprits(watch, arena, wanted, &reply, &found, error))
            return false;
        if (!found)
            jb_logbook_warn(
                watch->station->logbook,
                jb_string_printf(arena,
                                 "a batch of samples was taken again after a fault that "
                                 "no point repeated alone: %s",
                                 reply.message));
    }
    watch->unexplained = 0;
    return true;
}

static bool sample(jb_stopwatch *stopwatch, jb_contenders order, const size_t *placements,
                   double *times, jb_error *error)
{
    jb_gpu_stopwatch *watch = (jb_gpu_stopwatch *)stopwatch;
    jb_arena scratch = {0};
    request wanted = {order};
    for (size_t i = 0; i < order.count; i++)
        JB_PUSH(&scratch, wanted.jobs,
                placed_job(watch, jb_entry_of(order.items[i]), placements[i]));
    bool ok = sample_in(watch, &scratch, wanted, times, error);
    jb_arena_free(&scratch);
    return ok;
}

static double seconds(jb_stopwatch *stopwatch)
{
    (void)stopwatch;
    return jb_clock_seconds();
}

bool jb_gpu_stopwatch_start(jb_gpu_stopwatch *watch, jb_station *station, jb_arena *arena,
                            const jb_measure *measure, jb_error *error)
{
    *watch = (jb_gpu_stopwatch){{sample, seconds}, station, arena, JB_TIMER_EVENTS, 0};
    if (measure->span == JB_SPAN_WALL) {
        jb_logbook_note_timer(station->logbook, "host");
        return true;
    }
    jb_gpu_reply reply;
    if (!jb_gpu_ask(station->gpu, arena,
                    (jb_gpu_request){.verb = JB_GPU_CHOOSE_TIMER, .timer = measure->timer},
                    (jb_jobs){0}, &reply, error))
        return false;
    if (reply.status != JB_STATUS_OK)
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "the timer's trial failed: %s\n  hint: try 'measure: {timer: events}'",
                       reply.message);
    watch->timer = reply.timer;
    jb_logbook_note_timer(station->logbook, jb_timer_names[reply.timer]);
    JB_EACH (warning, reply.warnings)
        jb_logbook_warn(station->logbook, *warning);
    if (reply.timer == JB_TIMER_EVENTS)
        jb_logbook_warn(
            station->logbook,
            "times taken with events include the events' own overhead, about 3 us each");
    return true;
}
