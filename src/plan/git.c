#include "plan/git.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "base/text.h"

#define WORDS(...) jb_strings_of((const char *[]){__VA_ARGS__, NULL})

// With `index`, git uses that file in place of the repository's own. *output has its lines.
static bool run_git(jb_arena *arena, const char *folder, const char *index, jb_strings words,
                    jb_strings *output, jb_error *error)
{
    const char *program = jb_path_find_program(arena, "git");
    if (!program)
        return JB_FAIL(error, JB_EXIT_MACHINE, "--vs needs git, which is not on PATH");
    jb_program git = {.folder = folder};
    jb_strings start = WORDS(program, "-c", "core.quotePath=false", "-c", "core.splitIndex=false",
                             "-c", "core.sparseCheckout=false");
    JB_EACH (word, start)
        JB_PUSH(arena, git.arguments, *word);
    JB_EACH (word, words)
        JB_PUSH(arena, git.arguments, *word);
    JB_PUSH(arena, git.environment, "GIT_LFS_SKIP_SMUDGE=1");
    if (index)
        JB_PUSH(arena, git.environment, jb_string_printf(arena, "GIT_INDEX_FILE=%s", index));
    jb_program_result result;
    if (!jb_program_run(arena, &git, &result, error))
        return false;
    const char *said = jb_string_trim(arena, result.output);
    *output = jb_string_split(arena, said, '\n');
    return result.succeeded ||
           JB_FAIL(error, JB_EXIT_USAGE, "--vs: git %s %s in %s: %s", words.items[0], result.ending,
                   folder, jb_string_printable(arena, said));
}

static bool link_untracked(jb_arena *arena, const char *top, const char *copy, jb_error *error)
{
    jb_strings paths;
    if (!run_git(arena, top, NULL, WORDS("ls-files", "--others", "--directory"), &paths, error))
        return false;
    JB_EACH (line, paths) {
        const char *path =
            jb_string_slice(arena, *line, strlen(*line) - jb_string_ends(*line, "/"));
        const char *link = jb_path_join(arena, copy, path);
        if (!*path || !jb_folder_create(jb_path_folder(arena, link), &(jb_error){0}))
            continue;
        if (symlink(jb_path_join(arena, top, path), link) != 0 && errno != EEXIST)
            return JB_FAIL(error, JB_EXIT_MACHINE, "cannot make %s: %s", link, strerror(errno));
    }
    return true;
}

static bool copy_commit(jb_git *git, const char *top, const char *commit, const char *copy,
                        jb_error *error);

// A line is "MODE HASH STAGE\tPATH". One that was never fetched cannot be in use now either.
static bool copy_submodule(jb_git *git, const char *top, const char *line, const char *copy,
                           jb_error *error)
{
    static const char mode[] = "160000 ";
    jb_arena *arena = git->arena;
    const char *tab = strchr(line, '\t'), *hash = line + strlen(mode);
    if (!tab || !jb_string_starts(line, mode))
        return true;
    const char *inner = jb_path_join(arena, top, tab + 1);
    return access(jb_path_join(arena, inner, ".git"), F_OK) != 0 ||
           copy_commit(git, inner, jb_string_slice(arena, hash, strcspn(hash, " ")),
                       jb_path_join(arena, copy, tab + 1), error);
}

static bool copy_commit(jb_git *git, const char *top, const char *commit, const char *copy,
                        jb_error *error)
{
    jb_arena *arena = git->arena;
    const char *index =
        jb_string_printf(arena, "%s/%s.index", jb_path_real(arena, git->scratch.path), commit);
    jb_strings entries;
    if (!jb_folder_create(copy, error) ||
        !run_git(arena, top, index, WORDS("read-tree", commit), &entries, error) ||
        // No compiler reads these, and they can be most of a repository.
        !run_git(arena, top, index,
                 WORDS("rm", "--cached", "--force", "--quiet", "--ignore-unmatch", "--", "*.npy",
                       "*.npz", "*.pt", "*.safetensors", "*.onnx", "*.png", "*.jpg", "*.pdf"),
                 &entries, error) ||
        !run_git(arena, top, index,
                 WORDS("checkout-index", "--all", jb_string_printf(arena, "--prefix=%s/", copy)),
                 &entries, error) ||
        !run_git(arena, top, index, WORDS("ls-files", "--stage"), &entries, error))
        return false;
    JB_EACH (line, entries)
        if (!copy_submodule(git, top, *line, copy, error))
            return false;
    return link_untracked(arena, top, copy, error);
}

static bool add_checkout(jb_git *git, const char *top, jb_error *error)
{
    jb_arena *arena = git->arena;
    jb_strings lines;
    const char *wanted = jb_string_printf(arena, "%s^{commit}", git->revision);
    if (*wanted == '-' ||
        !run_git(arena, top, NULL, WORDS("rev-parse", "--verify", "--quiet", wanted), &lines,
                 error)) {
        jb_error_set(error, JB_EXIT_USAGE, "--vs: the repository %s has no revision '%s'", top,
                     git->revision);
        return JB_HINT(error,
                       "a shallow clone, as CI makes, needs 'git fetch' for any but its own");
    }
    if (!git->scratch.path && !jb_scratch_create(arena, &git->scratch, error))
        return false;
    jb_checkout made = {top,
                        jb_string_printf(arena, "%s/%zu", jb_path_real(arena, git->scratch.path),
                                         git->checkouts.count),
                        *JB_LAST(lines)};
    if (!copy_commit(git, top, made.commit, made.copy, error))
        return false;
    JB_PUSH(arena, git->checkouts, JB_CLONE(arena, &made));
    return true;
}

// NULL outside a repository.
static const char *find_top(jb_git *git, const char *folder, jb_error *error)
{
    jb_hash key = jb_hash_of_string(folder);
    const char *top = jb_map_get(&git->tops, key);
    jb_strings lines;
    if (!top &&
        run_git(git->arena, folder, NULL, WORDS("rev-parse", "--show-toplevel"), &lines, error)) {
        top = jb_path_real(git->arena, *JB_LAST(lines));
        // A submodule's revision is the one that its parent records.
        jb_error none;
        if (run_git(git->arena, top, NULL, WORDS("rev-parse", "--show-superproject-working-tree"),
                    &lines, &none) &&
            lines.count > 0 && **JB_LAST(lines) == '/')
            top = find_top(git, *JB_LAST(lines), error);
        jb_map_put(git->arena, &git->tops, key, (void *)top);
    }
    return top;
}

bool jb_git_check_out(jb_git *git, const char *folder, const jb_checkout **checkout,
                      jb_error *error)
{
    const char *top = find_top(git, folder, error);
    if (!top)
        return false;
    size_t at = 0;
    while (at < git->checkouts.count && strcmp(git->checkouts.items[at]->top, top) != 0)
        at++;
    if (at == git->checkouts.count && !add_checkout(git, top, error))
        return false;
    *checkout = git->checkouts.items[at];
    return true;
}

// What follows `folder` in `path`; NULL if it does not lie there.
static const char *below(const char *folder, const char *path)
{
    if (!jb_string_starts(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    return *rest == '/' || !*rest ? rest : NULL;
}

const char *jb_checkout_find(jb_arena *arena, const jb_checkout *checkout, const char *path)
{
    // A file that is a link may have led elsewhere at that revision.
    const char *real = jb_folder_exists(path)
                           ? jb_path_real(arena, path)
                           : jb_path_join(arena, jb_path_real(arena, jb_path_folder(arena, path)),
                                          jb_path_name(path));
    const char *rest = below(checkout->top, real);
    return rest ? jb_string_printf(arena, "%s%s", checkout->copy, rest) : NULL;
}

bool jb_checkout_has(const jb_checkout *checkout, const char *path)
{
    jb_arena scratch = {0};
    bool has = path && jb_file_exists(path) && below(checkout->copy, jb_path_real(&scratch, path));
    jb_arena_free(&scratch);
    return has;
}

const char *jb_git_reword(const jb_git *git, const char *text)
{
    JB_EACH (checkout, git->checkouts) {
        const char *copy = jb_string_printf(git->arena, "%s/", (*checkout)->copy);
        jb_text reworded = {.arena = git->arena};
        for (const char *at; (at = strstr(text, copy)); text = at + strlen(copy))
            jb_text_printf(&reworded, "%.*s%s:", (int)(at - text), text, git->revision);
        jb_text_add(&reworded, text);
        text = reworded.data;
    }
    return text;
}

void jb_git_close(jb_git *git)
{
    jb_scratch_remove(&git->scratch);
}
