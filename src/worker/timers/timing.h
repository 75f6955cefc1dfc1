// Takes samples: picks the way of timing that leaves a problem's kernels undisturbed, and sees that
// each runs on the clock that its `load` asks for. Private to the worker.
#pragma once

#include "worker/stage.h"

bool jb_timing_start(jb_session *session);

// Resolves `auto` with a trial launch. An explicit `cupti` that fails it is fatal.
bool jb_timing_choose(jb_session *session, jb_timer wanted, jb_timer *chosen);

// Adds one time in µs to the reply for each stage in `order`, and checks each execution.
// They all have the same span.
bool jb_timing_sample(jb_session *session, jb_timer timer, jb_stages order);

// For work that tracing would slow. The next samples turn it on again.
bool jb_timing_stop_tracing(jb_session *session);

// Ends a problem.
bool jb_timing_forget(jb_session *session);
