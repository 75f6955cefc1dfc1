// What a kernel must leave alone: the guard bands around its buffers, and its inputs.
#include <inttypes.h>

#include "worker/verify/values.h"

bool jb_guard_write(jb_session *session, const jb_block *block)
{
    CUdeviceptr no_tally = 0;
    void *parameters[] = {(void *)&block->device, (void *)&block->bytes, (void *)&block->band,
                          &no_tally};
    return jb_session_launch(session, session->streams[0], session->support.guard, 2 * block->band,
                             parameters);
}

static bool check_guards(jb_session *session, const jb_buffer *buffer, const jb_block *block)
{
    jb_tally tally;
    void *parameters[] = {(void *)&block->device, (void *)&block->bytes, (void *)&block->band,
                          &session->scratch};
    if (!jb_session_query(session, session->support.guard, 2 * block->band, parameters, &tally,
                          sizeof tally))
        return false;
    if (tally.misses == 0)
        return true;
    // The band after the buffer comes first, and both count outward.
    int64_t distance = (int64_t)~tally.first_miss, band = (int64_t)block->band;
    bool after = distance < band;
    int64_t element = after ? buffer->count + distance / buffer->element_size
                            : -1 - (distance - band) / buffer->element_size;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: written %s, with %llu bytes of its guard bands changed; the first is in %s[%" PRId64
        "], of %" PRId64 " elements",
        buffer->name, after ? "past its end" : "before its start", tally.misses, buffer->name,
        element, buffer->count);
}

static bool describe_change(jb_session *session, const jb_staged_buffer *buffer,
                            const jb_block *block)
{
    // A built-in type is counted by lane, so that the first change can be shown.
    const jb_buffer *spec = buffer->spec;
    jb_values_at at = spec->scalar
                          ? jb_values_whole(spec)
                          : (jb_values_at){spec, {.values = spec->count, .field.lanes = 1}};
    long long size = spec->element_size / at.view.field.lanes;
    jb_tally tally;
    void *parameters[] = {(void *)&block->device, &buffer->initial->device, &at.view.values, &size,
                          &session->scratch};
    if (!jb_session_query(session, session->support.count_changes, (size_t)at.view.values,
                          parameters, &tally, sizeof tally))
        return false;
    int64_t first = tally.misses ? (int64_t)~tally.first_miss : 0;
    const char *got = "other bytes", *wanted = "those it had";
    if (spec->scalar && (!jb_values_fetch(session, &at, block->device, first, &got) ||
                         !jb_values_fetch(session, &at, buffer->initial->device, first, &wanted)))
        return false;
    return JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                           "%s: %llu of %lld values of this input changed; the first is %s: got "
                           "%s, wanted %s. If that is meant, give it 'role: inout'",
                           spec->name, tally.misses, at.view.values,
                           jb_values_name(&session->request, &at, first), got, wanted);
}

static bool check_input(jb_session *session, const jb_staged_buffer *buffer, const jb_block *block)
{
    jb_tally tally;
    void *parameters[] = {(void *)&block->device, &buffer->initial->device, (void *)&buffer->bytes,
                          &session->scratch};
    return jb_session_query(session, session->support.any_change, buffer->bytes / 16, parameters,
                            &tally, sizeof tally) &&
           (!tally.changed || describe_change(session, buffer, block));
}

static bool check_buffers(jb_session *session, const jb_stage *stage, bool skip_audited)
{
    JB_EACH (buffer, stage->buffers) {
        for (int stream = 0; stream < stage->job->measure.streams; stream++) {
            jb_block *block = buffer->working[stream];
            if (skip_audited && block->audited_turn == session->store.turn)
                continue;
            block->audited_turn = session->store.turn;
            if (!check_guards(session, buffer->spec, block) ||
                (buffer->spec->role == JB_ROLE_IN && !check_input(session, buffer, block)))
                return false;
        }
    }
    return true;
}

bool jb_stage_audit(jb_session *session, jb_stage *stage, bool skip_audited)
{
    if (check_buffers(session, stage, skip_audited))
        return true;
    // A kernel that writes where it shouldn't may have hit anything, expected values included.
    if (!session->reply.spoiled)
        jb_store_drop_blocks(session);
    return false;
}
