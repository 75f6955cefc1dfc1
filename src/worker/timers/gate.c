#include "worker/timers/gate.h"

#include <stdatomic.h>

enum { MOST_BEHIND_GATE = 512 };
static const uint64_t LIMIT_NS = 200000000;

typedef struct jb_gate {
    _Atomic unsigned *opened; // host memory that the gate kernel polls
    CUdeviceptr opened_on_device;
    unsigned ticket;
    size_t kernels_before;
} jb_gate;

bool jb_gate_start(jb_session *session)
{
    jb_gate *gate = session->gate = JB_NEW(&session->lasting, jb_gate);
    void *memory;
    if (!JB_CUDA(session, MemHostAlloc, &memory, sizeof *gate->opened, CU_MEMHOSTALLOC_DEVICEMAP))
        return false;
    gate->opened = memory;
    *gate->opened = 0;
    return JB_CUDA(session, MemHostGetDevicePointer, &gate->opened_on_device, memory, 0);
}

bool jb_gate_close(jb_session *session)
{
    jb_gate *gate = session->gate;
    gate->ticket++;
    gate->kernels_before = session->queued.kernels;
    return jb_session_launch(session, session->streams[0], session->support.gate, 1,
                             (void *[]){&gate->opened_on_device, &gate->ticket, (void *)&LIMIT_NS});
}

void jb_gate_open(jb_session *session)
{
    *session->gate->opened = session->gate->ticket;
}

void jb_gate_relieve(jb_session *session)
{
    if (session->queued.kernels - session->gate->kernels_before >= MOST_BEHIND_GATE)
        jb_gate_open(session);
}
