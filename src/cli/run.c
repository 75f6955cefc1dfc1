#include "cli/outputs.h"

bool jb_command_run(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_sweep *sweep;
    return jb_outputs_open_sweep(invocation, JB_GPU_REQUIRED, &sweep, error) &&
           jb_outputs_close_sweep(invocation, sweep, jb_sweep_run(sweep, error), finding, error);
}
