#include "gpu/timing.h"

#include <math.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "gpu/cupti.h"
#include "gpu/nvml.h"

enum { MOST_BEHIND_GATE = 512 };
static const uint64_t GATE_LIMIT_NS = 200000000;

// A GPU that has idled this long may have lowered its clocks.
static const double IDLE_SECONDS = 0.5;
static const double SECONDS_BETWEEN_READINGS = 0.1;

typedef struct jb_timing {
    CUdeviceptr flush_zeros;
    size_t flush_bytes;
    _Atomic unsigned *gate; // host memory that the gate kernel polls
    CUdeviceptr gate_on_device;
    unsigned ticket;
    size_t kernels_at_gate;
    JB_LIST(CUevent) events;
    bool cupti_tried;
    const char *cupti_fault; // NULL if it works
    double last_busy, last_reading;
} jb_timing;

bool jb_timing_start(jb_session *session)
{
    jb_timing *timing = session->timing = JB_NEW(&session->lasting, jb_timing);
    void *gate;
    timing->flush_bytes = 2 * (size_t)session->gpu.l2_bytes;
    timing->last_busy = timing->last_reading = -INFINITY;
    if (!JB_CUDA(session, MemAlloc, &timing->flush_zeros, timing->flush_bytes) ||
        !jb_session_set(session, timing->flush_zeros, 0, timing->flush_bytes) ||
        !JB_CUDA(session, MemHostAlloc, &gate, sizeof *timing->gate, CU_MEMHOSTALLOC_DEVICEMAP))
        return false;
    timing->gate = gate;
    *timing->gate = 0;
    return JB_CUDA(session, MemHostGetDevicePointer, &timing->gate_on_device, gate, 0);
}

static bool close_gate(jb_session *session)
{
    jb_timing *timing = session->timing;
    timing->ticket++;
    timing->kernels_at_gate = session->queued.kernels;
    return jb_session_launch(
        session, session->streams[0], session->support.gate, 1,
        (void *[]){&timing->gate_on_device, &timing->ticket, (void *)&GATE_LIMIT_NS});
}

static void open_gate(jb_session *session)
{
    *session->timing->gate = session->timing->ticket;
}

void jb_timing_relieve_gate(jb_session *session)
{
    if (session->queued.kernels - session->timing->kernels_at_gate >= MOST_BEHIND_GATE)
        open_gate(session);
}

static bool spin(jb_session *session, uint64_t nanoseconds, double *ghz)
{
    jb_tally tally;
    size_t a_block_each = (size_t)session->gpu.sm_count * JB_SUPPORT_BLOCK - 1;
    if (!jb_session_query(session, session->support.spin, a_block_each,
                          (void *[]){&nanoseconds, &session->scratch}, &tally, sizeof tally))
        return false;
    *ghz = tally.real_sum;
    return true;
}

// The clock has settled once it holds still at its rated speed, or for a good while at any other.
static bool settle_clocks(jb_session *session)
{
    const double steady = 0.005, near_rated = 0.97, patience = 0.1, most_seconds = 1;
    double start = jb_clock_seconds(), steady_since = start, level = -1, ghz;
    for (double now = start; now - start < most_seconds && now - steady_since < patience;
         now = jb_clock_seconds()) {
        if (!spin(session, 1000000, &ghz))
            return false;
        if (fabs(ghz - level) > steady * ghz) {
            level = ghz;
            steady_since = now;
        } else if (ghz * 1e6 >= near_rated * session->gpu.sm_clock_khz) {
            break;
        }
    }
    return true;
}

// CUPTI can load and then refuse, or give records with no times.
static bool try_cupti(jb_session *session)
{
    jb_timing *timing = session->timing;
    jb_error error;
    jb_cupti_records kernels, copies;
    const char *description;
    double ghz;
    timing->cupti_tried = true;
    bool traced = jb_cupti_load(&session->request, session->cupti_path, &description, &error) &&
                  jb_cupti_trace(true, false, &error);
    if (traced && !spin(session, 20000, &ghz))
        return false;
    if (!traced || !jb_cupti_collect(&session->request, &kernels, &copies, &error))
        timing->cupti_fault = jb_string_copy(&session->lasting, error.message);
    else if (kernels.count != 1 || kernels.items[0].start == 0 ||
             kernels.items[0].end <= kernels.items[0].start)
        timing->cupti_fault = "CUPTI gave no valid record for a trial launch; it may not suit this "
                              "driver, or a profiler may hold it";
    jb_trace("CUPTI tried");
    return true;
}

bool jb_timing_choose(jb_session *session, jb_timer wanted, jb_timer *chosen)
{
    jb_timing *timing = session->timing;
    if (wanted != JB_TIMER_EVENTS && !timing->cupti_tried && !try_cupti(session))
        return false;
    *chosen = wanted == JB_TIMER_EVENTS || timing->cupti_fault ? JB_TIMER_EVENTS : JB_TIMER_CUPTI;
    if (wanted == JB_TIMER_CUPTI && timing->cupti_fault)
        return jb_session_fail_fatally(
            session, jb_string_printf(&session->request,
                                      "%s\n  hint: 'measure: {timer: events}' works without CUPTI",
                                      timing->cupti_fault));
    if (wanted == JB_TIMER_AUTO && timing->cupti_fault)
        JB_PUSH(&session->request, session->reply.warnings,
                jb_string_printf(&session->request, "timing with events, because %s",
                                 timing->cupti_fault));
    return true;
}

static bool set_cache(jb_session *session, jb_stage *stage)
{
    jb_timing *timing = session->timing;
    long long vectors = (long long)timing->flush_bytes / 16;
    // Rivals take turns, so what the L2 holds from the sample before is another point's.
    if (stage->job->measure.cache == JB_CACHE_WARM)
        return jb_stage_prepare(session, stage, JB_NO_POISON) && jb_stage_enqueue(session, stage) &&
               jb_stage_prepare(session, stage, JB_NO_POISON);
    if (!jb_stage_prepare(session, stage, JB_NO_POISON))
        return false;
    if (stage->job->measure.cache == JB_CACHE_DIRTY)
        return jb_session_set(session, timing->flush_zeros, 0, timing->flush_bytes);
    return jb_session_launch(session, session->streams[0], session->support.flush, (size_t)vectors,
                             (void *[]){&timing->flush_zeros, &vectors});
}

// One kernel's own record needs no gate, and a pageable copy would block the host behind it.
static bool needs_gate(const jb_stage *stage, jb_timer timer)
{
    const jb_measure *measure = &stage->job->measure;
    bool one_launch =
        stage->steps.count == 1 && measure->streams == 1 && measure->copies == JB_COPIES_NONE;
    return measure->copies != JB_COPIES_PAGEABLE && (timer == JB_TIMER_EVENTS || !one_launch);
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
        (needs_gate(stage, events ? JB_TIMER_EVENTS : JB_TIMER_CUPTI) && !close_gate(session)))
        return false;
    range->first = session->queued;
    bool ok = (!events || JB_CUDA(session, EventRecord, events[0], stream)) &&
              jb_stage_enqueue(session, stage) &&
              (!events || JB_CUDA(session, EventRecord, events[1], stream));
    range->end = session->queued;
    open_gate(session);
    return ok;
}

// Called straight after a batch, when the clocks are still those under load.
static void take_reading(jb_session *session)
{
    jb_timing *timing = session->timing;
    if (jb_clock_seconds() - timing->last_reading < SECONDS_BETWEEN_READINGS)
        return;
    session->reply.reading = jb_nvml_read();
    timing->last_reading = jb_clock_seconds();
}

// `events` has two for each sample, or is NULL.
static bool run_batch(jb_session *session, jb_stages order, const CUevent *events,
                      record_range *ranges)
{
    double start = jb_clock_seconds();
    session->queued = (jb_queued){0};
    for (size_t i = 0; i < order.count; i++)
        if (!enqueue_sample(session, order.items[i], events ? events + 2 * i : NULL, &ranges[i]))
            return false;
    if (!jb_session_wait(session))
        return false;
    session->reply.sampling_seconds += jb_clock_seconds() - start;
    take_reading(session);
    return true;
}

// No timer resolves less, and a ratio needs a positive time.
static void add_time(jb_session *session, double microseconds)
{
    JB_PUSH(&session->request, session->reply.times, fmax(microseconds, 1e-3));
}

static bool sample_with_events(jb_session *session, jb_stages order)
{
    jb_timing *timing = session->timing;
    while (timing->events.count < 2 * order.count) {
        JB_PUSH(&session->lasting, timing->events, NULL);
        if (!JB_CUDA(session, EventCreate, JB_LAST(timing->events), CU_EVENT_DEFAULT))
            return false;
    }
    if (!run_batch(session, order, timing->events.items,
                   JB_NEW_ARRAY(&session->request, record_range, order.count)))
        return false;
    for (size_t i = 0; i < order.count; i++) {
        float milliseconds;
        if (!JB_CUDA(session, EventElapsedTime, &milliseconds, timing->events.items[2 * i],
                     timing->events.items[2 * i + 1]))
            return false;
        add_time(session, round(1e6 * milliseconds) / 1e3);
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
static bool sample_with_cupti(jb_session *session, jb_stages order)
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
        add_time(session, (double)(span.end - span.start) / 1e3);
    }
    return true;
}

static bool sample_on_host(jb_session *session, jb_stages order)
{
    JB_EACH (stage, order) {
        if (!set_cache(session, *stage) || !jb_session_wait(session))
            return false;
        double start = jb_clock_seconds();
        if (!jb_stage_enqueue(session, *stage) || !jb_session_wait(session))
            return false;
        add_time(session, round(1e9 * (jb_clock_seconds() - start)) / 1e3);
    }
    take_reading(session);
    return true;
}

// A first launch loads code and may resize the stacks, which must not happen behind the gate.
static bool make_ready(jb_session *session, jb_stages order)
{
    session->store.turn++;
    JB_EACH (stage, order) {
        if ((*stage)->turn == session->store.turn)
            continue;
        (*stage)->turn = session->store.turn;
        if (!jb_stage_place(session, *stage) ||
            (!(*stage)->executed && !jb_stage_execute(session, *stage, JB_NO_POISON)))
            return false;
    }
    return true;
}

static bool sample_ready(jb_session *session, jb_timer timer, jb_stages order)
{
    jb_timing *timing = session->timing;
    bool on_host = order.items[0]->job->measure.span == JB_SPAN_WALL,
         traced = timer == JB_TIMER_CUPTI && !on_host, copies = false;
    double timeout = 0, expected = 0;
    JB_EACH (stage, order) {
        copies |= (*stage)->job->measure.copies != JB_COPIES_NONE;
        timeout = fmax(timeout, (*stage)->job->measure.timeout);
        expected += (*stage)->seconds + 1e-3;
    }
    jb_error error;
    if ((traced || !timing->cupti_fault) && !jb_cupti_trace(traced, traced && copies, &error))
        return jb_session_fail_fatally(session, error.message);
    if ((jb_clock_seconds() - timing->last_busy > IDLE_SECONDS && !settle_clocks(session)) ||
        !jb_session_wait(session))
        return false;
    jb_session_announce(session, "timing the kernel", timeout + 4 * expected);
    if (!(on_host  ? sample_on_host(session, order)
          : traced ? sample_with_cupti(session, order)
                   : sample_with_events(session, order)))
        return false;
    timing->last_busy = jb_clock_seconds();
    jb_session_announce(session, "checking the buffers", 0);
    JB_EACH (stage, order)
        if (!jb_stage_audit(session, *stage, true))
            return false;
    return true;
}

bool jb_timing_sample(jb_session *session, jb_timer timer, jb_stages order)
{
    // A worker that replaces another has not made the trial yet.
    if (timer == JB_TIMER_CUPTI && !jb_timing_choose(session, timer, &timer))
        return false;
    if (make_ready(session, order))
        return sample_ready(session, timer, order);
    if (session->reply.status != JB_STATUS_SKIPPED || session->reply.spoiled || order.count == 1)
        return false;
    // Their buffers don't fit together, so they take turns in memory too.
    session->reply.status = JB_STATUS_OK;
    size_t half = order.count / 2;
    return jb_timing_sample(session, timer, (jb_stages){order.items, half, 0}) &&
           jb_timing_sample(session, timer, (jb_stages){order.items + half, order.count - half, 0});
}
