// Executes a job and checks what it did. Private to the worker.
#pragma once

#include "worker/execute.h"

// Places it for this turn, with all that its checks need.
bool jb_stage_ready(jb_session *session, jb_stage *stage);

// The same in a new turn, for several that must be ready together.
bool jb_stages_ready(jb_session *session, jb_stages stages);

// On each set of inputs. With `once` it is executed exactly once, and checked as far as that
// allows.
bool jb_stage_verify(jb_session *session, jb_stage *stage, bool once);

// That many more times from a cold cache, where races show, but starts none after `seconds`.
bool jb_stage_recheck(jb_session *session, jb_stage *stage, int64_t executions, double seconds);
