// The ways of reading a time, a file each. Private to the worker.
#pragma once

#include "worker/timers/batch.h"

// Gives each stage's time in µs as it was read. The stages are placed and have executed, and CUPTI
// is tracing as the timer needs.
typedef bool jb_timer_fn(jb_session *session, jb_stages order, double *times);
jb_timer_fn jb_time_by_records, jb_time_by_events, jb_time_on_host;
