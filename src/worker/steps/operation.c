// Calls of the driver, which `probe` times.
#include "worker/steps/steps.h"

// What an operation works with. Those of one size share it.
typedef struct means {
    jb_operation operation;
    jb_block *source, *other; // `other` is the far side of a copy
    struct handles {
        CUevent event;
        CUstream created;
    } * handles;
} means;

static bool take_block(jb_session *session, jb_stage *stage, const char *purpose,
                       jb_memory_kind kind, size_t bytes, jb_block **block)
{
    if (!jb_store_block(session, jb_hash_of_string(purpose), kind, bytes, block))
        return false;
    JB_PUSH(&stage->arena, stage->blocks, *block);
    return true;
}

// Copies move bits that look random, since constant ones draw less power and may compress. Host
// pages that were never written would all be one page of zeros, which uploads from the cache.
static bool ready_copy(jb_session *session, jb_stage *stage, means *own)
{
    size_t bytes = (size_t)own->operation.bytes, words = bytes / sizeof(uint64_t);
    jb_memory_kind host =
        stage->job->measure.copies == JB_COPIES_PINNED ? JB_MEMORY_PINNED : JB_MEMORY_PAGEABLE;
    bool within = own->operation.action == JB_ACTION_DEVICE_COPY;
    return take_block(session, stage, "source", JB_MEMORY_DEVICE, bytes, &own->source) &&
           take_block(session, stage, "other", within ? JB_MEMORY_DEVICE : host, bytes,
                      &own->other) &&
           jb_session_launch(session, session->streams[0], session->support.scramble, words,
                             (void *[]){&own->source->device, &words}) &&
           (within || jb_session_download(session, own->other->host, own->source->device, bytes));
}

static bool ready(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    means *own = step->own = JB_NEW(&stage->arena, means);
    own->operation = *(const jb_operation *)step->spec->call.parameters.items->bytes.data;
    own->handles =
        jb_store_note(&session->store, jb_hash_of_string("handles"), sizeof *own->handles);
    return (own->handles->event ||
            JB_CUDA(session, EventCreate, &own->handles->event, CU_EVENT_DISABLE_TIMING)) &&
           (own->operation.bytes == 0 || ready_copy(session, stage, own));
}

static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    (void)stage;
    const means *own = step->own;
    struct handles *handles = own->handles;
    CUstream queue = session->streams[stream], created = handles->created;
    size_t bytes = (size_t)own->operation.bytes;
    switch (own->operation.action) {
    case JB_ACTION_DEVICE_COPY:
        return jb_session_copy(session, own->other->device, own->source->device, bytes);
    case JB_ACTION_UPLOAD:
        return jb_session_upload(session, own->source->device, own->other->host, bytes);
    case JB_ACTION_DOWNLOAD:
        return jb_session_download(session, own->other->host, own->source->device, bytes);
    case JB_ACTION_LAUNCH:
        return jb_session_launch(session, queue, session->support.nothing, 1, NULL);
    case JB_ACTION_CREATE_STREAM:
        return JB_CUDA(session, StreamCreate, &handles->created, CU_STREAM_NON_BLOCKING);
    case JB_ACTION_DESTROY_STREAM:
        handles->created = NULL;
        return !created || JB_CUDA(session, StreamDestroy, created);
    case JB_ACTION_WAIT_FOR_STREAM: return jb_session_wait(session);
    case JB_ACTION_RECORD_EVENT: return JB_CUDA(session, EventRecord, handles->event, queue);
    case JB_ACTION_WAIT_FOR_EVENT: return JB_CUDA(session, EventSynchronize, handles->event);
    }
    return false;
}

const jb_step_runner jb_operation_runner = {ready, enqueue};
