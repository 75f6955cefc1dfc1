#include "cli/source.h"

#include "compile/commands.h"
#include "compile/flags.h"
#include "plan/inputs.h"

bool jb_invocation_source(jb_invocation *invocation, const char *path, jb_source *source,
                          jb_strings *flags, jb_error *error)
{
    const jb_spec_overrides *given = &invocation->sweep.overrides;
    jb_arena *arena = &invocation->arena;
    jb_inputs inputs = {.arena = arena};
    const jb_source *read;
    if (!jb_inputs_source(&inputs, path, (jb_place){0}, &read, error) ||
        (given->compile_commands &&
         !jb_commands_flags(arena, given->compile_commands, read->path, flags, error)))
        return false;
    *source = *read;
    *flags = jb_flags_anchor(arena, *flags, ".");
    JB_EACH (flag, given->flags)
        JB_PUSH(arena, *flags, *flag);
    return true;
}
