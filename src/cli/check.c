#include "cli/outputs.h"

bool jb_command_check(jb_invocation *invocation, bool *finding, jb_error *error)
{
    return jb_outputs_of_sweep(invocation, JB_GPU_FOR_FACTS, NULL, finding, error);
}
