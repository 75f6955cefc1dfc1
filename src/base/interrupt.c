#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

static atomic_bool pending;

// timeout, sudo and job schedulers can deliver one signal twice, so a quick second is no demand.
static void note_signal(int number)
{
    enum { ECHO_MILLISECONDS = 500 };
    static atomic_llong first;
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time); // POSIX guarantees this clock
    long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000, unset = 0;
    pending = true;
    if (!atomic_compare_exchange_strong(&first, &unset, now) && now - first > ECHO_MILLISECONDS &&
        signal(number, SIG_DFL) != SIG_ERR)
        (void)raise(number);
}

bool jb_interrupt_catch(jb_error *error)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, hangup;
    // Under nohup, a closed terminal is to change nothing.
    if (sigaction(SIGINT, &action, NULL) != 0 || sigaction(SIGTERM, &action, NULL) != 0 ||
        sigaction(SIGHUP, NULL, &hangup) != 0 ||
        (hangup.sa_handler != SIG_IGN && sigaction(SIGHUP, &action, NULL) != 0))
        return JB_FAIL(error, JB_EXIT_MACHINE, "cannot catch signals: %s", strerror(errno));
    return true;
}

bool jb_interrupt_pending(void)
{
    return pending;
}

bool jb_interrupt_check(jb_error *error)
{
    return !pending || JB_FAIL(error, JB_EXIT_INTERRUPTED, "interrupted");
}
