#include "parity/parity.h"

#include "cli/outputs.h"

typedef struct settings {
    const jb_invocation *invocation;
    jb_error *shortfall;
} settings;

static bool work(jb_sweep *sweep, jb_error *error)
{
    const settings *given = sweep->options->settings;
    const jb_invocation *invocation = given->invocation;
    jb_parity_options options = {invocation->against, invocation->nvcc_flags, invocation->strict,
                                 invocation->diff};
    return jb_outputs_check(invocation, jb_parity_inputs(sweep, &options), error) &&
           jb_parity_run(sweep, &options, given->shortfall, error);
}

// A check that could not be made must not pass, though what it found is reported first.
bool jb_command_parity(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_error shortfall = {0};
    settings given = {invocation, &shortfall};
    invocation->sweep.settings = &given;
    bool ok = jb_outputs_of_sweep(invocation, JB_GPU_IF_PRESENT, work, finding, error);
    invocation->sweep.settings = NULL;
    if (!ok || shortfall.code == JB_EXIT_OK)
        return ok;
    *error = shortfall;
    return false;
}
