// A kernel must leave the guard bands around its buffers alone.
#include <inttypes.h>

#include "worker/verify/passes.h"

bool jb_guard_write(jb_session *session, const jb_block *block)
{
    CUdeviceptr no_tally = 0;
    void *parameters[] = {(void *)&block->device, (void *)&block->bytes, (void *)&block->band,
                          &no_tally};
    return jb_session_launch(session, session->streams[0], session->support.guard, 2 * block->band,
                             parameters);
}

static bool check_block(jb_session *session, const jb_buffer *buffer, const jb_block *block)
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

bool jb_check_guards(jb_session *session, jb_inspection *inspection)
{
    JB_EACH (buffer, inspection->stage->buffers)
        for (int stream = 0; stream < inspection->stage->job->measure.streams; stream++)
            if (!check_block(session, buffer->spec, buffer->working[stream]))
                return false;
    return true;
}
