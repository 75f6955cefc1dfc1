#include "capture/capture.h"

#include "capture/listing.h"
#include "cli/outputs.h"
#include "cli/source.h"

enum { USUAL_MOST_BYTES = 1 << 30 };

static bool check_options(const jb_invocation *invocation, jb_error *error)
{
    bool asks_for_launch =
        invocation->out || invocation->source || invocation->launch || invocation->most_bytes;
    if (invocation->kernel ? !invocation->out : asks_for_launch) {
        jb_error_set(error, JB_EXIT_USAGE,
                     "capturing a launch takes both --kernel NAME and --out DIR");
        return JB_HINT(error, "with neither, 'capture' lists the program's kernels");
    }
    const jb_spec_overrides *given = &invocation->sweep.overrides;
    if (!invocation->source && (given->flags.count > 0 || given->compile_commands))
        return JB_FAIL(error, JB_EXIT_USAGE,
                       "--flags and --compile-commands are for the file that --source names");
    return invocation->sweep.devices.count <= 1 ||
           JB_FAIL(error, JB_EXIT_USAGE, "'capture' replays on one GPU");
}

static void render(FILE *stream, jb_format format, const void *watched, bool all)
{
    (void)format, (void)all;
    jb_tally_write_json(stream, watched);
}

bool jb_command_capture(jb_invocation *invocation, bool *finding, jb_error *error)
{
    jb_request source = {.compiler = JB_COMPILER_AUTO};
    jb_strings inputs = invocation->operands;
    jb_watched watched = {0};
    jb_capture_options options = {
        invocation->operands,
        invocation->kernel,
        invocation->out,
        invocation->source ? &source : NULL,
        invocation->launch,
        invocation->most_bytes ? invocation->most_bytes : USUAL_MOST_BYTES,
        invocation->sweep.devices.count ? *invocation->sweep.devices.items : 0,
        invocation->all};
    *finding = false;
    inputs.capacity = 0;
    if (invocation->source)
        JB_PUSH(&invocation->arena, inputs, invocation->source);
    bool ok = check_options(invocation, error) && jb_outputs_check(invocation, inputs, error) &&
              (!invocation->source || jb_invocation_source(invocation, invocation->source,
                                                           &source.source, &source.flags, error)) &&
              jb_capture(&invocation->arena, &options, &watched, error) &&
              jb_outputs_save(invocation, render, &watched, error);
    invocation->status = watched.status;
    return ok;
}
