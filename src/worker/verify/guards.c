// A kernel must leave the guard bands around its buffers alone.
#include <inttypes.h>

#include "worker/verify/passes.h"

static size_t count_tallies(const jb_execution *execution)
{
    return execution->stage->buffers.count > 0;
}

static bool enqueue(jb_session *session, const jb_execution *execution, CUdeviceptr tally)
{
    jb_region_list regions = {0};
    JB_EACH (buffer, execution->stage->buffers)
        for (int stream = 0; stream < execution->stage->job->measure.streams; stream++)
            JB_PUSH(&session->request, regions, jb_band_region(buffer, stream, execution->start));
    int earlier;
    return !regions.items || jb_session_launch_over(session, session->support.guards, regions,
                                                    2 * (size_t)regions.items->band,
                                                    (void *[]){NULL, &earlier, &tally}, &earlier);
}

static bool judge(jb_session *session, const jb_execution *execution, const jb_tally *tally)
{
    const jb_stage *stage = execution->stage;
    if (stage->buffers.count == 0 || tally->misses == 0)
        return true;
    int64_t band = (int64_t)stage->buffers.items->working[0]->band,
            index = (int64_t)~tally->first_miss;
    const jb_buffer *buffer =
        stage->buffers.items[index / (2 * band) / stage->job->measure.streams].spec;
    // The band after the buffer comes first, and both count outward.
    bool after = index % (2 * band) < band;
    int64_t elements = index % band / buffer->element_size;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: written %s, with %llu bytes of guard bands changed; the first is in %s[%" PRId64
        "], of %" PRId64 " elements",
        buffer->name, after ? "past its end" : "before its start", tally->misses, buffer->name,
        after ? buffer->count + elements : -1 - elements, buffer->count);
}

const jb_pass jb_guards_pass = {count_tallies, enqueue, judge, .finds_strays = true};
