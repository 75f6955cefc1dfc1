#include "worker/timers/timing.h"

#include <math.h>

#include "base/clock.h"
#include "stats/summary.h"
#include "worker/timers/clocks.h"
#include "worker/timers/cupti.h"
#include "worker/timers/timers.h"
#include "worker/verify/verify.h"

// CUPTI's usual records come from code that it adds to every block. That costs nothing to speak of
// while the blocks are resident together, and about 0.1 µs for each further wave of them.
static const double MOST_WAVES_TRACED = 2;

enum { CALIBRATION_SAMPLES = 41 };

static const struct {
    jb_timer_fn *read;
    int traced_kind; // of CUPTI's kernel records; 0 for none
} timers[JB_METHOD_COUNT] = {
    [JB_METHOD_TRACED] = {jb_time_by_records, JB_CUPTI_KIND_KERNEL},
    [JB_METHOD_SERIAL] = {jb_time_by_records, JB_CUPTI_KIND_SERIAL_KERNEL},
    [JB_METHOD_EVENTS] = {jb_time_by_events, 0},
    [JB_METHOD_HOST] = {jb_time_on_host, 0},
};

typedef struct jb_timing {
    bool cupti_tried;
    const char *cupti_fault;             // NULL if it works
    bool many_waves, compound;           // of any stage sampled in this problem
    double overhead_us[JB_METHOD_COUNT]; // over a traced time; NaN until measured
} jb_timing;

bool jb_timing_start(jb_session *session)
{
    jb_timing *timing = session->timing = JB_NEW(&session->lasting, jb_timing);
    timing->overhead_us[JB_METHOD_SERIAL] = timing->overhead_us[JB_METHOD_EVENTS] = NAN;
    return jb_batch_start(session);
}

// CUPTI can load and then refuse, or give records with no times.
static bool try_cupti(jb_session *session)
{
    jb_timing *timing = session->timing;
    jb_error error;
    jb_cupti_records kernels, copies;
    const char *description;
    jb_tally unused;
    timing->cupti_tried = true;
    bool traced = jb_cupti_load(&session->request, session->cupti_path, &description, &error) &&
                  jb_cupti_trace(JB_CUPTI_KIND_KERNEL, false, &error);
    if (traced && !jb_clocks_spin(session, 20000, &unused))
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

static bool trace_for(jb_session *session, jb_method method, bool copies)
{
    int kind = timers[method].traced_kind;
    jb_error error;
    return session->timing->cupti_fault || jb_cupti_trace(kind, kind && copies, &error) ||
           jb_session_fail_fatally(session, error.message);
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
    // On from a problem's start, so that CUPTI prepares each kernel in its first, ungated launch.
    return *chosen == JB_TIMER_EVENTS || trace_for(session, JB_METHOD_TRACED, false);
}

bool jb_timing_stop_tracing(jb_session *session)
{
    return jb_session_wait(session) && trace_for(session, JB_METHOD_HOST, false);
}

bool jb_timing_forget(jb_session *session)
{
    session->timing->many_waves = session->timing->compound = false;
    return jb_timing_stop_tracing(session);
}

// Rivals must be timed alike, so what one stage needs holds for the rest of its problem.
static jb_method choose_method(jb_timing *timing, jb_timer timer, jb_stages order)
{
    if (order.items[0]->job->measure.span == JB_SPAN_WALL)
        return JB_METHOD_HOST;
    JB_EACH (each, order) {
        const jb_stage *stage = *each;
        timing->compound |=
            !jb_stage_is_one_launch(stage) || stage->job->measure.submit != JB_SUBMIT_DIRECT;
        JB_EACH (step, stage->steps)
            timing->many_waves |= !step->spec->untimed && step->waves > MOST_WAVES_TRACED;
    }
    if (timer == JB_TIMER_CUPTI && !timing->many_waves)
        return JB_METHOD_TRACED;
    // Serial records keep kernels apart, which would change what a compound execution does.
    return timer == JB_TIMER_EVENTS || timing->compound ? JB_METHOD_EVENTS : JB_METHOD_SERIAL;
}

// A small fill, which every method times without disturbing it.
static bool time_calibration(jb_session *session, jb_method method, double *median)
{
    jb_job job = {.measure = {.streams = 1}};
    void **fill = (void *[]){&session->scratch, &(uint64_t){JB_SCRATCH_BYTES}, &(uint64_t){0}};
    jb_staged_step step = {.spec = &(jb_step){JB_STEP_FILL}, .parameters = &fill};
    jb_stage stage = {.job = &job, .steps = {&step, 1, 0}};
    jb_stage *order[CALIBRATION_SAMPLES];
    double times[CALIBRATION_SAMPLES];
    for (size_t i = 0; i < CALIBRATION_SAMPLES; i++)
        order[i] = &stage;
    if (!trace_for(session, method, false) || !jb_stage_enqueue(session, &stage) ||
        !jb_session_wait(session) ||
        !timers[method].read(session, (jb_stages){order, CALIBRATION_SAMPLES, 0}, times))
        return false;
    *median = jb_summarise(times, CALIBRATION_SAMPLES).median;
    return true;
}

static bool find_overhead(jb_session *session, jb_method method, double *overhead_us)
{
    double *known = &session->timing->overhead_us[method], traced, own;
    if (isnan(*known)) {
        if (!time_calibration(session, JB_METHOD_TRACED, &traced) ||
            !time_calibration(session, method, &own))
            return false;
        *known = round(1e3 * fmax(own - traced, 0)) / 1e3;
    }
    *overhead_us = *known;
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

static bool sample_ready(jb_session *session, jb_timer timer, jb_method method, jb_stages order)
{
    jb_gpu_reply *reply = &session->reply;
    bool copies = false;
    double timeout = 0, expected = 0;
    double *times = JB_NEW_ARRAY(&session->request, double, order.count);
    JB_EACH (stage, order) {
        copies |= (*stage)->job->measure.copies != JB_COPIES_NONE;
        timeout = fmax(timeout, (*stage)->job->measure.timeout);
        expected += (*stage)->seconds + 1e-3;
    }
    reply->method = method;
    if (!jb_clocks_wake(session) || !jb_session_wait(session) ||
        (timer == JB_TIMER_CUPTI && !find_overhead(session, method, &reply->subtracted_us)) ||
        !trace_for(session, method, copies))
        return false;
    jb_session_announce(session, "timing the kernel", timeout + 4 * expected);
    if (!timers[method].read(session, order, times))
        return false;
    jb_session_announce(session, "checking the buffers", 0);
    jb_clocks_note_use(session);
    // A ratio needs a positive time, and noise can take a tiny one below the overhead.
    for (size_t i = 0; i < order.count; i++)
        JB_PUSH(&session->request, reply->times,
                fmax(round(1e3 * fmax(times[i] - reply->subtracted_us, times[i] / 10)), 1) / 1e3);
    // Rivals share their buffers, so one look at each block is enough.
    jb_map audited = {0};
    JB_EACH (stage, order) {
        jb_hash blocks =
            jb_hash_of((*stage)->blocks.items, (*stage)->blocks.count * sizeof(jb_block *));
        if (!jb_map_get(&audited, blocks) && !jb_stage_audit(session, *stage))
            return false;
        jb_map_put(&session->request, &audited, blocks, *stage);
    }
    return true;
}

bool jb_timing_sample(jb_session *session, jb_timer timer, jb_stages order)
{
    // A worker that replaces another has not made the trial yet.
    if (timer == JB_TIMER_CUPTI && !session->timing->cupti_tried &&
        !jb_timing_choose(session, timer, &timer))
        return false;
    if (make_ready(session, order))
        return sample_ready(session, timer, choose_method(session->timing, timer, order), order);
    if (session->reply.status != JB_STATUS_SKIPPED || session->reply.spoiled || order.count == 1)
        return false;
    // Their buffers don't fit together, so they take turns in memory too.
    session->reply.status = JB_STATUS_OK;
    size_t half = order.count / 2;
    return jb_timing_sample(session, timer, (jb_stages){order.items, half, 0}) &&
           jb_timing_sample(session, timer, (jb_stages){order.items + half, order.count - half, 0});
}
