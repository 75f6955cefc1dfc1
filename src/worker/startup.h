// The requests that come before any job. Private to the worker.
#pragma once

#include "worker/session.h"

bool jb_startup_survey(jb_session *session, const jb_gpu_request *request);
bool jb_startup_open(jb_session *session, const jb_gpu_request *request);

// Runs between requests, while the main process compiles.
bool jb_startup_make_context(jb_session *session);

bool jb_startup_load_support(jb_session *session, const jb_gpu_request *request);
