#include "worker/timers/batch.h"

#include <math.h>

#include "base/clock.h"
#include "worker/timers/cupti.h"
#include "worker/timers/gate.h"

typedef struct jb_batch_tools {
    CUdeviceptr zeros; // twice the L2
    size_t zero_bytes;
    JB_LIST(CUevent) events;
} jb_batch_tools;

bool jb_batch_start(jb_session *session)
{
    jb_batch_tools *tools = session->batch = JB_NEW(&session->lasting, jb_batch_tools);
    tools->zero_bytes = 2 * (size_t)session->gpu.l2_bytes;
    return JB_CUDA(session, MemAlloc, &tools->zeros, tools->zero_bytes) &&
           jb_session_set(session, tools->zeros, 0, tools->zero_bytes) && jb_gate_start(session);
}

static bool set_cache(jb_session *session, jb_stage *stage)
{
    jb_batch_tools *tools = session->batch;
    long long vectors = (long long)tools->zero_bytes / 16;
    // Rivals take turns, so what the L2 holds from the sample before is another point's.
    if (stage->job->measure.cache == JB_CACHE_WARM)
        return jb_stage_prepare(session, stage, JB_NO_POISON) && jb_stage_enqueue(session, stage) &&
               jb_stage_prepare(session, stage, JB_NO_POISON);
    if (!jb_stage_prepare(session, stage, JB_NO_POISON))
        return false;
    if (stage->job->measure.cache == JB_CACHE_DIRTY)
        return jb_session_set(session, tools->zeros, 0, tools->zero_bytes);
    return jb_session_launch(session, session->streams[0], session->support.flush, (size_t)vectors,
                             (void *[]){&tools->zeros, &vectors});
}

// One kernel's own record needs no gate, and a pageable copy would block the host behind it.
static bool needs_gate(const jb_stage *stage, bool with_events)
{
    return stage->job->measure.copies != JB_COPIES_PAGEABLE &&
           (with_events || !jb_stage_is_one_launch(stage));
}

// Where a sample's records are among all that a batch queues.
typedef struct record_range {
    jb_queued first, end;
} record_range;

static bool enqueue_sample(jb_session *session, jb_stage *stage, const CUevent *events,
                           record_range *range)
{
    CUstream stream = session->streams[0];
    if (!set_cache(session, stage) ||
        (needs_gate(stage, events != NULL) && !jb_gate_close(session)))
        return false;
    range->first = session->queued;
    bool ok = (!events || JB_CUDA(session, EventRecord, events[0], stream)) &&
              jb_stage_enqueue(session, stage) &&
              (!events || JB_CUDA(session, EventRecord, events[1], stream));
    range->end = session->queued;
    jb_gate_open(session);
    return ok;
}

// `events` has two for each sample, or is NULL.
static bool run_batch(jb_session *session, jb_stages order, const CUevent *events,
                      record_range *ranges)
{
    session->queued = (jb_queued){0};
    for (size_t i = 0; i < order.count; i++)
        if (!enqueue_sample(session, order.items[i], events ? events + 2 * i : NULL, &ranges[i]))
            return false;
    return jb_session_wait(session);
}

static bool sample_with_events(jb_session *session, jb_stages order, double *times)
{
    jb_batch_tools *tools = session->batch;
    while (tools->events.count < 2 * order.count) {
        JB_PUSH(&session->lasting, tools->events, NULL);
        if (!JB_CUDA(session, EventCreate, JB_LAST(tools->events), CU_EVENT_DEFAULT))
            return false;
    }
    if (!run_batch(session, order, tools->events.items,
                   JB_NEW_ARRAY(&session->request, record_range, order.count)))
        return false;
    for (size_t i = 0; i < order.count; i++) {
        float milliseconds;
        if (!JB_CUDA(session, EventElapsedTime, &milliseconds, tools->events.items[2 * i],
                     tools->events.items[2 * i + 1]))
            return false;
        times[i] = 1e3 * milliseconds;
    }
    return true;
}

static void widen(jb_cupti_record *span, jb_cupti_records records, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        span->start = records.items[i].start < span->start ? records.items[i].start : span->start;
        span->end = records.items[i].end > span->end ? records.items[i].end : span->end;
    }
}

static bool all_valid(jb_cupti_records records, size_t expected)
{
    JB_EACH (record, records)
        if (record->start == 0 || record->end < record->start)
            return false;
    return records.count == expected;
}

// Samples follow one another on the GPU, so records sorted by start fall to them by count.
static bool sample_with_cupti(jb_session *session, jb_stages order, double *times)
{
    jb_arena *arena = &session->request;
    record_range *ranges = JB_NEW_ARRAY(arena, record_range, order.count);
    jb_cupti_records kernels, copies;
    jb_error error;
    if (!jb_cupti_collect(arena, &kernels, &copies, &error)) // those of earlier work
        return jb_session_fail_fatally(session, error.message);
    if (!run_batch(session, order, NULL, ranges))
        return false;
    if (!jb_cupti_collect(arena, &kernels, &copies, &error))
        return jb_session_fail_fatally(session, error.message);
    if (!all_valid(kernels, session->queued.kernels) || !all_valid(copies, session->queued.copies))
        return JB_SESSION_FAIL(session, JB_STATUS_CRASHED,
                               "CUPTI's records (%zu kernels, %zu copies) do not match what was "
                               "run (%zu, %zu), or lack times; "
                               "try 'measure: {timer: events}'",
                               kernels.count, copies.count, session->queued.kernels,
                               session->queued.copies);
    for (size_t i = 0; i < order.count; i++) {
        jb_cupti_record span = {.start = UINT64_MAX};
        widen(&span, kernels, ranges[i].first.kernels, ranges[i].end.kernels);
        widen(&span, copies, ranges[i].first.copies, ranges[i].end.copies);
        times[i] = (double)(span.end - span.start) / 1e3;
    }
    return true;
}

static bool sample_on_host(jb_session *session, jb_stages order, double *times)
{
    for (size_t i = 0; i < order.count; i++) {
        if (!set_cache(session, order.items[i]) || !jb_session_wait(session))
            return false;
        double start = jb_clock_seconds();
        if (!jb_stage_enqueue(session, order.items[i]) || !jb_session_wait(session))
            return false;
        times[i] = 1e6 * (jb_clock_seconds() - start);
    }
    return true;
}

bool jb_batch_time(jb_session *session, jb_method method, jb_stages order, double *times)
{
    return method == JB_METHOD_HOST     ? sample_on_host(session, order, times)
           : method == JB_METHOD_EVENTS ? sample_with_events(session, order, times)
                                        : sample_with_cupti(session, order, times);
}
