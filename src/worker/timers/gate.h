// A kernel that precedes every sample. It reads the SMs' clock, and holds the first stream while
// the host queues an execution, so that the host's pace is not timed. Private to the worker.
#pragma once

#include "worker/session.h"

// It opens by itself after this long.
#define JB_GATE_SECONDS 0.2

bool jb_gate_start(jb_session *session);

bool jb_gate_close(jb_session *session, jb_gate_timing timing);
void jb_gate_open(jb_session *session);

// Opens it early if so much waits behind it that the driver's queue might fill.
void jb_gate_relieve(jb_session *session);

// Waits, and gives the clock in GHz at each gate since the last call, in the request's arena.
bool jb_gate_take_readings(jb_session *session, jb_reals *ghz);
