// A kernel must leave its inputs alone. They are looked at once for a run of executions.
#include "worker/verify/passes.h"

// One for each input, which its streams share.
static size_t count_tallies(const jb_execution *execution)
{
    size_t count = 0;
    JB_EACH (buffer, execution->stage->buffers)
        count += buffer->spec->role == JB_ROLE_IN && execution->is_last_on_inputs;
    return count;
}

static bool enqueue(jb_session *session, const jb_execution *execution, CUdeviceptr tally)
{
    JB_EACH (buffer, execution->stage->buffers) {
        if (buffer->spec->role != JB_ROLE_IN || !execution->is_last_on_inputs)
            continue;
        int size = buffer->spec->scalar ? (int)jb_scalar_size(buffer->spec->scalar) : 1;
        for (int stream = 0; stream < execution->stage->job->measure.streams; stream++) {
            jb_region region = {buffer->working[stream]->device,
                                jb_staged_initial(buffer, execution->start.set, stream)->device,
                                (long long)buffer->bytes};
            if (!jb_session_launch(session, session->streams[0], session->support.changes,
                                   buffer->bytes / 16, (void *[]){&region, &size, &tally}))
                return false;
        }
        tally += sizeof(jb_tally);
    }
    return true;
}

static bool refuse(jb_session *session, const jb_buffer *spec, const jb_tally *tally)
{
    static const char advice[] = "If that is meant, give it 'role: inout'";
    jb_arena *arena = &session->request;
    long long first_byte = (long long)~tally->first_miss;
    if (!spec->scalar)
        return JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                               "%s: %llu bytes of this input changed; the first is in %s[%lld]. %s",
                               spec->name, tally->misses, spec->name,
                               first_byte / spec->element_size, advice);
    jb_buffer by_lane = *spec;
    by_lane.complex = false;
    jb_output_field field = jb_values_whole(&by_lane);
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %lld values of this input changed; the first is %s: got %s, wanted %s. %s",
        spec->name, tally->misses, field.view.values,
        jb_values_name(arena, &field, first_byte / field.view.encoding.size),
        jb_values_text(arena, &field, tally->got), jb_values_text(arena, &field, tally->wanted),
        advice);
}

static bool judge(jb_session *session, const jb_execution *execution, const jb_tally *tally)
{
    JB_EACH (buffer, execution->stage->buffers) {
        if (buffer->spec->role != JB_ROLE_IN || !execution->is_last_on_inputs)
            continue;
        if (tally->misses > 0)
            return refuse(session, buffer->spec, tally);
        tally++;
    }
    return true;
}

const jb_pass jb_inputs_pass = {count_tallies, enqueue, judge, .finds_strays = true,
                                .may_blame_another = true};
