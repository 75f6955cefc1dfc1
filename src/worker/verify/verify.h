// Executes a job and checks what it did. Private to the worker.
#pragma once

#include "worker/execute.h"

// `once` forgoes the second execution that tells an unwritten value from one that equals the
// poison.
bool jb_stage_verify(jb_session *session, jb_stage *stage, int poison, bool once);

// Only what a kernel must leave alone: guard bands and inputs.
bool jb_stage_audit(jb_session *session, jb_stage *stage);
