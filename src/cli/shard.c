#include "cli/outputs.h"

bool jb_shard_name_outputs(jb_invocation *invocation, jb_error *error)
{
    return !invocation->sweep.shard ||
           JB_FAIL(error, JB_EXIT_USAGE, "--shard is not available in this version");
}
