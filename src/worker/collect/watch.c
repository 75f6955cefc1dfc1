#include "worker/collect/watch.h"

#include <math.h>

#include "base/clock.h"
#include "worker/collect/nvml.h"

// A GPU that has idled this long may have lowered its clocks.
static const double IDLE_SECONDS = 0.5;
static const double SECONDS_BETWEEN_READINGS = 0.1;

// Processes take turns of a millisecond or two, so a spin this long meets any that has work.
enum { NEIGHBOUR_SPIN_NS = 5000000, NOTABLE_PAUSE_NS = 200000 };

bool jb_watch_spin(jb_session *session, uint64_t nanoseconds, jb_tally *tally)
{
    size_t a_block_each = (size_t)session->gpu.sm_count * JB_SUPPORT_BLOCK - 1;
    return jb_session_query(session, session->support.spin, a_block_each,
                            (void *[]){&nanoseconds, &session->scratch}, tally, sizeof *tally);
}

// The clock has settled once it holds still at its rated speed, or for a good while at any other.
static bool settle_clocks(jb_session *session)
{
    const double steady = 0.005, near_rated = 0.97, patience = 0.1, most_seconds = 1;
    double start = jb_clock_seconds(), steady_since = start, level = -1, now = start;
    while (now - start < most_seconds && now - steady_since < patience) {
        jb_tally tally;
        if (!jb_watch_spin(session, 1000000, &tally))
            return false;
        double ghz = tally.real_sum;
        if (fabs(ghz - level) > steady * ghz) {
            level = ghz;
            steady_since = now;
        } else if (ghz * 1e6 >= near_rated * session->gpu.sm_clock_khz) {
            break;
        }
        now = jb_clock_seconds();
    }
    return true;
}

bool jb_watch_before_batch(jb_session *session)
{
    return jb_clock_seconds() < session->watch.idle_from || settle_clocks(session);
}

// An idle process that merely holds the GPU disturbs nothing.
static bool look_for_pauses(jb_session *session, jb_gpu_reading *reading)
{
    jb_tally tally;
    if (!jb_watch_spin(session, NEIGHBOUR_SPIN_NS, &tally))
        return false;
    reading->interrupted = tally.longest_pause_ns > NOTABLE_PAUSE_NS;
    return true;
}

bool jb_watch_after_batch(jb_session *session)
{
    jb_gpu_reading *reading = &session->reply.reading;
    session->watch.idle_from = jb_clock_seconds() + IDLE_SECONDS;
    if (jb_clock_seconds() < session->watch.next_reading || reading->interrupted)
        return true;
    *reading = jb_nvml_read();
    if (reading->other_processes > 0 && !look_for_pauses(session, reading))
        return false;
    session->watch.next_reading = jb_clock_seconds() + SECONDS_BETWEEN_READINGS;
    return true;
}
