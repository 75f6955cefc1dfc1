#include "cli/outputs.h"

bool jb_command_check(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_sweep *sweep;
    return jb_outputs_open_sweep(invocation, JB_GPU_FOR_FACTS, &sweep, error) &&
           jb_outputs_close_sweep(invocation, sweep, true, finding, error);
}
