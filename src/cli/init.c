#include "init/init.h"

#include <stdio.h>

#include "cli/cli.h"
#include "compile/commands.h"
#include "compile/flags.h"
#include "plan/inputs.h"

bool jb_command_init(jb_invocation *invocation, bool *finding, jb_error *error)
{
    const jb_spec_overrides *overrides = &invocation->sweep.overrides;
    jb_inputs inputs = {.arena = &invocation->arena};
    jb_init_options options = {invocation->kernel,
                               overrides->archs.count ? *overrides->archs.items : NULL};
    const jb_source *source;
    const char *text;
    *finding = false;
    if (overrides->archs.count > 1)
        return JB_FAIL(error, JB_EXIT_USAGE, "init takes one arch; list the others in its spec");
    if (!jb_inputs_source(&inputs, invocation->operands.items[0], (jb_place){0}, &source, error) ||
        (overrides->compile_commands &&
         !jb_commands_flags(&invocation->arena, overrides->compile_commands, source->path,
                            &options.flags, error)))
        return false;
    options.flags = jb_flags_anchor(&invocation->arena, options.flags, ".");
    JB_EACH (flag, overrides->flags)
        JB_PUSH(&invocation->arena, options.flags, *flag);
    if (!jb_init_write(&invocation->arena, source, &options, &text, error))
        return false;
    fputs(text, stdout);
    return true;
}
