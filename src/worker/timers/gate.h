// Holds the first stream while the host queues an execution, so that the host's pace is not timed.
// Private to the worker.
#pragma once

#include "worker/session.h"

bool jb_gate_start(jb_session *session);
bool jb_gate_close(jb_session *session);
void jb_gate_open(jb_session *session);

// Opens it early if so much waits behind it that the driver's queue might fill.
void jb_gate_relieve(jb_session *session);
