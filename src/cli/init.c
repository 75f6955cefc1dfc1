#include "init/init.h"

#include <stdio.h>

#include "cli/cli.h"
#include "plan/inputs.h"

bool jb_command_init(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_inputs inputs = {.arena = &invocation->arena};
    const jb_source *source;
    const char *text;
    *finding = false;
    if (!jb_inputs_source(&inputs, invocation->operands.items[0], (jb_place){0}, &source, error) ||
        !jb_init_write(&invocation->arena, source, invocation->kernel, &text, error))
        return false;
    fputs(text, stdout);
    return true;
}
