#include "cli/outputs.h"

bool jb_command_run(jb_invocation *invocation, bool *finding, jb_error *error)
{
    return jb_outputs_of_sweep(invocation, JB_GPU_REQUIRED, jb_sweep_run, finding, error);
}
