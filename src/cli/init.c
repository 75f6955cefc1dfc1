#include "init/init.h"

#include <stdio.h>

#include "cli/cli.h"
#include "cli/source.h"

bool jb_command_init(jb_invocation *invocation, bool *finding, jb_error *error)
{
    const jb_spec_overrides *overrides = &invocation->sweep.overrides;
    jb_init_options options = {invocation->kernel,
                               overrides->archs.count ? *overrides->archs.items : NULL};
    jb_source source;
    const char *text;
    *finding = false;
    if (overrides->archs.count > 1)
        return JB_FAIL(error, JB_EXIT_USAGE, "init takes one arch; list the others in its spec");
    if (!jb_invocation_source(invocation, invocation->operands.items[0], &source, &options.flags,
                              error) ||
        !jb_init_write(&invocation->arena, &source, &options, &text, error))
        return false;
    fputs(text, stdout);
    return true;
}
