// Runs a batch of samples, each from the cache state that its job asks for, and reads one timer.
// Private to the worker.
#pragma once

#include "worker/stage.h"

bool jb_batch_start(jb_session *session);

// Gives each stage's time in µs as the timer read it. The stages are placed and have executed, and
// CUPTI is tracing as the method needs.
bool jb_batch_time(jb_session *session, jb_method method, jb_stages order, double *times);
