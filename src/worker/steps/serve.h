// The worker's side of `probe`.
#pragma once

#include "worker/session.h"

bool jb_probe_serve(jb_session *session, const jb_gpu_request *request);
