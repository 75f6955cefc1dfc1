#include "worker/timers/clocks.h"

#include "base/clock.h"
#include "stats/summary.h"
#include "worker/timers/gate.h"

// A GPU that has idled this long may have lowered its clocks.
static const double IDLE_SECONDS = 0.5;

// A clock moves in steps of about 0.8%.
static const double FULL_SHARE = 0.995;

bool jb_clocks_spin(jb_session *session, uint64_t nanoseconds, jb_spin *spin)
{
    size_t a_block_each = (size_t)session->gpu.sm_count * JB_SUPPORT_BLOCK - 1;
    return jb_session_query(session, session->support.spin, a_block_each,
                            (void *[]){&nanoseconds, &session->scratch}, spin, sizeof *spin);
}

// The clock has settled once it holds still at its rated speed, or for a good while at any other.
static bool settle_clocks(jb_session *session)
{
    const double steady = 0.005, near_rated = 0.97, patience = 0.1, most_seconds = 1;
    double start = jb_clock_seconds(), steady_since = start, level = -1, now = start;
    while (now - start < most_seconds && now - steady_since < patience) {
        jb_spin spin;
        if (!jb_clocks_spin(session, 1000000, &spin))
            return false;
        double ghz = spin.ghz;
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

static bool read_clock(jb_session *session, double *ghz)
{
    jb_reals readings;
    if (!jb_gate_close(session, (jb_gate_timing){.window_ns = 200000}))
        return false;
    jb_gate_open(session);
    if (!jb_gate_take_readings(session, &readings))
        return false;
    *ghz = *JB_LAST(readings);
    return true;
}

bool jb_clocks_wake(jb_session *session)
{
    double ghz;
    if (jb_clock_seconds() < session->idle_from)
        return true;
    if (!settle_clocks(session) || !read_clock(session, &ghz))
        return false;
    session->top_ghz = fmax(session->top_ghz, ghz);
    session->idle_from = jb_clock_seconds() + IDLE_SECONDS;
    return true;
}

// A gate's reading is short, so it is good to half a percent, and one in many may be low by chance.
bool jb_clocks_review(jb_session *session, bool *were_full)
{
    const size_t one_in = 32;
    const double slack = 0.005;
    jb_reals readings;
    size_t low = 0;
    if (!jb_gate_take_readings(session, &readings))
        return false;
    if (readings.count >= one_in)
        session->top_ghz =
            fmax(session->top_ghz, jb_summarise(readings.items, readings.count).median);
    JB_EACH (ghz, readings)
        low += *ghz < (FULL_SHARE - slack) * session->top_ghz;
    *were_full = low <= readings.count / one_in;
    session->idle_from = jb_clock_seconds() + IDLE_SECONDS;
    return true;
}

bool jb_clocks_rest(jb_session *session, double quiet_seconds, bool *was_low)
{
    const double patience = 2;
    double start = jb_clock_seconds(), full_since = start, ghz;
    do {
        if (!read_clock(session, &ghz))
            return false;
        if (ghz >= FULL_SHARE * session->top_ghz)
            continue;
        *was_low = true;
        full_since = jb_clock_seconds();
        if (full_since - start > patience) // the card has warmed, or someone else loads it
            session->top_ghz = ghz;
    } while (ghz < FULL_SHARE * session->top_ghz ||
             jb_clock_seconds() - full_since < quiet_seconds);
    return true;
}
