// Times between two CUDA events.
#include "worker/timers/timers.h"

bool jb_time_by_events(jb_session *session, jb_batch *batch, double *times)
{
    jb_stages order = batch->order;
    while (session->events.count < 2 * order.count) {
        JB_PUSH(&session->lasting, session->events, NULL);
        if (!JB_CUDA(session, EventCreate, JB_LAST(session->events), CU_EVENT_DEFAULT))
            return false;
    }
    if (!jb_batch_run(session, batch, session->events.items))
        return false;
    for (size_t i = 0; i < order.count; i++) {
        float milliseconds;
        if (!JB_CUDA(session, EventElapsedTime, &milliseconds, session->events.items[2 * i],
                     session->events.items[2 * i + 1]))
            return false;
        times[i] = 1e3 * milliseconds;
    }
    return true;
}
