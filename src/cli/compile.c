#include "cli/outputs.h"
#include "explain/explain.h"

bool jb_command_compile(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_sweep *sweep;
    if (!jb_outputs_open_sweep(invocation, JB_GPU_FOR_BUILDS, &sweep, error))
        return false;
    bool explains = invocation->explain || invocation->diff,
         complete = jb_sweep_compile(sweep, error) &&
                    (!explains || jb_explain_builds(sweep, invocation->diff, error));
    return jb_outputs_close_sweep(invocation, sweep, complete, finding, error);
}
