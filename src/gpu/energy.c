// Joules for one execution, from the card's energy counter over a second of executions back to
// back.
#include <math.h>

#include "base/clock.h"
#include "gpu/nvml.h"
#include "gpu/timing.h"

// The counter's own sensor lags, so the first stretch under load is left out.
static const double SETTLING_SECONDS = 0.4, WINDOW_SECONDS = 0.8, BURST_SECONDS = 0.005;

// The moment when the counter was seen to move.
typedef struct step {
    double seconds, joules;
    int64_t executions;
} step;

static bool run_burst(jb_session *session, jb_stage *stage, int64_t count)
{
    jb_session_announce(session, stage->subject,
                        stage->job->measure.timeout + 4 * (double)count * stage->seconds);
    for (int64_t i = 0; i < count; i++)
        if (!jb_stage_prepare(session, stage, JB_NO_POISON) || !jb_stage_enqueue(session, stage))
            return false;
    return true;
}

// Keeps the GPU busy for `seconds`, and on until the counter moves; its joules are NaN if it never
// does.
static bool run_until_step(jb_session *session, jb_stage *stage, double seconds, step *now)
{
    const double patience = 1;
    int64_t burst = (int64_t)ceil(BURST_SECONDS / stage->seconds);
    for (double start = now->seconds, before = NAN;; before = now->joules) {
        if (!run_burst(session, stage, burst))
            return false;
        // Read while the burst runs, so that the GPU doesn't idle for it.
        now->joules = jb_nvml_joules();
        if (!jb_session_wait(session))
            return false;
        now->seconds = jb_clock_seconds();
        now->executions += burst;
        if (isnan(now->joules) || (now->seconds - start >= seconds && now->joules > before))
            return true;
        if (now->seconds - start > seconds + patience + 2 * stage->seconds) {
            now->joules = NAN;
            return true;
        }
    }
}

bool jb_stage_measure_energy(jb_session *session, jb_stage *stage)
{
    session->store.turn++;
    if (!jb_timing_stop_tracing(session) || !jb_stage_place(session, stage) ||
        !jb_stage_execute(session, stage, JB_NO_POISON))
        return false;
    step first = {.seconds = jb_clock_seconds()};
    if (!run_until_step(session, stage, SETTLING_SECONDS, &first))
        return false;
    step last = first;
    if (!isnan(first.joules) && !run_until_step(session, stage, WINDOW_SECONDS, &last))
        return false;
    double joules = last.joules - first.joules;
    if (isnan(joules))
        return JB_SESSION_FAIL(
            session, JB_STATUS_SKIPPED,
            "NVML is missing, or this GPU has no energy counter; 'jitbench doctor' shows which");
    session->reply.energy =
        (jb_energy_record){joules / (double)(last.executions - first.executions),
                           joules / (last.seconds - first.seconds)};
    return true;
}
