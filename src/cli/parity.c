#include "parity/parity.h"

#include "cli/outputs.h"

// A check that could not be made must not pass, though what it found is reported first.
bool jb_command_parity(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_parity_options options = {invocation->against, invocation->nvcc_flags,
                                 invocation->compile_commands, invocation->strict,
                                 invocation->diff};
    jb_error shortfall = {0};
    jb_sweep *sweep;
    invocation->sweep.caller_builds = true;
    if (!jb_outputs_open_sweep(invocation, JB_GPU_IF_PRESENT, &sweep, error))
        return false;
    if (invocation->sweep.devices.count > 1)
        jb_warn("--device: parity uses one GPU, so only GPU %d will work",
                invocation->sweep.devices.items[0]);
    bool complete = jb_outputs_check(invocation, jb_parity_inputs(sweep, &options), error) &&
                    jb_parity_run(sweep, &options, &shortfall, error);
    if (!jb_outputs_close_sweep(invocation, sweep, complete, finding, error))
        return false;
    *error = shortfall;
    return shortfall.code == JB_EXIT_OK;
}
