#include "compile/unfold.h"

#include <string.h>

#include "base/file.h"
#include "source/words.h"
#include "spec/flags.h"

enum { MOST_FILES = 32 };

typedef struct unfolder {
    jb_arena *arena;
    jb_snapshot *snapshot;
    const char *folder;
    jb_strings words;
    int files;
    bool awaits_value; // of an option of the host compiler's preprocessor
} unfolder;

// The value of the flag at words[*at], if it has one of the two names. Steps over one that stands
// apart.
static const char *take_value(jb_strings words, size_t *at, const char *names)
{
    const char *word = words.items[*at];
    size_t length = strcspn(word, "=");
    if (!jb_words_have(names, word, length))
        return NULL;
    if (word[length])
        return word + length + 1;
    return *at + 1 < words.count ? words.items[++*at] : NULL;
}

// False if it cannot be read, which is then for the compiler to say.
static bool read_words(unfolder *u, const char *name, jb_strings *words)
{
    const jb_snapshot_file *file =
        jb_snapshot_read(u->snapshot, jb_path_join(u->arena, u->folder ? u->folder : ".", name));
    jb_error ignored;
    return ++u->files <= MOST_FILES && file && file->text &&
           jb_flags_split(u->arena, file->text, (jb_place){0}, words, &ignored);
}

// Says whether the option is the preprocessor's, and so has become a flag of its own.
static bool lift(unfolder *u, const char *option)
{
    jb_strings inner = {0};
    if (*option == '@' && read_words(u, option + 1, &inner)) {
        JB_EACH (word, inner)
            if (!lift(u, *word))
                JB_PUSH(u->arena, u->words, jb_string_printf(u->arena, "-Xcompiler=%s", *word));
        return true;
    }
    if (!u->awaits_value && !jb_patterns_match("-D* -U* -I* -isystem* -iquote* -include", option))
        return false;
    bool is_value = u->awaits_value;
    u->awaits_value = !is_value && jb_patterns_match("-D -U -I -isystem -iquote -include", option);
    if (!is_value && jb_string_starts(option, "-iquote"))
        option = jb_string_printf(u->arena, "-I%s", option + strlen("-iquote"));
    else if (!is_value && jb_patterns_match("-isystem[!=]*", option))
        option = jb_string_printf(u->arena, "-isystem=%s", option + strlen("-isystem"));
    JB_PUSH(u->arena, u->words, option);
    return true;
}

// Says whether any was lifted.
static bool unfold_host_options(unfolder *u, const char *value)
{
    char *list = jb_string_copy(u->arena, value);
    for (char *space; (space = strchr(list, ' '));)
        *space = ',';
    jb_strings options = jb_string_split(u->arena, list, ','), others = {0};
    bool any = false;
    JB_EACH (option, options)
        if (**option && lift(u, *option))
            any = true;
        else if (**option && strcmp(*option, "-Wp") != 0)
            JB_PUSH(u->arena, others, *option);
    if (any && others.count > 0)
        JB_PUSH(
            u->arena, u->words,
            jb_string_printf(u->arena, "-Xcompiler=%s", jb_strings_join(u->arena, others, ",")));
    return any;
}

static void unfold(unfolder *u, jb_strings words)
{
    for (size_t at = 0; at < words.count; at++) {
        size_t first = at;
        const char *files = take_value(words, &at, "-optf --options-file"),
                   *host = files ? NULL : take_value(words, &at, "-Xcompiler --compiler-options");
        jb_strings names = files ? jb_string_split(u->arena, files, ',') : (jb_strings){0},
                   inner = {0};
        bool readable = files;
        JB_EACH (name, names)
            readable = readable && read_words(u, *name, &inner);
        if (readable) {
            unfold(u, inner);
            continue;
        }
        if (host && unfold_host_options(u, host))
            continue;
        at += at == first && at + 1 < words.count && jb_flag_forwards_next(words.items[at]);
        while (first <= at)
            JB_PUSH(u->arena, u->words, words.items[first++]);
    }
}

jb_strings jb_flags_unfold(jb_arena *arena, jb_snapshot *snapshot, jb_strings words,
                           const char *folder)
{
    unfolder u = {arena, snapshot, folder};
    unfold(&u, words);
    return u.words;
}
