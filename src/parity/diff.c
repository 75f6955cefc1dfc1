#include "parity/diff.h"

#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "binary/ptx.h"
#include "binary/sass.h"

enum { MOST_LINES = 2000 };

// The text is NULL if nvdisasm cannot read it.
static bool list_sass(jb_arena *arena, const char *nvdisasm, const char *folder,
                      const jb_binary *binary, const char **text, jb_error *error)
{
    const char *path = jb_path_join(arena, folder, "code.cubin");
    jb_program_result result;
    if (!jb_file_write(path, binary->image, error) ||
        !jb_program_run(
            arena,
            &(jb_program){.arguments = jb_strings_of((const char *[]){nvdisasm, "-c", path, NULL})},
            &result, error))
        return false;
    jb_text all = {.arena = arena};
    JB_EACH (kernel, binary->kernels)
        jb_text_add(&all, jb_sass_normalise(arena, result.output, kernel->symbol));
    *text = result.succeeded && all.length > 0 ? all.data : NULL;
    return true;
}

static const char *list_ptx(jb_arena *arena, const jb_binary *binary)
{
    jb_text all = {.arena = arena};
    for (size_t i = 0; binary->ptx && i < binary->kernels.count; i++)
        jb_text_add(&all, jb_ptx_normalise(arena, binary->ptx, binary->kernels.items[i].symbol));
    return all.length > 0 ? all.data : NULL;
}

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
                     const char *const texts[2], jb_diff *diff, jb_error *error)
{
    const char *program = jb_path_find_program(arena, "diff"),
               *paths[] = {jb_path_join(arena, folder, "a"), jb_path_join(arena, folder, "b")};
    if (!program)
        return JB_FAIL(error, JB_EXIT_MACHINE, "the program 'diff' is not on PATH");
    for (size_t i = 0; i < JB_COUNT(paths); i++)
        if (!jb_file_write(paths[i], (jb_bytes){texts[i], strlen(texts[i])}, error))
            return false;
    const char *arguments[] = {program,  "-u",
                               "-L",     jb_string_printf(arena, "NVRTC (%s)", kind),
                               "-L",     jb_string_printf(arena, "nvcc (%s)", kind),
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

static bool make_in(jb_arena *arena, const char *nvdisasm, const char *folder,
                    const jb_binary *const sides[2], jb_diff *diff, jb_error *error)
{
    const char *texts[2] = {0};
    for (size_t i = 0; nvdisasm && i < 2; i++)
        if (!list_sass(arena, nvdisasm, folder, sides[i], &texts[i], error))
            return false;
    bool is_sass = texts[0] && texts[1];
    for (size_t i = 0; !is_sass && i < 2; i++)
        texts[i] = list_ptx(arena, sides[i]);
    if (!texts[0] || !texts[1])
        diff->note =
            "There is no diff: nvcc's side has no PTX, and SASS needs an nvdisasm that can "
            "read both sides.";
    else if (strcmp(texts[0], texts[1]) != 0)
        return run_diff(arena, folder, is_sass ? "SASS" : "PTX", texts, diff, error);
    else if (is_sass)
        diff->note = "The instructions are the same: only scheduling, branch targets or constants "
                     "differ.";
    else
        diff->note = "The PTX is the same, so the difference arises in ptxas; install nvdisasm to "
                     "see it in SASS.";
    return true;
}

bool jb_diff_make(jb_arena *arena, const jb_toolkit *toolkit, const jb_binary *nvrtc,
                  const jb_binary *nvcc, bool is_ptx, jb_diff *diff, jb_error *error)
{
    jb_arena scratch = {0};
    jb_scratch folder = {0};
    *diff = (jb_diff){0};
    bool ok = jb_scratch_create(&scratch, &folder, error) &&
              make_in(&scratch, is_ptx ? NULL : toolkit->nvdisasm, folder.path,
                      (const jb_binary *[]){nvrtc, nvcc}, diff, error);
    jb_scratch_remove(&folder);
    diff->text = jb_string_copy(arena, diff->text);
    if (!ok)
        diff->note = jb_string_printf(arena, "There is no diff: %s.", error->message);
    jb_arena_free(&scratch);
    return ok || error->code != JB_EXIT_INTERRUPTED;
}
