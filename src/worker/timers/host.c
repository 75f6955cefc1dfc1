// Times on the host's clock, from an idle stream.
#include "base/clock.h"
#include "worker/timers/timers.h"

bool jb_time_on_host(jb_session *session, jb_stages order, double *times)
{
    for (size_t i = 0; i < order.count; i++) {
        if (!jb_batch_prelude(session, order.items[i]) || !jb_session_wait(session))
            return false;
        double start = jb_clock_seconds();
        if (!jb_stage_enqueue(session, order.items[i]) ||
            (!order.items[i]->job->until_queued && !jb_session_wait(session)))
            return false;
        times[i] = 1e6 * (jb_clock_seconds() - start);
    }
    return true;
}
