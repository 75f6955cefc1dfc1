// Runs a CPU reference on copies of the buffers.
#include "worker/args/args.h"
#include "worker/library.h"
#include "worker/steps/steps.h"

static bool ready(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    const jb_call *call = &step->spec->call;
    step->own = JB_NEW(&stage->arena, jb_host_entry *);
    return jb_host_library_entry(session, &stage->job->modules.items[call->module], call->symbol,
                                 step->own);
}

static void move_tables(const jb_job *job, jb_block **copies, const CUdeviceptr *on_host,
                        const CUdeviceptr *from, const CUdeviceptr *to)
{
    for (size_t i = 0; i < job->buffers.count; i++) {
        size_t band = on_host[i] - (uintptr_t)copies[i]->host;
        jb_table_move(job, &job->buffers.items[i], from, to, (char *)copies[i]->host + band);
    }
}

// The guard bands travel with the data, so that an overrun on the CPU is found like any other.
static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    const jb_job *job = stage->job;
    jb_host_entry *entry = *(jb_host_entry **)step->own;
    jb_block **copies = JB_NEW_ARRAY(&session->request, jb_block *, job->buffers.count);
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[stream];
        if (!jb_store_block(session, jb_store_key((jb_hash){0}, "host copy", (int64_t)i),
                            JB_MEMORY_PAGEABLE, stage->buffers.items[i].bytes + 2 * working->band,
                            &copies[i]) ||
            !jb_session_download(session, copies[i]->host, working->device - working->band,
                                 copies[i]->bytes))
            return false;
        addresses[i] = (uintptr_t)copies[i]->host + working->band;
    }
    CUdeviceptr *on_device = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++)
        on_device[i] = stage->buffers.items[i].working[stream]->device;
    move_tables(job, copies, addresses, on_device, addresses);
    void **parameters;
    if (!jb_parameters_patch(session, &session->request, job, &step->spec->call, addresses, 0,
                             &parameters))
        return false;
    entry(parameters);
    move_tables(job, copies, addresses, addresses, on_device);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_block *working = stage->buffers.items[i].working[stream];
        if (!jb_session_upload(session, working->device - working->band, copies[i]->host,
                               copies[i]->bytes))
            return false;
    }
    return true;
}

const jb_step_runner jb_host_runner = {ready, enqueue};
