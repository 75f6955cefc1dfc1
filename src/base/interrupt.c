#include "base/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool pending;

static void note_signal(int number)
{
    (void)number;
    pending = true;
}

bool jb_interrupt_catch(jb_error *error)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    if (sigaction(SIGINT, &action, NULL) != 0 || sigaction(SIGTERM, &action, NULL) != 0)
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
