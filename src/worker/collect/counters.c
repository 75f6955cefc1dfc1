// The GPU's counters over one execution, from the state that its samples start from.
#include "base/clock.h"
#include "worker/collect/collectors.h"
#include "worker/collect/profiler.h"
#include "worker/timers/clocks.h"
#include "worker/timers/methods.h"
#include "worker/timers/timing.h"

// The profiler may be left in the middle of a reading, so the worker is replaced.
static bool refuse(jb_session *session, const char *reason)
{
    session->reply.spoiled = true;
    return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED, "%s", reason);
}

static bool take_pass(jb_session *session, jb_stage *stage, bool *was_last)
{
    const double executions = 6, profiler_seconds = 30;
    jb_start start = {0};
    jb_error error;
    jb_session_announce(session, stage->subject,
                        executions * stage->job->measure.timeout + profiler_seconds);
    return jb_stage_condition(session, stage, start) && jb_session_wait_for_all(session) &&
           (jb_profiler_open_pass(&error) || refuse(session, error.message)) &&
           jb_stage_enqueue(session, stage, start) && jb_session_wait_for_all(session) &&
           (jb_profiler_close_pass(was_last, &error) || refuse(session, error.message));
}

bool jb_collect_counters(jb_session *session, jb_stage *stage)
{
    jb_error error;
    if (!jb_method_try_cupti(session) || !jb_timing_stop_tracing(session))
        return false;
    if (session->cupti_fault)
        return refuse(session, session->cupti_fault);
    if (session->top_ghz == 0 && !jb_clocks_wake(session))
        return false;
    session->reply.sm_clock_mhz = 1e3 * session->top_ghz;
    if (!jb_profiler_begin(session->context, session->device, session->metrics, &error))
        return refuse(session, error.message);
    jb_trace("profiler ready");
    for (bool was_last = false; !was_last;)
        if (!take_pass(session, stage, &was_last))
            return false;
    jb_trace("counters read");
    return jb_profiler_end(&session->request, session->metrics, &session->reply.counters, &error) ||
           refuse(session, error.message);
}
