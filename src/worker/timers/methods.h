// The table of timers, and the tracing that each needs. Private to the worker.
#pragma once

#include "worker/timers/batch.h"

// CUPTI can load and then refuse, or give records with no times, so this makes a trial launch,
// once. It leaves the fault, if there is one, in the session.
bool jb_method_try_cupti(jb_session *session);

// Turns CUPTI's tracing on or off, as the method needs.
bool jb_method_select(jb_session *session, jb_method method);

// Runs the batch under the selected method, and judges its checks.
bool jb_method_time(jb_session *session, jb_method method, jb_batch *batch, double *times);
