// Times from CUPTI's records, for executions of one kernel.
#include "worker/timers/cupti.h"
#include "worker/timers/timers.h"

static bool all_valid(jb_cupti_records records, size_t expected)
{
    JB_EACH (record, records)
        if (record->start == 0 || record->end < record->start)
            return false;
    return records.count == expected;
}

// Samples follow one another on the GPU, so records sorted by start fall to them by count.
bool jb_time_by_records(jb_session *session, jb_batch *batch, double *times)
{
    jb_cupti_records kernels;
    jb_error error;
    if (!jb_session_wait(session))
        return false;
    if (!jb_cupti_collect(&session->request, &kernels, &error)) // those of earlier work
        return jb_session_fail_fatally(session, error.message);
    if (!jb_batch_run(session, batch, NULL))
        return false;
    if (!jb_cupti_collect(&session->request, &kernels, &error))
        return jb_session_fail_fatally(session, error.message);
    if (!all_valid(kernels, session->queued))
        return JB_SESSION_FAIL(session, JB_STATUS_CRASHED,
                               "CUPTI's records (%zu kernels) do not match what was run (%zu), or "
                               "lack times; try 'measure: {timer: events}'",
                               kernels.count, session->queued);
    for (size_t i = 0; i < batch->order.count; i++) {
        const jb_cupti_record *record = &kernels.items[batch->records[i]];
        times[i] = (double)(record->end - record->start) / 1e3;
    }
    return true;
}
