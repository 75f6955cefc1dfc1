// Joules for one execution: the card's power, from its energy counter, over the rate of executions
// back to back. A read of the counter can outlast all that the driver will queue, so a thread of
// its own does the reading while this one keeps the GPU fed.
#include <math.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mutex.h"
#include "worker/collect/collectors.h"
#include "worker/collect/nvml.h"

// The counter's own sensor lags, so the first stretch under load is left out.
static const double SETTLING_SECONDS = 0.4, WINDOW_SECONDS = 0.8, BURST_SECONDS = 0.005;

typedef struct meter {
    atomic_bool settled, done;
    double watts; // NaN if there is no counter, or it never moves
} meter;

// A moment when the counter was seen to move.
typedef struct step {
    double seconds, joules;
} step;

static step first_step_after(double moment)
{
    const double patience = 1;
    double before = jb_nvml_joules();
    while (!isnan(before) && jb_clock_seconds() < moment + patience) {
        (void)usleep(1000); // waking early only means one more look
        double joules = jb_nvml_joules(), seconds = jb_clock_seconds();
        if (seconds >= moment && joules > before)
            return (step){seconds, joules};
        before = joules;
    }
    return (step){jb_clock_seconds(), NAN};
}

static void *read_power(void *argument)
{
    meter *card = argument;
    step first = first_step_after(jb_clock_seconds() + SETTLING_SECONDS);
    card->settled = true;
    step last = isnan(first.joules) ? first : first_step_after(first.seconds + WINDOW_SECONDS);
    card->watts = (last.joules - first.joules) / (last.seconds - first.seconds);
    card->done = true;
    return NULL;
}

// Runs at least one burst, and goes on until the flag is set.
static bool run_until(jb_session *session, jb_stage *stage, const atomic_bool *flag,
                      double *seconds_each)
{
    int64_t burst = (int64_t)ceil(BURST_SECONDS / stage->history.seconds), executions = 0;
    double start = jb_clock_seconds();
    do {
        jb_session_announce(session, stage->subject,
                            stage->job->measure.timeout +
                                4 * (double)burst * stage->history.seconds);
        for (int64_t i = 0; i < burst; i++, executions++)
            if (!jb_stage_prepare(session, stage, (jb_start){0}) ||
                !jb_stage_enqueue(session, stage, (jb_start){0}))
                return false;
        if (!jb_session_wait(session))
            return false;
    } while (!*flag);
    *seconds_each = (jb_clock_seconds() - start) / (double)executions;
    return true;
}

bool jb_collect_energy(jb_session *session, jb_stage *stage)
{
    meter card = {0};
    pthread_t reader;
    double seconds_each;
    if (pthread_create(&reader, NULL, read_power, &card) != 0)
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED, "a thread could not be started");
    bool ran = run_until(session, stage, &card.settled, &seconds_each) &&
               run_until(session, stage, &card.done, &seconds_each);
    jb_thread_join(reader);
    if (!ran)
        return false;
    if (isnan(card.watts))
        return JB_SESSION_FAIL(
            session, JB_STATUS_SKIPPED,
            "NVML is missing, or this GPU has no energy counter; 'jitbench doctor' shows which");
    session->reply.energy = (jb_energy_record){card.watts * seconds_each, card.watts};
    return true;
}
