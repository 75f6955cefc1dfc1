// The checks of a batch of executions. They are queued behind each, so the GPU is waited for once.
// Private to the worker.
#pragma once

#include "worker/verify/passes.h"

// Zero, then `jb_checks_open`. It lives in the request's arena.
typedef struct jb_checks {
    JB_LIST(jb_execution) executions;
    CUdeviceptr tallies;
    size_t tally_count;
} jb_checks;

// Makes room for one execution of each, in any set. They have been made ready.
bool jb_checks_open(jb_session *session, jb_stages order, jb_checks *checks);

// Call it straight after the execution is queued.
bool jb_checks_add(jb_session *session, jb_checks *checks, jb_execution execution);

// Waits, and fails on the first fault, naming its job as the culprit if that is sure.
bool jb_checks_judge(jb_session *session, const jb_checks *checks);
