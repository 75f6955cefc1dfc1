// Calls a host function of the source with device pointers. It may put work on any stream.
#include <string.h>

#include "worker/library.h"
#include "worker/steps/steps.h"

static const jb_module *module_of(const jb_stage *stage, const jb_staged_step *step)
{
    return &stage->job->modules.items[step->spec->call.module];
}

static bool ready(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    jb_host_entry **entry = step->own = JB_NEW(&stage->arena, jb_host_entry *);
    stage->uses_shared = true;
    return jb_host_library_entry(session, module_of(stage, step), step->spec->call.symbol, entry);
}

// An older driver can hold back only the default stream, and those that wait for it.
static bool make_all_follow(jb_session *session, int stream)
{
    CUevent joint = session->joints[stream];
    if (!JB_CUDA(session, EventRecord, joint, session->streams[stream]))
        return false;
    return session->driver.CtxWaitEvent
               ? JB_CUDA(session, CtxWaitEvent, session->context, joint)
               : JB_CUDA(session, StreamWaitEvent, CU_STREAM_LEGACY, joint, 0);
}

static bool follow_default_stream(jb_session *session, int stream)
{
    CUevent joint = session->joints[stream];
    return JB_CUDA(session, EventRecord, joint, CU_STREAM_LEGACY) &&
           JB_CUDA(session, StreamWaitEvent, session->streams[stream], joint, 0);
}

static bool call(jb_session *session, const jb_stage *stage, const jb_staged_step *step, int stream)
{
    void **parameters = step->parameters[stream];
    JB_EACH (position, step->spec->call.stream_parameters)
        memcpy(parameters[*position], &session->streams[stream], sizeof(CUstream));
    (*(jb_host_entry **)step->own)(parameters);
    return jb_host_library_check(session, module_of(stage, step));
}

// Behind the gate the host cannot wait, so the GPU keeps the order; the timer then waits for all.
static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    if (session->behind_gate)
        return make_all_follow(session, stream) && call(session, stage, step, stream) &&
               follow_default_stream(session, stream);
    return JB_CUDA(session, StreamSynchronize, session->streams[stream]) &&
           call(session, stage, step, stream) && jb_session_wait_for_all(session);
}

const jb_step_runner jb_call_runner = {ready, enqueue};
