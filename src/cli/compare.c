#include "cli/cli.h"

bool jb_command_compare(jb_invocation *invocation, bool *finding, jb_error *error)
{
    *finding = false;
    return JB_FAIL(error, JB_EXIT_USAGE, "'%s' is not available in this version",
                   invocation->command->name);
}
