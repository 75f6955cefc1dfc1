// A kernel must leave its inputs alone.
#include "worker/verify/passes.h"

static bool describe_change(jb_session *session, const jb_staged_buffer *buffer,
                            const jb_block *block)
{
    // A built-in type is counted by lane, so that the first change can be shown.
    const jb_buffer *spec = buffer->spec;
    jb_values_at at = spec->scalar
                          ? jb_values_whole(spec)
                          : (jb_values_at){spec, .view = {.values = spec->count, .lanes = 1}};
    long long size = spec->element_size / at.view.lanes;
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

bool jb_check_inputs(jb_session *session, jb_inspection *inspection)
{
    JB_EACH (buffer, inspection->stage->buffers)
        for (int stream = 0; stream < inspection->stage->job->measure.streams; stream++)
            if (buffer->spec->role == JB_ROLE_IN &&
                !check_input(session, buffer, buffer->working[stream]))
                return false;
    return true;
}
