// The state of the card while samples are taken: its clocks, and who else is using it.
#include "base/clock.h"
#include "worker/collect/collectors.h"
#include "worker/collect/nvml.h"
#include "worker/timers/clocks.h"

static const double SECONDS_BETWEEN_READINGS = 0.1;

// Processes take turns of a millisecond or two, so a spin this long meets any that has work.
enum { NEIGHBOUR_SPIN_NS = 5000000, NOTABLE_PAUSE_NS = 200000 };

bool jb_collect_conditions(jb_session *session, jb_stage *stage)
{
    (void)stage;
    jb_gpu_reading *reading = &session->reply.reading;
    jb_spin spin = {0};
    if (jb_clock_seconds() < session->next_reading)
        return true;
    *reading = jb_nvml_read();
    // An idle process that merely holds the GPU disturbs nothing.
    if (reading->other_processes > 0 && !jb_clocks_spin(session, NEIGHBOUR_SPIN_NS, &spin))
        return false;
    reading->interrupted = spin.longest_pause_ns > NOTABLE_PAUSE_NS;
    session->next_reading = jb_clock_seconds() + SECONDS_BETWEEN_READINGS;
    return true;
}
