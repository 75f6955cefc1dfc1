#include "worker/execute.h"

#include "base/clock.h"
#include "worker/args/args.h"
#include "worker/contents.h"
#include "worker/steps/steps.h"
#include "worker/timers/gate.h"

typedef enum part { SET_UP, TIMED, TIMED_WITH_COPIES } part;

static bool enqueue_copies(jb_session *session, const jb_stage *stage, int stream, bool upward)
{
    CUstream queue = session->streams[stream];
    JB_EACH (buffer, stage->buffers) {
        if (upward ? !buffer->upload : !buffer->downloads)
            continue;
        CUdeviceptr device = buffer->working[stream]->device;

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
static bool enqueue_steps(jb_session *session, const jb_stage *stage, part wanted)
{
    bool copies = wanted == TIMED_WITH_COPIES;
    int streams = stage->job->measure.streams;
    for (int stream = 1; stream < streams; stream++)
        if (!follow(session, stream, 0))
            return false;
    for (int stream = 0; stream < streams; stream++) {
        if (copies && !enqueue_copies(session, stage, stream, true))
            return false;
        JB_EACH (step, stage->steps) {
            jb_gate_relieve(session);
            if (step->spec->untimed == (wanted == SET_UP) &&
                !jb_step_runners[step->spec->kind]->enqueue(session, stage, step, stream))
                return false;
        }
        if (copies && !enqueue_copies(session, stage, stream, false))
            return false;
    }
    for (int stream = 1; stream < streams; stream++)
        if (!follow(session, 0, stream))
            return false;
    return true;
}

jb_start jb_start_next(jb_stage *stage, int set)
{
    return (jb_start){set, .checked = true, .poison = stage->history.poisons++};
}

// An overrun most often copies from an input's band, so the others have another poison.
jb_region jb_band_region(const jb_staged_buffer *buffer, int stream, jb_start start)
{
    const jb_block *slot = buffer->working[stream];
    int poison = jb_poison(start.poison + (buffer->spec->role != JB_ROLE_IN));
    return (jb_region){slot->device,          0,          (long long)buffer->bytes,
                       (long long)slot->band, JB_NO_BYTE, start.checked ? poison : JB_NO_BYTE};
}

static jb_region plan_reset(const jb_stage *stage, const jb_staged_buffer *buffer, int stream,
                            jb_start start)
{
    const jb_job *job = stage->job;
    const jb_buffer *spec = buffer->spec;
    jb_block *slot = buffer->working[stream];
    jb_region region = jb_band_region(buffer, stream, start);
    jb_hash held = slot->holds;
    slot->holds = spec->role == JB_ROLE_IN ? jb_contents_key(job, spec, &spec->init, start.set)
                                           : jb_store_key(job->key, spec->name, 0);
    const jb_block *initial = jb_staged_initial(buffer, start.set, stream);
    if (spec->points)
        jb_hash_add_hash(&slot->holds, initial->holds);
    bool is_own = jb_hash_equal(held, slot->holds);
    if (initial)
        region.source = spec->role == JB_ROLE_IN && is_own ? 0 : initial->device;
    else if (spec->role == JB_ROLE_SCRATCH && !jb_job_has_checked_output(job))
        region.fill = is_own ? JB_NO_BYTE : 0; // with no check to pass, it keeps what it wrote
    else if (start.checked && !start.stale)
        region.fill = jb_poison(start.poison);
    return region;
}

static bool reset_buffers(jb_session *session, const jb_stage *stage, jb_start start)
{
    jb_arena scratch = {0};
    jb_region_list regions = {0};
    size_t items = 0;
    JB_EACH (buffer, stage->buffers) {
        for (int stream = 0; stream < stage->job->measure.streams; stream++) {
            jb_region region = plan_reset(stage, buffer, stream, start);
            if (!region.source && region.fill == JB_NO_BYTE && region.band_poison == JB_NO_BYTE)
                continue;
            JB_PUSH(&scratch, regions, region);
            items += buffer->bytes / 16 + 2 * (size_t)region.band;
        }
    }
    bool ok = jb_session_launch_over(session, session->support.reset, regions, items,
                                     (void *[]){NULL}, NULL);
    jb_arena_free(&scratch);
    return ok;
}

bool jb_stage_poison_shared(jb_session *session, const jb_stage *stage, jb_start start)
{
    enum { THREADS = 1024 };
    // A sanitizer has its own eye on shared memory, and tracks every byte that is written.
    if (!start.checked || !stage->uses_shared || session->store.unguarded)
        return true;
    int bytes = session->gpu.max_shared, poison = jb_poison(start.poison);
    CUlaunchConfig config = {
        (unsigned)session->gpu.sm_count, 1, 1, THREADS, 1, 1, (unsigned)bytes, session->streams[0]};
    session->queued++;
    return JB_CUDA(session, LaunchKernelEx, &config, session->support.poison_shared,
                   (void *[]){&bytes, &poison}, NULL);
}

// Another point may have left its own values in the module's variables, or in a texture's array.
static bool refresh_copies(jb_session *session, const jb_staged_buffer *buffer, int set, int stream)
{
    const jb_block *slot = buffer->working[stream];
    bool has_own_symbol =
        buffer->symbols && (stream == 0 || buffer->symbols[stream] != buffer->symbols[0]);
    return (!has_own_symbol ||
            jb_session_copy(session, buffer->symbols[stream], slot->device, buffer->bytes)) &&
           (buffer->spec->role != JB_ROLE_IN ||
            jb_textures_refresh(session, slot, jb_staged_initial(buffer, set, stream)));
}

bool jb_stage_prepare(jb_session *session, jb_stage *stage, jb_start start)
{
    if (!reset_buffers(session, stage, start))
        return false;
    JB_EACH (buffer, stage->buffers)
        for (int stream = 0; stream < stage->job->measure.streams; stream++)
            if (!refresh_copies(session, buffer, start.set, stream))
                return false;
    JB_EACH (constant, stage->constants)
        if (!jb_session_copy(session, constant->symbol, constant->value->device,
                             constant->value->bytes))
            return false;
    bool has_set_up = stage->steps.count > 0 && stage->steps.items[0].spec->untimed;
    return !has_set_up ||
           (jb_stage_poison_shared(session, stage, start) && enqueue_steps(session, stage, SET_UP));
}

static bool capture_graph(jb_session *session, jb_stage *stage)
{
    CUstream stream = session->streams[0];
    CUgraph graph;
    size_t before = session->queued;
    if (!JB_CUDA(session, StreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED) ||
        !enqueue_steps(session, stage, TIMED_WITH_COPIES) ||
        !JB_CUDA(session, StreamEndCapture, stream, &graph))
        return false;
    stage->graph_kernels = session->queued - before;
    session->queued = before;
    return JB_CUDA(session, GraphInstantiateWithFlags, &stage->graph, graph, 0) &&
           JB_CUDA(session, GraphDestroy, graph) &&
           JB_CUDA(session, GraphUpload, stage->graph, stream);
}

bool jb_stage_enqueue(jb_session *session, jb_stage *stage, jb_start start)
{
    const jb_measure *measure = &stage->job->measure;
    if (start.set > 0 && measure->copies != JB_COPIES_NONE) // the host has only the first set
        return enqueue_steps(session, stage, TIMED);
    if (measure->submit == JB_SUBMIT_DIRECT)
        return enqueue_steps(session, stage, TIMED_WITH_COPIES);
    if (!stage->graph && !capture_graph(session, stage))
        return false;
    session->queued += stage->graph_kernels;
    return JB_CUDA(session, GraphLaunch, stage->graph, session->streams[0]);
}

bool jb_stage_fetch_symbols(jb_session *session, const jb_stage *stage)
{
    JB_EACH (buffer, stage->buffers)
        for (int stream = 0; buffer->symbols && stream < stage->job->measure.streams; stream++)
            if (!jb_session_copy(session, buffer->working[stream]->device, buffer->symbols[stream],
                                 buffer->bytes))
                return false;
    return true;
}

bool jb_stage_execute(jb_session *session, jb_stage *stage, jb_start start)
{
    // What is still queued is the tool's own, and must not count against the kernel's limit.
    if (!jb_session_wait(session))
        return false;
    jb_session_announce(session, stage->subject, stage->job->measure.timeout);
    if (!jb_stage_prepare(session, stage, start) ||
        !jb_stage_poison_shared(session, stage, start) || !jb_session_wait(session))
        return false;
    double began = jb_clock_seconds();
    if (!jb_stage_enqueue(session, stage, start) || !jb_session_wait(session))
        return false;
    double seconds = jb_clock_seconds() - began;
    if (stage->history.seconds == 0)
        stage->history.findings.first_launch_ms = 1e3 * seconds;
    stage->history.findings.latest_launch_ms = 1e3 * seconds;
    stage->history.seconds = seconds;
    stage->executed = true;
    jb_session_announce(session, "checking the outputs", 0);
    return jb_stage_fetch_symbols(session, stage);
}
