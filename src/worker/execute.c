#include "worker/execute.h"

#include "base/clock.h"
#include "worker/steps/steps.h"
#include "worker/timers/gate.h"

static bool enqueue_copies(jb_session *session, const jb_stage *stage, int stream, bool upward)
{
    CUstream queue = session->streams[stream];
    JB_EACH (buffer, stage->buffers) {
        if (upward ? !buffer->upload : !buffer->downloads)
            continue;
        CUdeviceptr device = buffer->working[stream]->device;
        session->queued.copies++;
        if (!(upward ? JB_CUDA(session, MemcpyHtoDAsync, device, buffer->upload->host,
                               buffer->bytes, queue)
                     : JB_CUDA(session, MemcpyDtoHAsync, buffer->downloads[stream]->host, device,
                               buffer->bytes, queue)))
            return false;
    }
    return true;
}

static bool follow(jb_session *session, int later, int earlier)
{
    return JB_CUDA(session, EventRecord, session->joints[earlier], session->streams[earlier]) &&
           JB_CUDA(session, StreamWaitEvent, session->streams[later], session->joints[earlier], 0);
}

// The other streams start where the first one stands, and it then waits for them.
static bool enqueue_steps(jb_session *session, const jb_stage *stage, bool timed)
{
    int streams = stage->job->measure.streams;
    for (int stream = 1; stream < streams; stream++)
        if (!follow(session, stream, 0))
            return false;
    for (int stream = 0; stream < streams; stream++) {
        if (timed && !enqueue_copies(session, stage, stream, true))
            return false;
        JB_EACH (step, stage->steps) {
            jb_gate_relieve(session);
            if (step->spec->untimed != timed &&
                !jb_step_runners[step->spec->kind]->enqueue(session, stage, step, stream))
                return false;
        }
        if (timed && !enqueue_copies(session, stage, stream, false))
            return false;
    }
    for (int stream = 1; stream < streams; stream++)
        if (!follow(session, 0, stream))
            return false;
    return true;
}

static bool restore(jb_session *session, const jb_stage *stage, const jb_staged_buffer *buffer,
                    int poison)
{
    jb_role role = buffer->spec->role;
    for (int stream = 0; stream < stage->job->measure.streams; stream++) {
        CUdeviceptr working = buffer->working[stream]->device;
        if (role == JB_ROLE_OUT && poison != JB_NO_POISON &&
            !jb_session_set(session, working, poison, buffer->bytes))
            return false;
        if (role != JB_ROLE_IN && buffer->initial &&
            !jb_session_copy(session, working, buffer->initial->device, buffer->bytes))
            return false;
    }
    // Another point may have left its own values in the module's variable.
    return !buffer->symbol ||
           jb_session_copy(session, buffer->symbol, buffer->working[0]->device, buffer->bytes);
}

bool jb_stage_prepare(jb_session *session, jb_stage *stage, int poison)
{
    JB_EACH (buffer, stage->buffers)
        if (!restore(session, stage, buffer, poison))
            return false;
    JB_EACH (constant, stage->constants)
        if (!jb_session_copy(session, constant->symbol, constant->value->device,
                             constant->value->bytes))
            return false;
    bool has_set_up = stage->steps.count > 0 && stage->steps.items[0].spec->untimed;
    return !has_set_up || enqueue_steps(session, stage, false);
}

bool jb_stage_is_one_launch(const jb_stage *stage)
{
    const jb_measure *measure = &stage->job->measure;
    size_t timed = 0;
    JB_EACH (step, stage->steps)
        timed += !step->spec->untimed;
    return timed == 1 && measure->streams == 1 && measure->copies == JB_COPIES_NONE;
}

static bool capture_graph(jb_session *session, jb_stage *stage)
{
    CUstream stream = session->streams[0];
    CUgraph graph;
    jb_queued before = session->queued;
    if (!JB_CUDA(session, StreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED) ||
        !enqueue_steps(session, stage, true) || !JB_CUDA(session, StreamEndCapture, stream, &graph))
        return false;
    stage->graph_queues = (jb_queued){session->queued.kernels - before.kernels,
                                      session->queued.copies - before.copies};
    session->queued = before;
    return JB_CUDA(session, GraphInstantiateWithFlags, &stage->graph, graph, 0) &&
           JB_CUDA(session, GraphDestroy, graph) &&
           JB_CUDA(session, GraphUpload, stage->graph, stream);
}

bool jb_stage_enqueue(jb_session *session, jb_stage *stage)
{
    if (stage->job->measure.submit == JB_SUBMIT_DIRECT)
        return enqueue_steps(session, stage, true);
    if (!stage->graph && !capture_graph(session, stage))
        return false;
    session->queued.kernels += stage->graph_queues.kernels;
    session->queued.copies += stage->graph_queues.copies;
    return JB_CUDA(session, GraphLaunch, stage->graph, session->streams[0]);
}

static bool fetch_symbols(jb_session *session, const jb_stage *stage)
{
    JB_EACH (buffer, stage->buffers)
        for (int stream = 0; buffer->symbol && stream < stage->job->measure.streams; stream++)
            if (!jb_session_copy(session, buffer->working[stream]->device, buffer->symbol,
                                 buffer->bytes))
                return false;
    return true;
}

bool jb_stage_execute(jb_session *session, jb_stage *stage, int poison)
{
    // What is still queued is the tool's own, and must not count against the kernel's limit.
    if (!jb_session_wait(session))
        return false;
    jb_session_announce(session, stage->subject, stage->job->measure.timeout);
    if (!jb_stage_prepare(session, stage, poison) || !jb_session_wait(session))
        return false;
    double start = jb_clock_seconds();
    if (!jb_stage_enqueue(session, stage) || !jb_session_wait(session))
        return false;
    double seconds = jb_clock_seconds() - start;
    if (stage->seconds == 0)
        stage->findings.first_launch_ms = 1e3 * seconds;
    stage->seconds = seconds;
    stage->executed = true;
    jb_session_announce(session, "checking the outputs", 0);
    return fetch_symbols(session, stage);
}
