// The SMs' clock, which jitbench reads and waits for, and never sets. Private to the worker.
#pragma once

#include "worker/session.h"

// Keeps every SM busy for that long.
bool jb_clocks_spin(jb_session *session, uint64_t nanoseconds, jb_tally *tally);

// Brings it up before a batch, if the GPU has idled.
bool jb_clocks_wake(jb_session *session);
void jb_clocks_note_use(jb_session *session);
