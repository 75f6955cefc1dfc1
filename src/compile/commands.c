#include "compile/commands.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "compile/flags.h"
#include "spec/flags.h"

enum { LARGEST_DATABASE = 1 << 30, LARGEST_OPTIONS_FILE = 1 << 20, MOST_OPTIONS_FILES = 64 };

// One entry's command, as it is read.
typedef struct command {
    jb_arena *arena;
    const char *database, *folder, *source;
    jb_strings kept;
    int options_files;
    jb_error *error;
} command;

static bool is_among(const char *word, const char *const *names)
{
    size_t length = strcspn(word, "=");
    for (; *names; names++)
        if (strlen(*names) == length && strncmp(word, *names, length) == 0)
            return true;
    return false;
}

// CMake has nvcc pass these on, so they need no -Xcompiler in a project's flags.
static bool is_host_compilers(const char *word)
{
    static const char *const starts[] = {"-W",        "-march",       "-mtune", "-pthread",
                                         "-fopenmp",  "-fvisibility", "-fno-",  "-fPI",
                                         "-pedantic", "-fdiagnostics"};
    static const char *const nvccs[] = {"-Werror",
                                        "-Wno-deprecated-gpu-targets",
                                        "-Wno-deprecated-declarations",
                                        "-Wreorder",
                                        "-Wdefault-stream-launch",
                                        "-Wmissing-launch-bounds",
                                        "-Wext-lambda-captures-this",
                                        NULL};
    for (size_t i = 0; i < JB_COUNT(starts); i++)
        if (jb_string_starts(word, starts[i]))
            return !is_among(word, nvccs);
    return false;
}

static bool split(command *self, const char *text, jb_strings *words)
{
    jb_error ignored;
    return jb_flags_split(self->arena, text, (jb_place){0}, words, &ignored) ||
           JB_FAIL(self->error, JB_EXIT_USAGE, "%s: a quote is not closed in the command for %s",
                   self->database, self->source);
}

static bool take_words(command *self, jb_strings words);

static bool take_options_files(command *self, const char *list)
{
    jb_strings names = jb_string_split(self->arena, list, ',');
    JB_EACH (name, names) {
        jb_bytes text;
        jb_strings words = {0};
        if (++self->options_files > MOST_OPTIONS_FILES)
            return JB_FAIL(self->error, JB_EXIT_USAGE,
                           "%s: the command for %s reads more than %d options files",
                           self->database, self->source, MOST_OPTIONS_FILES);
        if (!jb_file_read(self->arena, jb_path_join(self->arena, self->folder, *name),
                          LARGEST_OPTIONS_FILE, &text, self->error))
            return JB_HINT(self->error, "%s names it; configure that build again", self->database);
        if (!split(self, text.data, &words) || !take_words(self, words))
            return false;
    }
    return true;
}

// What follows the '=' of the word at `*at`, or else the next word, which it then moves on to.
static const char *take_value(jb_strings words, size_t *at)
{
    const char *equals = strchr(words.items[*at], '=');
    if (equals)
        return equals + 1;
    return *at + 1 < words.count ? words.items[++*at] : "";
}

static void take_word(command *self, const char *word)
{
    static const char *const outputs[] = {"-c",
                                          "--compile",
                                          "-cubin",
                                          "--cubin",
                                          "-ptx",
                                          "--ptx",
                                          "-fatbin",
                                          "--fatbin",
                                          "-shared",
                                          "--shared",
                                          "-MD",
                                          "-MMD",
                                          "-MP",
                                          "--generate-dependencies-with-compile",
                                          "-keep",
                                          "--keep",
                                          "-save-temps",
                                          "--save-temps",
                                          "-v",
                                          "--verbose",
                                          "-dlto",
                                          "--dlink-time-opt",
                                          "-forward-unknown-to-host-linker",
                                          NULL};
    jb_arena *arena = self->arena;
    bool is_source =
        *word != '-' && jb_file_same(jb_path_join(arena, self->folder, word), self->source);
    if (is_source || is_among(word, outputs))
        return;
    if (strcmp(word, "-dc") == 0 || strcmp(word, "--device-c") == 0)
        word = "-rdc=true";
    else if (is_host_compilers(word))
        word = jb_string_printf(arena, "-Xcompiler=%s", word);
    JB_PUSH(arena, self->kept, word);
}

static bool take_words(command *self, jb_strings words)
{
    static const char *const options_file[] = {"--options-file", "-optf", NULL};
    static const char *const targets[] = {"-arch",
                                          "--gpu-architecture",
                                          "-gencode",
                                          "--generate-code",
                                          "-code",
                                          "--gpu-code",
                                          "-o",
                                          "--output-file",
                                          "-odir",
                                          "--output-directory",
                                          "-keep-dir",
                                          "--keep-dir",
                                          "-MT",
                                          "-MQ",
                                          "-MF",
                                          "--dependency-target-name",
                                          "--dependency-output",
                                          "-x",
                                          "--x",
                                          NULL};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (is_among(word, options_file)) {
            if (!take_options_files(self, take_value(words, &i)))
                return false;
        } else if (is_among(word, targets)) {
            take_value(words, &i);
        } else if (jb_flag_forwards_next(word)) {
            const char *value = take_value(words, &i);
            JB_PUSH(self->arena, self->kept, jb_string_printf(self->arena, "%s=%s", word, value));
        } else {
            take_word(self, word);
        }
    }
    return true;
}

static const char *text_of(jb_arena *arena, const json_t *value)
{
    return jb_string_copy(arena, json_is_string(value) ? json_string_value(value) : "");
}

// The words after the compiler, which may itself come after a launcher such as ccache.
static bool read_words(command *self, const json_t *entry, jb_strings *words)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    jb_strings all = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++)
        JB_PUSH(self->arena, all, text_of(self->arena, json_array_get(arguments, i)));
    if (!arguments && !split(self, text_of(self->arena, json_object_get(entry, "command")), &all))
        return false;
    for (size_t i = 0; i < all.count && *all.items[i] != '-'; i++) {
        if (jb_string_starts(jb_path_name(all.items[i]), "nvcc")) {
            *words = (jb_strings){all.items + i + 1, all.count - i - 1, 0};
            return true;
        }
    }
    return JB_FAIL(self->error, JB_EXIT_USAGE, "%s: %s is not compiled by nvcc there, but by '%s'",
                   self->database, self->source,
                   all.count ? jb_string_printable(self->arena, all.items[0]) : "");
}

static bool read_entry(command self, const json_t *entry, jb_strings *flags)
{
    jb_strings words;
    if (!read_words(&self, entry, &words) || !take_words(&self, words))
        return false;
    jb_flags located = jb_flags_read(self.arena, self.kept, self.folder);
    JB_EACH (flag, located)
        JB_PUSH(self.arena, *flags, flag->value ? jb_flag_text(self.arena, flag) : flag->written);
    return true;
}

static bool refuse_two_ways(const command *self, const char *first, const char *second)
{
    jb_error_set(self->error, JB_EXIT_USAGE, "%s compiles %s in two ways:\n  %.1000s\n  %.1000s",
                 self->database, self->source, jb_string_printable(self->arena, first),
                 jb_string_printable(self->arena, second));
    return JB_HINT(self->error, "give the flags of the one that you mean instead");
}

static bool search(command self, const json_t *entries, jb_strings *flags)
{
    jb_arena *arena = self.arena;
    const char *home = jb_path_real(arena, jb_path_folder(arena, self.database)), *chosen = NULL,
               *namesake = NULL;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        self.folder =
            jb_path_join(arena, home, text_of(arena, json_object_get(entry, "directory")));
        const char *file =
            jb_path_join(arena, self.folder, text_of(arena, json_object_get(entry, "file")));
        if (!jb_file_same(file, self.source)) {
            namesake =
                jb_string_equal(jb_path_name(file), jb_path_name(self.source)) ? file : namesake;
            continue;
        }
        *flags = (jb_strings){0};
        if (!read_entry(self, entry, flags))
            return false;
        const char *joined = jb_strings_join(arena, *flags, " ");
        if (chosen && strcmp(chosen, joined) != 0)
            return refuse_two_ways(&self, chosen, joined);
        chosen = joined;
    }
    if (chosen)
        return true;
    jb_error_set(self.error, JB_EXIT_USAGE, "%s has no command for %s", self.database, self.source);
    if (namesake)
        return JB_HINT(self.error, "it has one for %s, which is another file",
                       jb_string_printable(arena, namesake));
    return JB_HINT(self.error, "the source must be a file that the build compiles, not a header");
}

const char *jb_commands_file(jb_arena *arena, const char *path)
{
    return jb_folder_exists(path) ? jb_path_join(arena, path, "compile_commands.json") : path;
}

bool jb_commands_flags(jb_arena *arena, const char *path, const char *source, jb_strings *flags,
                       jb_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *database = jb_commands_file(arena, path);
    jb_arena scratch = {0};
    jb_bytes text;
    json_error_t fault;
    if (!jb_file_read(&scratch, database, LARGEST_DATABASE, &text, error)) {
        jb_arena_free(&scratch);
        return JB_HINT(
            error,
            "CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and Meson always does");
    }
    size_t skipped = jb_string_starts(text.data, byte_order_mark) ? strlen(byte_order_mark) : 0;
    json_t *entries = json_loadb((const char *)text.data + skipped, text.size - skipped, 0, &fault);
    jb_strings found = {0};
    bool ok = false;
    if (!entries)
        jb_error_set(error, JB_EXIT_USAGE, "%s:%d: it is not JSON: %s", database, fault.line,
                     jb_string_printable(&scratch, fault.text));
    else if (!json_is_array(entries))
        jb_error_set(error, JB_EXIT_USAGE, "%s is not a list of compile commands", database);
    else
        ok = search((command){&scratch, database, .source = source, .error = error}, entries,
                    &found);
    *flags = (jb_strings){0};
    JB_EACH (word, found)
        JB_PUSH(arena, *flags, jb_string_copy(arena, *word));
    json_decref(entries);
    jb_arena_free(&scratch);
    return ok;
}
