// Times from CUPTI's records: from a sample's first start to its last end.
#include "worker/timers/cupti.h"
#include "worker/timers/timers.h"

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
bool jb_time_by_records(jb_session *session, jb_stages order, double *times)
{
    jb_arena *arena = &session->request;
    jb_record_range *ranges = JB_NEW_ARRAY(arena, jb_record_range, order.count);
    jb_cupti_records kernels, copies;
    jb_error error;
    if (!jb_cupti_collect(arena, &kernels, &copies, &error)) // those of earlier work
        return jb_session_fail_fatally(session, error.message);
    if (!jb_batch_run(session, order, NULL, ranges))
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
