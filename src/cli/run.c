#include "cli/outputs.h"
#include "explain/explain.h"

bool jb_command_run(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_sweep *sweep;
    bool explains = invocation->explain || invocation->counters.count > 0;
    if (explains && invocation->sweep.once)
        return JB_FAIL(error, JB_EXIT_USAGE, "--once takes no time, so there is none to explain");
    if (!jb_outputs_open_sweep(invocation, JB_GPU_REQUIRED, &sweep, error))
        return false;
    bool complete = jb_sweep_run(sweep, error) &&
                    (!explains || jb_explain_races(sweep, invocation->counters, error));
    return jb_outputs_close_sweep(invocation, sweep, complete, finding, error);
}
