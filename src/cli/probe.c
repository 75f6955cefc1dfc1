#include "probe/probe.h"
#include "cli/outputs.h"

bool jb_command_probe(jb_invocation *invocation, bool *finding, jb_error *error)
{
    if (invocation->sweep.devices.count > 1) {
        jb_error_set(error, JB_EXIT_USAGE, "'probe' measures one GPU, but --device names %zu",
                     invocation->sweep.devices.count);
        return JB_HINT(error, "run it once for each");
    }
    invocation->operands = jb_strings_of(jb_probe_specs);
    invocation->sweep.own_specs = true;
    return jb_outputs_of_sweep(invocation, JB_GPU_REQUIRED, jb_probe_run, finding, error);
}
