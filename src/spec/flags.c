#include "spec/flags.h"

#include <ctype.h>
#include <string.h>

bool jb_flag_forwards(const char *word)
{
    size_t length = strcspn(word, "= "), suffix = strlen("-options");
    return jb_string_starts(word, "-X") || (*word == '-' && length > suffix &&
                                            jb_string_starts(word + length - suffix, "-options"));
}

bool jb_flag_forwards_next(const char *word)
{
    return jb_flag_forwards(word) && !strchr(word, '=');
}

static bool follows_forwarding(const jb_strings *words)
{
    return words->count > 0 && jb_flag_forwards_next(*JB_LAST(*words));
}

// A quoted space among another tool's options becomes nvcc's comma, or it would part them later.
static void add_character(jb_text *word, const jb_strings *words, char c, bool quoted)
{
    if (!quoted || !isspace((unsigned char)c) ||
        !(follows_forwarding(words) || jb_flag_forwards(jb_text_string(word))))
        jb_text_append(word, &c, 1);
    else if (word->length > 0 && !strchr(",=", word->data[word->length - 1]))
        jb_text_add(word, ",");
}

bool jb_flags_split(jb_arena *arena, const char *text, jb_place place, jb_strings *words,
                    jb_error *error)
{
    jb_text word = {.arena = arena};
    char quote = 0;
    size_t depth = 0;
    for (const char *at = text;; at++) {
        if (!*at || (isspace((unsigned char)*at) && !quote && depth == 0)) {
            if (word.length > 0)
                JB_PUSH(arena, *words, word.data);
            if (!*at)
                return !quote || JB_REFUSE(error, place, "close it, or write the flags as a list",
                                           "a quote is not closed in the flags '%s'", text);
            word = (jb_text){.arena = arena};
        } else if (depth == 0 && (quote ? *at == quote : *at == '"' || *at == '\'')) {
            quote = (char)(quote ? 0 : *at);
        } else if (*at == '\\' && at[1] && quote != '\'' && depth == 0) {
            at++;
            jb_text_append(&word, at, *at != '\n');
        } else {
            depth += *at == '(' && (depth > 0 || (at > text && at[-1] == '$'));
            depth -= *at == ')' && depth > 0;
            add_character(&word, words, *at, quote && depth == 0);
        }
    }
}

static bool is_among(const char *word, const char *const *flags)
{
    size_t length = strcspn(word, "=");
    for (; *flags; flags++)
        if (strlen(*flags) == length && strncmp(word, *flags, length) == 0)
            return true;
    return false;
}

static bool check_word(const char *word, jb_place place, jb_error *error)
{
    static const char *const targets[] = {
        "-arch", "--gpu-architecture", "-gencode", "--generate-code", "-code", "--gpu-code", NULL};
    static const char *const outputs[] = {
        "-o",   "--output-file", "-c",      "--compile",        "-cubin",  "--cubin",
        "-ptx", "--ptx",         "-fatbin", "--fatbin",         "-shared", "--shared",
        "-E",   "-dc",           "-dlto",   "--dlink-time-opt", NULL};
    if (is_among(word, targets)) {
        jb_error_set_at(error, place, "'%s' cannot be among the flags", word);
        return JB_HINT(error, "name the target with 'arch: sm_90' or --arch");
    }
    if (is_among(word, outputs)) {
        jb_error_set_at(error, place,
                        "'%s' cannot be among the flags: jitbench chooses what the compiler writes",
                        word);
        return JB_HINT(
            error,
            "remove it; 'arch' chooses between cubin and PTX, and 'compile --keep DIR' saves them");
    }
    if (strcmp(word, "--use-fast-math") == 0 || strcmp(word, "-use-fast-math") == 0) {
        jb_error_set_at(error, place, "neither compiler knows '%s'", word);
        return JB_HINT(error, "did you mean '--use_fast_math'?");
    }
    return true;
}

// A word without a dash can only be the value of the flag before it.
static bool check_value(const jb_strings *words, const char *word, jb_place place, jb_error *error)
{
    const char *previous = words->count > 0 ? *JB_LAST(*words) : "";
    bool is_source = jb_string_ends(word, ".cu") && !strstr(previous, "-include");
    if (*word == '-' || (*previous == '-' && !strchr(previous, '=') && !is_source))
        return true;
    return JB_REFUSE(error, place,
                     is_source ? "name the file under 'source'"
                               : "start it with '-', and leave out the compiler's name",
                     "'%s' is not a flag", word);
}

// A space ends a word before another flag, or after a flag that has no value yet.
static size_t word_length(const char *at)
{
    size_t length = strcspn(at, " \t\n");
    bool has_value = *at != '-' || memchr(at, '=', length) || (length > 2 && strchr("IDUL", at[1]));
    while (has_value && at[length]) {
        size_t next = length + strspn(at + length, " \t\n");
        if (!at[next] ||
            (at[next] == '-' && (jb_is_name_start(at[next + 1]) || at[next + 1] == '-')))
            break;
        length = next + strcspn(at + next, " \t\n");
    }
    return length;
}

bool jb_flags_add(jb_arena *arena, jb_strings *words, const char *item, jb_place place,
                  jb_error *error)
{
    // All of an item that follows -Xptxas is for that tool, as it is for nvcc.
    if (follows_forwarding(words) && strpbrk(item, " \t")) {
        jb_strings options = {0};
        if (!jb_flags_split(arena, item, place, &options, error))
            return false;
        item = jb_strings_join(arena, options, ",");
    }
    while (*(item += strspn(item, " \t\n"))) {
        size_t length = word_length(item);
        const char *word = jb_string_slice(arena, item, length);
        // What follows -Xptxas or -Xcompiler is that tool's business.
        if (!follows_forwarding(words) &&
            (!check_word(word, place, error) || !check_value(words, word, place, error)))
            return false;
        JB_PUSH(arena, *words, word);
        item += length;
    }
    return true;
}
