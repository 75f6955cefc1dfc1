#include "base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double jb_clock_seconds(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        abort(); // POSIX guarantees this clock
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void jb_trace(const char *event)
{
    if (getenv("JITBENCH_TRACE"))
        fprintf(stderr, "trace %.4f %s\n", jb_clock_seconds(), event);
}
