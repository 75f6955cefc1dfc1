// Host time.
#pragma once

// Seconds on a clock that never steps back, from an arbitrary start.
double jb_clock_seconds(void);

// With $JITBENCH_TRACE set, prints the event and the time on stderr: a profile across processes.
void jb_trace(const char *event);
