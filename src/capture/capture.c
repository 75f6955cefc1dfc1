#include "capture/capture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "binary/symbols.h"
#include "capture/advice.h"
#include "capture/listing.h"
#include "capture/trials.h"
#include "compile/toolkit.h"
#include "report/plain.h"
#include "report/words.h"

typedef struct capture {
    jb_arena *arena;
    const jb_capture_options *options;
    const jb_watched *watched;
    jb_captured captured;
    jb_replayer replayer;
    jb_error *error;
} capture;

static bool check_empty(jb_arena *arena, const char *folder, jb_error *error)
{
    bool has_files = jb_folder_match(arena, folder, "*").count > 0 ||
                     jb_folder_match(arena, folder, ".[!.]*").count > 0;
    if (!has_files && !jb_file_exists(folder))
        return true;
    jb_error_set(error, JB_EXIT_USAGE,
                 has_files ? "%s already has files, which are not overwritten" : "%s is a file",
                 folder);
    return JB_HINT(error, "give --out a new or an empty folder");
}

static int64_t count_launches(const jb_watched *watched, const char *wanted, jb_name_match match)
{
    int64_t launches = 0;
    JB_EACH (kernel, watched->kernels)
        launches += jb_kernel_match(wanted, kernel->symbol) == match ? kernel->launches : 0;
    return launches;
}

static bool find_match(const capture *c, jb_name_match *match)
{
    const jb_watched *watched = c->watched;
    const char *wanted = c->options->kernel;
    bool is_whole =
        watched->matches[JB_MATCH_WHOLE] > 0 || count_launches(watched, wanted, JB_MATCH_WHOLE) > 0;
    *match = is_whole ? JB_MATCH_WHOLE : JB_MATCH_PART;
    int64_t seen = watched->matches[*match], ran = count_launches(watched, wanted, *match);
    if (seen > c->options->launch)
        return true;
    if (ran > seen && ran > c->options->launch)
        return JB_FAIL(
            c->error, JB_EXIT_FINDING,
            "the launch was not captured: '%s' ran %" PRId64
            " times, but from inside a graph or another kernel; the host made only %" PRId64
            " of its launches",
            wanted, ran, seen);
    if (seen > 0)
        return JB_FAIL(c->error, JB_EXIT_USAGE,
                       "'%s' has no launch %" PRId64 ": it has %" PRId64 ", which count from 0",
                       wanted, c->options->launch, seen);
    jb_tally_print(stderr, watched, c->options->all);
    return JB_FAIL(c->error, JB_EXIT_USAGE, "no kernel named '%s' ran%s", wanted,
                   watched->kernels.count ? "; those above did" : "");
}

// The smallest that gives the program's bytes, or else the one that comes nearest.
static bool choose_layout(capture *c, jb_layout **chosen)
{
    static const jb_layout_style styles[] = {{true, false}, {false, false}, {false, true}};
    jb_fidelity best = JB_FIDELITY_NONE;
    jb_hash tried[JB_COUNT(styles)];
    const char *fault = NULL;
    for (size_t i = 0; i < JB_COUNT(styles) && best < JB_FIDELITY_NEAR; i++) {
        jb_layout *layout = jb_layout_make(c->arena, &c->captured, styles[i]);
        jb_fidelity fidelity;
        const char *own_fault = NULL;
        tried[i] = layout->shape;
        if (i > 0 && jb_hash_equal(tried[i], tried[i - 1]))
            continue;
        if (!jb_trial_of_fidelity(&c->replayer, layout, &fidelity, &own_fault))
            return false;
        jb_trace("layout tried");
        // A layout that lacks some of the memory may be erratic for that reason alone.
        if (!styles[i].is_literal || fidelity >= JB_FIDELITY_NEAR) {
            *chosen = layout;
            best = fidelity;
            fault = own_fault;
        }
    }
    const char *suspicion = c->captured.recording.suspicion;
    if (best > (suspicion ? JB_FIDELITY_ERRATIC : JB_FIDELITY_NONE))
        return true;
    return JB_FAIL(
        c->error, JB_EXIT_FINDING,
        "the launch was not captured, since its replay is not what the program got: %s\n  hint: %s",
        fault,
        suspicion
            ? suspicion
            : "it may reach memory through addresses that it computes or that the host keeps, "
              "call a function by its address, or depend on the time or on other work");
}

// Each step down gives up something that the one before could have got wrong.
static bool settle_spec(capture *c, jb_layout *layout, jb_typing *typing, jb_replayed *final)
{
    bool has_learned = false, repeats = true;
    JB_EACH (piece, layout->pieces) {
        has_learned |= (*piece)->overwriting || (*piece)->is_unused;
        repeats &= !(*piece)->is_unsteady;
    }
    for (*typing = JB_TYPING_ALL;;) {
        jb_replays replays;
        if (!jb_replay_prepare(&c->replayer, layout, (jb_spec_order){.typing = *typing}) ||
            !jb_replay_run(&c->replayer, false, &replays))
            return false;
        jb_trace("spec tried");
        *final = replays.items[0];
        bool is_wrong = final->status == JB_STATUS_WRONG;
        if (final->status == JB_STATUS_OK || (is_wrong && !repeats && !c->captured.source))
            return true;
        if (has_learned) {
            JB_EACH (piece, layout->pieces) {
                (*piece)->overwriting = NULL;
                (*piece)->is_unused = false;
            }
            has_learned = false;
        } else if (*typing == JB_TYPING_ALL && c->captured.source) {
            *typing = JB_TYPING_BUFFERS;
        } else if (is_wrong) {
            return true;
        } else if (*typing != JB_TYPING_NONE) {
            *typing = JB_TYPING_NONE;
        } else {
            return JB_FAIL(c->error, JB_EXIT_FINDING,
                           "the launch was not captured, since its spec does not run: %s",
                           final->message);
        }
    }
}

static const char *describe_launch(const capture *c)
{
    enum { LONGEST = 200 };
    jb_arena *arena = c->arena;
    const char *name = jb_plain_line(arena, jb_symbol_name(arena, c->captured.recording.symbol));
    size_t shown = jb_plain_fit(name, LONGEST);
    return jb_string_printf(arena, "Launch %" PRId64 " of %.*s%s, from %s.", c->options->launch,
                            (int)shown, name, name[shown] ? "..." : "",
                            jb_path_name(c->options->command.items[0]));
}

static bool save(capture *c, const jb_layout *layout, jb_typing typing, const jb_replayed *final)
{
    jb_arena *arena = c->arena;
    const char *out = c->options->out;
    jb_strings advice = jb_capture_advice(arena, layout, final);
    jb_spec_order order = {out, typing};
    JB_PUSH(arena, order.comments, describe_launch(c));
    JB_PUSH(arena, order.comments,
            "The files beside this one hold the program's data and its machine code.");
    JB_EACH (sentence, advice)
        JB_PUSH(arena, order.comments, *sentence);
    if (!check_empty(arena, out, c->error) || !jb_captured_spec_write(layout, &order, c->error))
        return false;
    const char *spec = jb_path_join(arena, out, JB_CAPTURED_SPEC);
    fprintf(
        stderr,
        "\n%s\nSaved as %s. The files beside it hold the program's data: share them with care.\n",
        jb_plain_line(arena, order.comments.items[0]), jb_plain_line(arena, spec));
    if (final->status == JB_STATUS_OK && !isnan(final->median_us))
        fprintf(stderr, "It replays as ok, in %s from a cold cache.\n",
                jb_words_time(arena, final->median_us));
    JB_EACH (sentence, advice)
        jb_warn("%s", *sentence);
    fprintf(stderr, "Next: jitbench run %s\n", jb_plain_line(arena, jb_string_quote(arena, spec)));
    return true;
}

static bool make_spec(capture *c, const char *folder)
{
    jb_name_match match;
    jb_layout *layout = NULL;
    jb_typing typing;
    jb_replayed final;
    c->replayer = (jb_replayer){c->arena, jb_path_join(c->arena, folder, "replay"),
                                c->options->device, c->error};
    bool ok =
        find_match(c, &match) && jb_interrupt_catch(c->error) &&
        jb_captured_open(c->arena, folder, match, c->options->source, &c->captured, c->error) &&
        choose_layout(c, &layout) && jb_trial_of_outputs(&c->replayer, layout) &&
        settle_spec(c, layout, &typing, &final) && save(c, layout, typing, &final);
    jb_captured_close(&c->captured);
    return ok;
}

static bool watch_and_go_on(capture *c, jb_watched *watched)
{
    const jb_capture_options *options = c->options;
    jb_recorder_order order = {jb_toolkit_find(c->arena).cupti, options->kernel, options->launch,
                               options->most_bytes};
    jb_scratch scratch;
    if (!jb_scratch_create(c->arena, &scratch, c->error))
        return false;
    bool ok = jb_watch(c->arena, options->command, scratch.path, &order, watched, c->error) &&
              (!options->kernel || make_spec(c, scratch.path));
    jb_scratch_remove(&scratch);
    return ok;
}

bool jb_capture(jb_arena *arena, const jb_capture_options *options, jb_watched *watched,
                jb_error *error)
{
    capture c = {arena, options, watched, .error = error};
    const char *out = options->out;
    bool is_new = out && !jb_folder_exists(out);
    // What can be refused is, before the program has spent its time.
    if (out && (!check_empty(arena, out, error) || !jb_folder_create(out, error) ||
                !jb_output_check(jb_path_join(arena, out, JB_CAPTURED_SPEC), error)))
        return false;
    bool ok = watch_and_go_on(&c, watched);
    if (!ok && is_new)
        (void)rmdir(out); // it stays if something has been put there
    if (ok && !out) {
        jb_tally_print(stderr, watched, options->all);
        if (watched->kernels.count > 0)
            fputs("\nTo replay one: jitbench capture --kernel NAME [--launch N] [--source FILE] "
                  "--out DIR -- ...\n",
                  stderr);
    }
    return ok;
}
