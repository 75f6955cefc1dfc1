#include "worker/timers/clocks.h"

#include "base/clock.h"

// A GPU that has idled this long may have lowered its clocks.
static const double IDLE_SECONDS = 0.5;

bool jb_clocks_spin(jb_session *session, uint64_t nanoseconds, jb_tally *tally)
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
        if (!jb_clocks_spin(session, 1000000, &tally))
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

bool jb_clocks_wake(jb_session *session)
{
    return jb_clock_seconds() < session->idle_from || settle_clocks(session);
}

void jb_clocks_note_use(jb_session *session)
{
    session->idle_from = jb_clock_seconds() + IDLE_SECONDS;
}
