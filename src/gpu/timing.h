// Takes samples: settles the clocks, sets the cache, and reads a timer. Private to the worker.
#pragma once

#include "gpu/stage.h"

typedef JB_LIST(jb_stage *) jb_stages;

bool jb_timing_start(jb_session *session);

// Resolves `auto` with a trial launch. An explicit `cupti` that fails it is fatal.
bool jb_timing_choose(jb_session *session, jb_timer wanted, jb_timer *chosen);

// Adds one time in µs to the reply for each stage in `order`, then audits their buffers.
// They all have the same span.
bool jb_timing_sample(jb_session *session, jb_timer timer, jb_stages order);

// Opens the gate early if so much waits behind it that the driver's queue might fill.
void jb_timing_relieve_gate(jb_session *session);
