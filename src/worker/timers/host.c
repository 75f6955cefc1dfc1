// Times on the host's clock, from an idle stream.
#include "base/clock.h"
#include "worker/timers/gate.h"
#include "worker/timers/timers.h"

bool jb_time_on_host(jb_session *session, jb_batch *batch, double *times)
{
    for (size_t i = 0; i < batch->order.count; i++) {
        jb_stage *stage = batch->order.items[i];
        jb_start start;
        if (!jb_batch_lead_up(session, batch, i, &start))
            return false;
        jb_gate_open(session);
        if (!jb_session_wait(session))
            return false;
        double began = jb_clock_seconds();
        if (!jb_stage_enqueue(session, stage, start) ||
            (!stage->job->until_queued && !jb_session_wait(session)))
            return false;
        times[i] = 1e6 * (jb_clock_seconds() - began);
        if (!jb_batch_follow_up(session, batch, i, start))
            return false;
    }
    return jb_session_wait(session);
}
