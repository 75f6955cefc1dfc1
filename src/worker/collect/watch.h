// The state of the card around a batch of samples: its clocks, and who else is using it.
// Private to the worker.
#pragma once

#include "worker/session.h"

// Keeps every SM busy for that long.
bool jb_watch_spin(jb_session *session, uint64_t nanoseconds, jb_tally *tally);

// Brings the clocks up, if the GPU has idled.
bool jb_watch_before_batch(jb_session *session);

// Now and then puts a reading into the reply. Call it at once, while the clocks are those under
// load.
bool jb_watch_after_batch(jb_session *session);
