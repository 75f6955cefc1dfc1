#include "worker/steps/steps.h"

const jb_step_runner *const jb_step_runners[JB_STEP_KINDS] = {
    [JB_STEP_KERNEL] = &jb_kernel_runner, [JB_STEP_FILL] = &jb_fill_runner,
    [JB_STEP_HOST] = &jb_host_runner,     [JB_STEP_CALL] = &jb_call_runner,
    [JB_STEP_PYTHON] = &jb_python_runner, [JB_STEP_OPERATION] = &jb_operation_runner,
};
