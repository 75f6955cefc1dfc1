#include "worker/timers/timing.h"

#include "base/clock.h"
#include "worker/timers/activity.h"
#include "worker/timers/cache.h"
#include "worker/timers/clocks.h"
#include "worker/timers/gate.h"
#include "worker/timers/methods.h"
#include "worker/timers/overhead.h"
#include "worker/verify/verify.h"

// CUPTI's usual records come from code that it adds to every block. That costs nothing to speak of
// while the blocks are resident together, and about 0.1 µs for each further wave of them.
static const double MOST_WAVES_TRACED = 2;

// What one stage needs holds for the rest of its problem, since rivals must be timed alike.
typedef struct jb_timing {
    bool many_waves, many_launches, graphs, calls;
    double concurrent_error, serial_error; // the largest that a trial has shown
    bool needs_rest;                       // the last request met a lowered clock
} jb_timing;

// How the samples of one request are taken.
typedef struct sampler {
    jb_session *session;
    jb_method method;
    bool subtracts;
} sampler;

bool jb_timing_start(jb_session *session)
{
    session->timing = JB_NEW(&session->lasting, jb_timing);
    return jb_cache_start(session) && jb_gate_start(session);
}

bool jb_timing_choose(jb_session *session, jb_timer wanted, jb_timer *chosen)
{
    if (wanted != JB_TIMER_EVENTS && !jb_method_try_cupti(session))
        return false;
    const char *fault = session->cupti_fault;
    *chosen = wanted == JB_TIMER_EVENTS || fault ? JB_TIMER_EVENTS : JB_TIMER_CUPTI;
    if (wanted == JB_TIMER_CUPTI && fault)
        return jb_session_fail_fatally(
            session,
            jb_string_printf(&session->request,
                             "%s\n  hint: 'measure: {timer: events}' works without CUPTI", fault));
    if (wanted == JB_TIMER_AUTO && fault)
        JB_PUSH(&session->request, session->reply.warnings,
                jb_string_printf(&session->request, "timing with events, because %s", fault));
    // Tracing is on from a problem's start, so that CUPTI prepares each kernel in its first,
    // ungated launch. The full clock is read before any point can have pulled it down.
    return (*chosen == JB_TIMER_EVENTS || jb_method_select(session, JB_METHOD_TRACED)) &&
           jb_clocks_wake(session);
}

bool jb_timing_stop_tracing(jb_session *session)
{
    return jb_method_select(session, JB_METHOD_HOST);
}

bool jb_timing_forget(jb_session *session)
{
    *session->timing = (jb_timing){0};
    jb_overhead_forget(session);
    return jb_timing_stop_tracing(session);
}

static void note_needs(jb_timing *timing, const jb_stage *stage)
{
    const jb_measure *measure = &stage->job->measure;
    size_t launches = 0;
    JB_EACH (step, stage->steps) {
        launches += !step->spec->untimed;
        timing->many_waves |= !step->spec->untimed && step->waves > MOST_WAVES_TRACED;
    }
    timing->many_launches |=
        launches > 1 || measure->streams > 1 || measure->copies != JB_COPIES_NONE;
    timing->calls |= jb_job_calls_host(stage->job);
    timing->graphs |= measure->submit == JB_SUBMIT_GRAPH;
}

// Any tracing costs each launch about 0.2 µs, and serial records would also keep kernels apart.
static jb_method choose_method(jb_timing *timing, jb_timer timer, jb_stages order)
{
    if (order.items[0]->job->measure.span == JB_SPAN_WALL)
        return JB_METHOD_HOST;
    JB_EACH (stage, order)
        note_needs(timing, *stage);
    // Events would miss what a host function puts on streams of its own.
    if (timing->calls)
        return timer == JB_TIMER_EVENTS ? JB_METHOD_HOST : JB_METHOD_ACTIVITY;
    if (timer == JB_TIMER_EVENTS || timing->many_launches || (timing->many_waves && timing->graphs))
        return JB_METHOD_EVENTS;
    return timing->many_waves ? JB_METHOD_SERIAL : JB_METHOD_TRACED;
}

// Many rounds of few points are taken only where the differences are small.
static bool is_close_race(jb_session *session, jb_stages order)
{
    const size_t many_rounds = 32;
    jb_map points = {0};
    JB_EACH (stage, order)
        jb_map_put(&session->request, &points, (*stage)->job->key, *stage);
    return order.count >= many_rounds * points.count;
}

// Of the two kinds of record, takes the one that would wrong any rival less.
static bool try_activity(jb_session *session, jb_stages order, jb_method *method)
{
    const double negligible = 0.005;
    jb_timing *timing = session->timing;
    JB_EACH (stage, order) {
        const jb_stage_trial *trial = &(*stage)->history.trial;
        if (!trial->made &&
            (!jb_method_select(session, JB_METHOD_ACTIVITY) || !jb_activity_try(session, *stage)))
            return false;
        timing->concurrent_error = fmax(timing->concurrent_error, trial->concurrent_error);
        timing->serial_error = fmax(timing->serial_error, trial->serial_error);
    }
    if (timing->concurrent_error > timing->serial_error + negligible)
        *method = JB_METHOD_SERIAL_ACTIVITY;
    return true;
}

// One batch, with the times as they were read.
static bool take(const sampler *self, jb_stages order, int64_t lead_in, double *times,
                 bool *on_full_clock)
{
    jb_session *session = self->session;
    jb_batch batch = {.lead_in = lead_in, .keeps_beat = is_close_race(session, order)};
    JB_EACH (stage, order) {
        if (self->subtracts)
            jb_overhead_line_up(session, self->method, *stage, &batch.order);
        else
            JB_PUSH(&session->request, batch.order, *stage);
    }
    double *read = JB_NEW_ARRAY(&session->request, double, batch.order.count);
    if (!jb_method_time(session, self->method, &batch, read)) {
        jb_overhead_forget(session);
        return false;
    }
    for (size_t i = 0; i < batch.order.count; i++)
        if (!self->subtracts ||
            !jb_overhead_take(session, self->method, batch.order.items[i], read[i]))
            *times++ = read[i];
    return jb_clocks_review(session, on_full_clock);
}

// The card answers a load late, and then keeps its voltage up for a while, which makes the next
// kernel faster. So the rest after a load outlasts that.
static bool take_rested(const sampler *self, jb_stage *stage, double *time)
{
    const double longest_lag = 0.15, executions = 6;
    jb_session *session = self->session;
    bool on_full_clock; // if it is not, its own lead-up is the cause
    if (!jb_clocks_rest(session, session->quiet_seconds, &session->timing->needs_rest) ||
        !take(self, (jb_stages){&stage, 1, 0}, 0, time, &on_full_clock))
        return false;
    session->quiet_seconds = fmin(executions * stage->history.seconds, longest_lag);
    return true;
}

// Runs it back to back, with a few samples in each stretch, until two stretches agree. Power is
// averaged over a second, so nothing is believed before that.
static bool take_sustained(const sampler *self, jb_stage *stage, double *time)
{
    enum { SAMPLES = 4 };
    const double stretch_seconds = 0.2, steady = 0.005, least_seconds = 1, most_seconds = 8,
                 launch_seconds = 5e-6;
    jb_stage *order[SAMPLES] = {stage, stage, stage, stage};
    double start = jb_clock_seconds(), previous = 0;
    for (;;) {
        double times[SAMPLES], mean = 0;
        bool on_full_clock;
        int64_t lead_in =
            (int64_t)(stretch_seconds / SAMPLES / (stage->history.seconds + launch_seconds));
        if (!take(self, (jb_stages){order, SAMPLES, 0}, lead_in, times, &on_full_clock))
            return false;
        for (int i = 0; i < SAMPLES; i++)
            mean += times[i] / SAMPLES;
        double spent = jb_clock_seconds() - start;
        bool agrees = on_full_clock || fabs(mean - previous) < steady * mean;
        *time = (mean + previous) / 2;
        if (previous > 0 && spent > (agrees ? least_seconds : most_seconds))
            return true;
        previous = mean;
    }
}

// Most problems never lower the clock, and their samples are queued together.
static bool take_all(const sampler *self, jb_stages order, double *times)
{
    jb_timing *timing = self->session->timing;
    bool together = !timing->needs_rest, on_full_clock = false;
    JB_EACH (stage, order)
        together &= (*stage)->job->measure.load == JB_LOAD_BURST;
    if (together && !take(self, order, 0, times, &on_full_clock))
        return false;
    if (on_full_clock)
        return true;
    timing->needs_rest = false;
    for (size_t i = 0; i < order.count; i++) {
        jb_stage *stage = order.items[i];
        if (!(stage->job->measure.load == JB_LOAD_SUSTAINED ? take_sustained
                                                            : take_rested)(self, stage, &times[i]))
            return false;
    }
    return true;
}

static bool sample_ready(jb_session *session, jb_timer timer, jb_stages order)
{
    jb_gpu_reply *reply = &session->reply;
    jb_method method = choose_method(session->timing, timer, order);
    if (method == JB_METHOD_ACTIVITY && !try_activity(session, order, &method))
        return false;
    reply->method = method;
    sampler self = {session, method,
                    timer == JB_TIMER_CUPTI &&
                        (method == JB_METHOD_SERIAL || method == JB_METHOD_SERIAL_ACTIVITY ||
                         method == JB_METHOD_EVENTS)};
    double *times = JB_NEW_ARRAY(&session->request, double, order.count);
    if (!jb_clocks_wake(session) || (self.subtracts && !jb_overhead_ready(session, order)) ||
        !jb_method_select(session, method) || !take_all(&self, order, times))
        return false;
    for (size_t i = 0; i < order.count; i++) {
        double overhead = self.subtracts ? jb_overhead_us(session, method, order.items[i]) : 0;
        JB_PUSH(&session->request, reply->subtracted, overhead);
        // A ratio needs a positive time, and noise can take a tiny one below the overhead.
        JB_PUSH(&session->request, reply->times,
                fmax(round(1e3 * fmax(times[i] - overhead, times[i] / 10)), 1) / 1e3);
    }
    return true;
}

// A first launch loads code and may resize the stacks, which must not happen behind the gate.
static bool make_ready(jb_session *session, jb_stages order)
{
    if (!jb_stages_ready(session, order))
        return false;
    JB_EACH (stage, order) {
        // The first says nothing of its time, which the lead-up depends on.
        for (int left = (*stage)->history.seconds == 0 ? 2 : !(*stage)->executed; left > 0; left--)
            if (!jb_stage_execute(session, *stage, (jb_start){0}))
                return false;
    }
    return true;
}

bool jb_timing_sample(jb_session *session, jb_timer timer, jb_stages order)
{
    // A worker that replaces another has not made the trial yet.
    if (timer == JB_TIMER_CUPTI && !session->cupti_tried &&
        !jb_timing_choose(session, timer, &timer))
        return false;
    if (make_ready(session, order))
        return sample_ready(session, timer, order);
    if (session->reply.status != JB_STATUS_SKIPPED || session->reply.spoiled || order.count < 2)
        return false;
    // Their buffers don't fit together, so they take turns in memory too.
    session->reply.status = JB_STATUS_OK;
    size_t half = order.count / 2;
    return jb_timing_sample(session, timer, (jb_stages){order.items, half, 0}) &&
           jb_timing_sample(session, timer, (jb_stages){order.items + half, order.count - half, 0});
}
