#include "explain/diff.h"

#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"

enum { MOST_LINES = 2000 };

static const char *shorten(jb_arena *arena, const char *text)
{
    size_t lines = 0;
    const char *cut = NULL;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        cut = ++lines == MOST_LINES ? at : cut;
    return !cut || lines == MOST_LINES
               ? text
               : jb_string_printf(arena, "%.*s\n... and %zu more lines\n", (int)(cut - text), text,
                                  lines - MOST_LINES);
}

static bool run_diff(jb_arena *arena, const char *folder, const char *kind,
                     const char *const names[2], const char *const texts[2], jb_diff *diff,
                     jb_error *error)
{
    const char *program = jb_path_find_program(arena, "diff"),
               *paths[] = {jb_path_join(arena, folder, "a"), jb_path_join(arena, folder, "b")};
    if (!program)
        return JB_FAIL(error, JB_EXIT_MACHINE, "the program 'diff' is not on PATH");
    for (size_t i = 0; i < JB_COUNT(paths); i++)
        if (!jb_file_write(paths[i], (jb_bytes){texts[i], strlen(texts[i])}, error))
            return false;
    const char *arguments[] = {program,  "-u",
                               "-L",     jb_string_printf(arena, "%s (%s)", names[0], kind),
                               "-L",     jb_string_printf(arena, "%s (%s)", names[1], kind),
                               paths[0], paths[1],
                               NULL};
    jb_program_result result;
    if (!jb_program_run(arena, &(jb_program){.arguments = jb_strings_of(arguments)}, &result,
                        error))
        return false;
    if (!jb_string_starts(result.output, "---"))
        return JB_FAIL(error, JB_EXIT_MACHINE, "diff %s: %s", result.ending, result.output);
    diff->text = shorten(arena, jb_string_printable(arena, result.output));
    return true;
}

// NULL if there is something to show.
static const char *explain_absence(const char *const texts[2], bool is_sass)
{
    if (!texts[0] || !texts[1])
        return "There is no diff: one side has no PTX, and SASS needs an nvdisasm that can read "
               "both.";
    if (strcmp(texts[0], texts[1]) != 0)
        return NULL;
    return is_sass ? "The instructions are the same: only registers, scheduling, branch targets or "
                     "data differ."
                   : "The PTX is the same but for its registers; install nvdisasm to see what "
                     "ptxas made of it.";
}

bool jb_diff_make(jb_arena *arena, const char *const names[2], const jb_listing listings[2],
                  jb_diff *diff, jb_error *error)
{
    bool is_sass = listings[0].sass && listings[1].sass;
    const char *texts[] = {is_sass ? listings[0].sass : listings[0].ptx,
                           is_sass ? listings[1].sass : listings[1].ptx};
    *diff = (jb_diff){.note = explain_absence(texts, is_sass)};
    if (diff->note)
        return true;
    jb_arena scratch = {0};
    jb_scratch folder = {0};
    bool ok = jb_scratch_create(&scratch, &folder, error) &&
              run_diff(&scratch, folder.path, is_sass ? "SASS" : "PTX", names, texts, diff, error);
    jb_scratch_remove(&folder);
    diff->text = jb_string_copy(arena, diff->text);
    if (!ok)
        diff->note = jb_string_printf(arena, "There is no diff: %s.", error->message);
    jb_arena_free(&scratch);
    return ok || error->code != JB_EXIT_INTERRUPTED;
}
