#include "worker/steps/serve.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/wire.h"
#include "job/order.h"
#include "worker/collect/nvml.h"

typedef struct device_memory {
    CUdeviceptr address;
    size_t bytes;
} device_memory;

typedef struct host_memory {
    void *address;
    size_t bytes;
} host_memory;

// What the operations work with. It is kept from one request to the next, because pinning memory
// takes longer than copying it, and lasts as long as the worker.
static struct {
    CUfunction nothing, scramble;
    CUevent start, end, untimed;
    device_memory source, destination;
    host_memory pageable, pinned;
    CUgraphExec graph;
    int graph_kernels;
} kit;

static bool load_kit(jb_session *session, jb_bytes image)
{
    CUmodule module;
    return kit.untimed ||
           (JB_CUDA(session, ModuleLoadDataEx, &module, image.data, 0, NULL, NULL) &&
            JB_CUDA(session, ModuleGetFunction, &kit.nothing, module, "probe_nothing") &&
            JB_CUDA(session, ModuleGetFunction, &kit.scramble, module, "probe_scramble") &&
            JB_CUDA(session, EventCreate, &kit.start, CU_EVENT_DEFAULT) &&
            JB_CUDA(session, EventCreate, &kit.end, CU_EVENT_DEFAULT) &&
            JB_CUDA(session, EventCreate, &kit.untimed, CU_EVENT_DISABLE_TIMING));
}

// Any failure here or below spoils the session, so nothing half made is used again.
static bool reserve_on_device(jb_session *session, device_memory *memory, size_t bytes)
{
    if (memory->bytes >= bytes)
        return true;
    size_t words = bytes / sizeof(uint64_t);
    memory->bytes = bytes;
    return (!memory->address || JB_CUDA(session, MemFree, memory->address)) &&
           JB_CUDA(session, MemAlloc, &memory->address, bytes) &&
           jb_session_launch(session, session->streams[0], kit.scramble, words,
                             (void *[]){&memory->address, &words});
}

static host_memory *host_side(const jb_probe_operation *operation)
{
    return operation->pinned ? &kit.pinned : &kit.pageable;
}

static bool allocate_pageable(jb_session *session, size_t bytes)
{
    enum { PAGE_BYTES = 4096 };
    free(kit.pageable.address);
    if (posix_memalign(&kit.pageable.address, PAGE_BYTES, bytes) == 0)
        return true;
    session->reply.spoiled = true;
    return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED, "the host has too little memory");
}

static bool allocate_pinned(jb_session *session, size_t bytes)
{
    return (!kit.pinned.address || JB_CUDA(session, MemFreeHost, kit.pinned.address)) &&
           JB_CUDA(session, MemHostAlloc, &kit.pinned.address, bytes, 0);
}

// Pages that were never written all map to one page of zeros, which would upload from the cache.
static bool reserve_on_host(jb_session *session, const jb_probe_operation *operation)
{
    host_memory *memory = host_side(operation);
    size_t bytes = operation->bytes;
    if (memory->bytes >= bytes)
        return true;
    memory->bytes = bytes;
    return (operation->pinned ? allocate_pinned(session, bytes)
                              : allocate_pageable(session, bytes)) &&
           jb_session_download(session, memory->address, kit.source.address, bytes);
}

static bool launch_directly(jb_session *session, int kernels)
{
    for (int i = 0; i < kernels; i++)
        if (!jb_session_launch(session, session->streams[0], kit.nothing, 1, NULL))
            return false;
    return true;
}

static bool capture_graph(jb_session *session, int kernels)
{
    CUstream stream = session->streams[0];
    CUgraph graph;
    if (kit.graph_kernels == kernels)
        return true;
    kit.graph_kernels = kernels;
    return (!kit.graph || JB_CUDA(session, GraphExecDestroy, kit.graph)) &&
           JB_CUDA(session, StreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED) &&
           launch_directly(session, kernels) &&
           JB_CUDA(session, StreamEndCapture, stream, &graph) &&
           JB_CUDA(session, GraphInstantiateWithFlags, &kit.graph, graph, 0) &&
           JB_CUDA(session, GraphDestroy, graph);
}

static bool prepare(jb_session *session, const jb_probe_operation *operation)
{
    return reserve_on_device(session, &kit.source, operation->bytes) &&
           (operation->action == JB_PROBE_DEVICE_COPY
                ? reserve_on_device(session, &kit.destination, operation->bytes)
                : reserve_on_host(session, operation)) &&
           (!operation->graph || capture_graph(session, operation->kernels)) &&
           jb_session_wait(session);
}

// The first copy keeps the GPU busy while the second is queued, so the host's pace is not timed.
// It also leaves the L2 as full of writes as the second will.
static bool time_device_copy(jb_session *session, size_t bytes, double *seconds)
{
    CUdeviceptr to = kit.destination.address, from = kit.source.address;
    float milliseconds;
    if (!jb_session_copy(session, to, from, bytes) ||
        !JB_CUDA(session, EventRecord, kit.start, session->streams[0]) ||
        !jb_session_copy(session, to, from, bytes) ||
        !JB_CUDA(session, EventRecord, kit.end, session->streams[0]) || !jb_session_wait(session) ||
        !JB_CUDA(session, EventElapsedTime, &milliseconds, kit.start, kit.end))
        return false;
    *seconds = milliseconds / 1e3;
    return true;
}

static bool launch(jb_session *session, const jb_probe_operation *operation)
{
    return operation->graph ? JB_CUDA(session, GraphLaunch, kit.graph, session->streams[0])
                            : launch_directly(session, operation->kernels);
}

static bool record_event(jb_session *session)
{
    return JB_CUDA(session, EventRecord, kit.untimed, session->streams[0]);
}

static bool call_driver(jb_session *session, const jb_probe_operation *operation, CUstream *created)
{
    void *host = host_side(operation)->address;
    switch (operation->action) {
    case JB_PROBE_UPLOAD:
        return jb_session_upload(session, kit.source.address, host, operation->bytes);
    case JB_PROBE_DOWNLOAD:
        return jb_session_download(session, host, kit.source.address, operation->bytes);
    case JB_PROBE_LAUNCH: return launch(session, operation);
    case JB_PROBE_LAUNCH_AND_WAIT: return launch(session, operation) && jb_session_wait(session);
    case JB_PROBE_CREATE_STREAM:
        return JB_CUDA(session, StreamCreate, created, CU_STREAM_NON_BLOCKING);
    case JB_PROBE_WAIT_FOR_STREAM: return jb_session_wait(session);
    case JB_PROBE_RECORD_EVENT: return record_event(session);
    case JB_PROBE_RECORD_EVENT_AND_WAIT:
        return record_event(session) && JB_CUDA(session, EventSynchronize, kit.untimed);
    case JB_PROBE_DEVICE_COPY: break;
    }
    return false;
}

// Every sample starts and ends with an idle stream.
static bool take_sample(jb_session *session, const jb_probe_operation *operation, double *seconds)
{
    if (operation->action == JB_PROBE_DEVICE_COPY)
        return time_device_copy(session, operation->bytes, seconds);
    CUstream created = NULL;
    double start = jb_clock_seconds();
    bool ok = call_driver(session, operation, &created);
    *seconds = jb_clock_seconds() - start;
    return ok && (!created || JB_CUDA(session, StreamDestroy, created)) && jb_session_wait(session);
}

bool jb_probe_serve(jb_session *session, const jb_gpu_request *request)
{
    jb_probe_order order = {0};
    session->activity = "the probe";
    if (!jb_wire_read(&session->request, request->image, &jb_probe_order_shape, &order) ||
        !load_kit(session, order.kernels))
        return false;
    JB_EACH (operation, order.operations)
        if (!prepare(session, operation))
            return false;
    JB_EACH (position, order.samples) {
        double seconds;
        if (!take_sample(session, &order.operations.items[*position], &seconds))
            return false;
        // In whole nanoseconds, and never none: a ratio needs a positive time.
        JB_PUSH(&session->request, session->reply.times, fmax(round(1e9 * seconds), 1) / 1e3);
    }
    session->reply.reading = jb_nvml_read();
    return true;
}
