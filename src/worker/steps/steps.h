// The kinds of step, a file each. Private to the worker.
#pragma once

#include "worker/staged.h"

typedef struct jb_step_runner {
    // Comes before the stage has any memory, so that a step that cannot run costs none. May be
    // NULL.
    bool (*ready)(jb_session *session, jb_stage *stage, jb_staged_step *step);
    bool (*enqueue)(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream);
} jb_step_runner;

extern const jb_step_runner jb_kernel_runner, jb_fill_runner, jb_host_runner, jb_call_runner,
    jb_python_runner, jb_operation_runner;

extern const jb_step_runner *const jb_step_runners[JB_STEP_KINDS];
