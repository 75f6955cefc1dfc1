#include "worker/timers/methods.h"

#include "base/clock.h"
#include "worker/timers/clocks.h"
#include "worker/timers/cupti.h"
#include "worker/timers/timers.h"

static const struct {
    jb_timer_fn *read;
    int traced_kind; // of CUPTI's kernel records; 0 for none
    bool traces_memory;
} timers[JB_METHOD_COUNT] = {
    [JB_METHOD_TRACED] = {jb_time_by_records, JB_CUPTI_KIND_KERNEL},
    [JB_METHOD_SERIAL] = {jb_time_by_records, JB_CUPTI_KIND_SERIAL_KERNEL},
    [JB_METHOD_EVENTS] = {jb_time_by_events, 0},
    [JB_METHOD_HOST] = {jb_time_on_host, 0},
    [JB_METHOD_ACTIVITY] = {jb_time_by_activity, JB_CUPTI_KIND_KERNEL, true},
    [JB_METHOD_SERIAL_ACTIVITY] = {jb_time_by_activity, JB_CUPTI_KIND_SERIAL_KERNEL, true},
};

bool jb_method_try_cupti(jb_session *session)
{
    if (session->cupti_tried)
        return true;
    jb_error error;
    jb_cupti_records kernels;
    const char *description;
    jb_spin unused;
    session->cupti_tried = true;
    bool traced = jb_cupti_load(&session->request, session->cupti_path, &description, &error) &&
                  jb_cupti_trace(JB_CUPTI_KIND_KERNEL, false, &error);
    if (traced && !jb_clocks_spin(session, 20000, &unused))
        return false;
    if (!traced || !jb_cupti_collect(&session->request, &kernels, &error))
        session->cupti_fault = jb_string_copy(&session->lasting, error.message);
    else if (kernels.count != 1 || kernels.items[0].start == 0 ||
             kernels.items[0].end <= kernels.items[0].start)
        session->cupti_fault =
            "CUPTI gave no valid record for a trial launch; it may not suit this "
            "driver, or a profiler may hold it";
    jb_trace("CUPTI tried");
    return true;
}

bool jb_method_select(jb_session *session, jb_method method)
{
    jb_error error;
    return jb_session_wait(session) &&
           (session->cupti_fault ||
            jb_cupti_trace(timers[method].traced_kind, timers[method].traces_memory, &error) ||
            jb_session_fail_fatally(session, error.message));
}

bool jb_method_time(jb_session *session, jb_method method, jb_batch *batch, double *times)
{
    const double most_executions = 8, sample_overhead = 1e-3;
    double timeout = 0, expected = 0;
    JB_EACH (stage, batch->order) {
        timeout = fmax(timeout, (*stage)->job->measure.timeout);
        expected += (most_executions + (double)batch->lead_in) * (*stage)->history.seconds +
                    sample_overhead;
    }
    if (!jb_checks_open(session, batch->order, &batch->checks))
        return false;
    jb_session_announce(session, "timing the kernel", timeout + 2 * expected);
    if (!timers[method].read(session, batch, times))
        return false;
    jb_session_announce(session, "checking the buffers", 0);
    for (size_t i = 0; i < batch->order.count; i++) {
        jb_stage_history *history = &batch->order.items[i]->history;
        history->seconds = fmax(fmax(times[i], 1) / 1e6, history->trial.seconds);
    }
    return jb_checks_judge(session, &batch->checks);
}
