// Sets a job up on the GPU. Private to the worker.
#pragma once

#include "worker/staged.h"

jb_stage jb_stage_make(const jb_job *job, const char *subject);

// Makes it ready to execute in this turn.
bool jb_stage_place(jb_session *session, jb_stage *stage);
bool jb_stage_release(jb_session *session, jb_stage *stage);
