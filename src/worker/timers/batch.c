#include "worker/timers/batch.h"

#include "worker/timers/cache.h"
#include "worker/timers/gate.h"

enum { GATE_WINDOW_NS = 8000 };

// The memory of an H100 pauses for a microsecond in every 100, so whether a kernel meets one more
// pause depends on when it starts. Pairs that start at one phase meet the same. Each round moves on
// by the golden section, which covers all phases evenly.
enum { BEAT_NS = 100000, PHASE_STEP_NS = 61803 };

// A kernel could keep its results in a variable, and gain by finding the same inputs again.
static int rehearsal_set(const jb_stage *stage)
{
    return stage->job->keeps_state ? stage->history.sets - 1 : 0;
}

static int count_rehearsals(const jb_stage *stage)
{
    int count = jb_measure_rehearsals(&stage->job->measure, stage->history.seconds);
    return count > 0 ? count : rehearsal_set(stage) > 0;
}

static bool rehearse(jb_session *session, jb_stage *stage, int set, int64_t executions)
{
    jb_start start = {set};
    for (int64_t i = 0; i < executions; i++)
        if (!jb_stage_prepare(session, stage, start) || !jb_stage_enqueue(session, stage, start))
            return false;
    return true;
}

// Inputs are loaded before the flush, or whoever follows a point on other inputs would find its own
// in the cache by the copy, and the next in line by its kernel alone.
static bool clear_for_rehearsal(jb_session *session, jb_stage *stage)
{
    return jb_stage_prepare(session, stage, (jb_start){rehearsal_set(stage)}) &&
           jb_cache_flush(session);
}

static jb_gate_timing time_gate(jb_batch *batch, size_t index)
{
    for (size_t i = batch->round_start; batch->keeps_beat && i < index; i++) {
        if (batch->order.items[i] == batch->order.items[index]) {
            batch->round_start = index;
            batch->phase_ns = (batch->phase_ns + PHASE_STEP_NS) % BEAT_NS;
            break;
        }
    }
    return (jb_gate_timing){GATE_WINDOW_NS, batch->keeps_beat ? BEAT_NS : 0, batch->phase_ns};
}

bool jb_stage_condition(jb_session *session, jb_stage *stage, jb_start start)
{
    jb_cache_state cache = stage->job->measure.cache;
    return (cache != JB_CACHE_WARM || clear_for_rehearsal(session, stage)) &&
           rehearse(session, stage, rehearsal_set(stage), count_rehearsals(stage)) &&
           jb_stage_prepare(session, stage, start) &&
           (cache == JB_CACHE_WARM || jb_cache_flush(session)) &&
           (cache != JB_CACHE_DIRTY || jb_cache_dirty(session)) &&
           jb_stage_poison_shared(session, stage, start);
}

bool jb_batch_lead_up(jb_session *session, jb_batch *batch, size_t index, jb_start *start)
{
    jb_stage *stage = batch->order.items[index];
    *start = jb_start_next(stage, 0);
    if (stage->job->bare)
        return jb_stage_prepare(session, stage, *start);
    // Work that the host queues during a sample adds up to a microsecond to it, at random. So the
    // last sample ends first, and all of this one is queued before the gate opens.
    return jb_session_wait(session) && rehearse(session, stage, 0, batch->lead_in) &&
           jb_stage_condition(session, stage, *start) &&
           jb_gate_close(session, time_gate(batch, index));
}

static bool has_inputs(const jb_stage *stage)
{
    return !jb_hash_equal(stage->inputs, (jb_hash){0});
}

static bool is_last_on_inputs(jb_stages order, size_t index)
{
    const jb_stage *own = order.items[index];
    for (size_t i = index + 1; has_inputs(own) && i < order.count; i++)
        if (has_inputs(order.items[i]))
            return !jb_hash_equal(order.items[i]->inputs, own->inputs) ||
                   rehearsal_set(order.items[i]) > 0;
    return true;
}

bool jb_batch_follow_up(jb_session *session, jb_batch *batch, size_t index, jb_start start)
{
    return jb_checks_add(
        session, &batch->checks,
        (jb_execution){batch->order.items[index], start, is_last_on_inputs(batch->order, index)});
}

static bool enqueue_sample(jb_session *session, jb_batch *batch, size_t index,
                           const CUevent *events)
{
    CUstream stream = session->streams[0];
    jb_stage *stage = batch->order.items[index];
    jb_start start;
    if (!jb_batch_lead_up(session, batch, index, &start))
        return false;
    // A pageable copy would block the host behind the gate.
    if (stage->job->measure.copies == JB_COPIES_PAGEABLE) {
        jb_gate_open(session);
        if (!jb_session_wait(session))
            return false;
    }
    batch->records[index] = session->queued;
    bool ok = (!events || JB_CUDA(session, EventRecord, events[0], stream)) &&
              jb_stage_enqueue(session, stage, start) &&
              (!events || JB_CUDA(session, EventRecord, events[1], stream));
    ok = ok && jb_batch_follow_up(session, batch, index, start);
    jb_gate_open(session);
    return ok;
}

bool jb_batch_run(jb_session *session, jb_batch *batch, const CUevent *events)
{
    batch->records = JB_NEW_ARRAY(&session->request, size_t, batch->order.count);
    session->queued = 0;
    for (size_t i = 0; i < batch->order.count; i++)
        if (!enqueue_sample(session, batch, i, events ? events + 2 * i : NULL))
            return false;
    return jb_session_wait(session);
}
