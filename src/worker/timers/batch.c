#include "worker/timers/batch.h"

#include "worker/timers/gate.h"

static size_t zero_bytes(const jb_session *session)
{
    return 2 * (size_t)session->gpu.l2_bytes;
}

bool jb_batch_start(jb_session *session)
{
    return JB_CUDA(session, MemAlloc, &session->zeros, zero_bytes(session)) &&
           jb_session_set(session, session->zeros, 0, zero_bytes(session)) &&
           jb_gate_start(session);
}

bool jb_batch_prelude(jb_session *session, jb_stage *stage)
{
    long long vectors = (long long)zero_bytes(session) / 16;
    if (stage->job->bare)
        return jb_stage_prepare(session, stage, JB_NO_POISON);
    // Rivals take turns, so what the L2 holds from the sample before is another point's.
    if (stage->job->measure.cache == JB_CACHE_WARM)
        return jb_stage_prepare(session, stage, JB_NO_POISON) && jb_stage_enqueue(session, stage) &&
               jb_stage_prepare(session, stage, JB_NO_POISON);
    if (!jb_stage_prepare(session, stage, JB_NO_POISON))
        return false;
    if (stage->job->measure.cache == JB_CACHE_DIRTY)
        return jb_session_set(session, session->zeros, 0, zero_bytes(session));
    return jb_session_launch(session, session->streams[0], session->support.flush, (size_t)vectors,
                             (void *[]){&session->zeros, &vectors});
}

// One kernel's own record needs no gate, and a pageable copy would block the host behind it.
static bool needs_gate(const jb_stage *stage, bool with_events)
{
    return !stage->job->bare && stage->job->measure.copies != JB_COPIES_PAGEABLE &&
           (with_events || !jb_stage_is_one_launch(stage));
}

static bool enqueue_sample(jb_session *session, jb_stage *stage, const CUevent *events,
                           jb_record_range *range)
{
    CUstream stream = session->streams[0];
    if (!jb_batch_prelude(session, stage) ||
        (needs_gate(stage, events != NULL) && !jb_gate_close(session)))
        return false;
    range->first = session->queued;
    bool ok = (!events || JB_CUDA(session, EventRecord, events[0], stream)) &&
              jb_stage_enqueue(session, stage) &&
              (!events || JB_CUDA(session, EventRecord, events[1], stream));
    range->end = session->queued;
    jb_gate_open(session);
    return ok;
}

bool jb_batch_run(jb_session *session, jb_stages order, const CUevent *events,
                  jb_record_range *ranges)
{
    session->queued = (jb_queued){0};
    for (size_t i = 0; i < order.count; i++)
        if (!enqueue_sample(session, order.items[i], events ? events + 2 * i : NULL, &ranges[i]))
            return false;
    return jb_session_wait(session);
}
