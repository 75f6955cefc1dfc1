#include "cli/outputs.h"
#include "selftest/specs.h"

bool jb_command_selftest(jb_invocation *invocation, bool *finding, jb_error *error)
{
    if (invocation->sweep.devices.count > 1) {
        jb_error_set(error, JB_EXIT_USAGE, "'selftest' tests one GPU, but --device names %zu",
                     invocation->sweep.devices.count);
        return JB_HINT(error, "run it once for each");
    }
    invocation->operands = jb_strings_of(jb_selftest_specs);
    invocation->sweep.own_specs = true;
    jb_sweep *sweep;
    if (!jb_outputs_open_sweep(invocation, JB_GPU_REQUIRED, &sweep, error))
        return false;
    invocation->sweep.json = NULL; // less than a minute's work needs no journal
    return jb_outputs_close_sweep(invocation, sweep, jb_sweep_run(sweep, error), finding, error);
}
