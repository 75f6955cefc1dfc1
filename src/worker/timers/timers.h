// The ways of reading a time, a file each. Private to the worker.
#pragma once

#include "worker/timers/batch.h"

// Runs the batch, and gives each sample's time in µs as it was read. CUPTI is tracing as the timer
// needs.
typedef bool jb_timer_fn(jb_session *session, jb_batch *batch, double *times);
jb_timer_fn jb_time_by_records, jb_time_by_events, jb_time_on_host, jb_time_by_activity;
