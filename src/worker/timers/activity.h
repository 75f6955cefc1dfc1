// Times from CUPTI's records of all that the GPU does, on any stream: for problems in which a point
// calls a host function. Private to the worker.
#pragma once

#include "worker/staged.h"

// Fills the stage's `history.trial` from one execution. CUPTI must be tracing as for
// JB_METHOD_ACTIVITY.
bool jb_activity_try(jb_session *session, jb_stage *stage);
