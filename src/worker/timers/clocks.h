// The SMs' clock, which jitbench reads and waits for, and never sets. Private to the worker.
#pragma once

#include "worker/session.h"

// Keeps every SM busy for that long.
bool jb_clocks_spin(jb_session *session, uint64_t nanoseconds, jb_spin *spin);

// Brings it up before a batch, if the GPU has idled.
bool jb_clocks_wake(jb_session *session);

// Says whether the samples since the last call all started on the full clock.
bool jb_clocks_review(jb_session *session, bool *were_full);

// Idles until the clock has been full for `quiet_seconds`, or will plainly not be again. Sets
// *was_low if it was not full all along.
bool jb_clocks_rest(jb_session *session, double quiet_seconds, bool *was_low);
