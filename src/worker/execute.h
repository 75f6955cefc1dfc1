// One execution of a staged job. Private to the worker.
#pragma once

#include "worker/stage.h"

enum { JB_NO_POISON = -1, JB_FIRST_POISON = 0xff, JB_SECOND_POISON = 0x7b };

// Queues what precedes the timing: restoring, poisoning and the set-up steps.
bool jb_stage_prepare(jb_session *session, jb_stage *stage, int poison);

// Whether the timed part is one kernel on one stream, with no copies.
bool jb_stage_is_one_launch(const jb_stage *stage);

// Queues the timed part. The first stream ends only when all of it has.
bool jb_stage_enqueue(jb_session *session, jb_stage *stage);

// Both, under the job's timeout; and waits.
bool jb_stage_execute(jb_session *session, jb_stage *stage, int poison);
