#include "worker/timers/gate.h"

#include <stdatomic.h>

enum { MOST_BEHIND_GATE = 512, MOST_READINGS = 4096 };
static const uint64_t LIMIT_NS = (uint64_t)(1e9 * JB_GATE_SECONDS);

typedef struct jb_gate {
    _Atomic unsigned *opened; // host memory that the gate kernel polls
    CUdeviceptr opened_on_device;
    unsigned ticket;
    size_t kernels_before;
    CUdeviceptr readings; // later ones replace earlier ones
    size_t reading_count;
} jb_gate;

bool jb_gate_start(jb_session *session)
{
    jb_gate *gate = session->gate = JB_NEW(&session->lasting, jb_gate);
    void *memory;
    if (!JB_CUDA(session, MemHostAlloc, &memory, sizeof *gate->opened, CU_MEMHOSTALLOC_DEVICEMAP))
        return false;
    gate->opened = memory;
    *gate->opened = 0;
    return JB_CUDA(session, MemHostGetDevicePointer, &gate->opened_on_device, memory, 0) &&
           JB_CUDA(session, MemAlloc, &gate->readings, MOST_READINGS * sizeof(float));
}

bool jb_gate_close(jb_session *session, jb_gate_timing timing)
{
    jb_gate *gate = session->gate;
    CUdeviceptr reading = gate->readings + gate->reading_count++ % MOST_READINGS * sizeof(float);
    gate->ticket++;
    gate->kernels_before = session->queued;
    return jb_session_launch(
        session, session->streams[0], session->support.gate, 1,
        (void *[]){&gate->opened_on_device, &gate->ticket, (void *)&LIMIT_NS, &timing, &reading});
}

void jb_gate_open(jb_session *session)
{
    *session->gate->opened = session->gate->ticket;
}

void jb_gate_relieve(jb_session *session)
{
    if (session->queued - session->gate->kernels_before >= MOST_BEHIND_GATE)
        jb_gate_open(session);
}

bool jb_gate_take_readings(jb_session *session, jb_reals *ghz)
{
    jb_gate *gate = session->gate;
    size_t count = gate->reading_count < MOST_READINGS ? gate->reading_count : MOST_READINGS;
    float readings[MOST_READINGS];
    gate->reading_count = 0;
    *ghz = (jb_reals){0};
    if (!jb_session_download(session, readings, gate->readings, count * sizeof *readings))
        return false;
    for (size_t i = 0; i < count; i++)
        JB_PUSH(&session->request, *ghz, readings[i]);
    return true;
}
