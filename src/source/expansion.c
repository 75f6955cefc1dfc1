#include "source/expansion.h"

#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "source/headers.h"
#include "source/mirror.h"
#include "source/words.h"

static void end_line(jb_expansion *expansion)
{
    jb_text *text = &expansion->text;
    if (text->length == 0 || text->data[text->length - 1] == '\n')
        return;
    jb_text_add(text, "\n");
    expansion->written_line++;
}

static void move_to_place(jb_expansion *expansion)
{
    enum { LONGEST_GAP = 8 };
    int gap = expansion->line - expansion->written_line;
    if (gap < 0 || gap > LONGEST_GAP ||
        !jb_string_equal(expansion->path, expansion->written_path)) {
        end_line(expansion);
        jb_text_printf(&expansion->text, "#line %d %s\n", expansion->line, expansion->path);
    } else {
        jb_text_append(&expansion->text, "\n\n\n\n\n\n\n\n", (size_t)gap);
    }
    expansion->written_path = expansion->path;
    expansion->written_line = expansion->line;
}

static void append(jb_expansion *expansion, const char *at, size_t length)
{
    jb_text_append(&expansion->text, at, length);
    for (size_t i = 0; i < length; i++)
        expansion->written_line += at[i] == '\n';
}

void jb_expansion_add_code(jb_expansion *expansion, const char *at, size_t length)
{
    move_to_place(expansion);
    append(expansion, at, length);
    expansion->line = expansion->written_line;
}

void jb_expansion_add_space(jb_expansion *expansion)
{
    jb_text *text = &expansion->text;
    if (text->length > 0 && !strchr(" \n", text->data[text->length - 1]))
        jb_text_add(text, " ");
}

void jb_expansion_add_directive(jb_expansion *expansion, const char *at, size_t length)
{
    end_line(expansion);
    move_to_place(expansion);
    append(expansion, at, length);
    end_line(expansion);
}

typedef struct listing_reader {
    jb_expansion expansion;
    jb_strings toolkit_folders;
    JB_LIST(bool) open_files; // whether each is the user's
    const char *included;     // the name in the latest #include
} listing_reader;

static const char *unquote(jb_arena *arena, const char *at, const char *end)
{
    jb_text path = {.arena = arena};
    for (at++; at < end - 1; at++) {
        char c = *at;
        if (c == '\\' && at[1] >= '0' && at[1] <= '3' && at + 4 < end) {
            c = (char)strtol(jb_string_slice(arena, at + 1, 3), NULL, 8);
            at += 3;
        } else if (c == '\\') {
            c = *++at;
        }
        jb_text_append(&path, &c, 1);
    }
    return jb_text_string(&path);
}

jb_strings jb_listing_files(jb_arena *arena, const char *listing)
{
    static const char start[] = "\n# 1 \"";
    jb_strings paths = {0};
    jb_map seen = {0};
    const char *end = listing + strlen(listing);
    for (const char *at = listing; (at = memmem(at, (size_t)(end - at), start, strlen(start)));) {
        at += strlen(start) - 1;
        const char *flags = jb_code_skip_opaque(at);
        jb_hash key = jb_hash_of(at, (size_t)(flags - at));
        if (!jb_string_starts(flags, " 1") || jb_map_get(&seen, key))
            continue;
        jb_map_put(arena, &seen, key, arena);
        JB_PUSH(arena, paths, unquote(arena, at, flags));
    }
    return paths;
}

static bool is_users(const listing_reader *reader, const char *path, bool of_system)
{
    const char *name = reader->included;
    if (!name)
        return false;
    if (jb_string_starts(name, JB_MIRROR_PREFIX) ||
        jb_header_classify(name) == JB_HEADER_HOST_TYPES)
        return true;
    if (of_system || !*JB_LAST(reader->open_files) || jb_header_is_library_anywhere(name))
        return false;
    return !jb_header_is_in(reader->expansion.text.arena, reader->toolkit_folders, path);
}

// `# 12 "path" 1 3`: the flags say that the file is entered (1), returned to (2), a system's (3).
static void read_mark(listing_reader *reader, const char *at, const char *end)
{
    jb_arena *arena = reader->expansion.text.arena;
    char *path;
    reader->expansion.line = (int)(strtol(at + 1, &path, 10) & 0x3fffffff);
    if (path >= end)
        return;
    const char *flags = jb_code_skip_opaque(++path);
    bool enters = jb_string_starts(flags, " 1");
    if (enters && flags - path >= 2) {
        bool users = is_users(reader, unquote(arena, path, flags), jb_string_starts(flags, " 1 3"));
        JB_PUSH(arena, reader->open_files, users);
    } else if (jb_string_starts(flags, " 2") && reader->open_files.count > 1) {
        reader->open_files.count--;
    }
    if (*JB_LAST(reader->open_files))
        reader->expansion.path = jb_string_slice(arena, path, (size_t)(flags - path));
}

// As jb_qualifiers_keep writes them.
static bool concerns_qualifier(jb_arena *arena, const char *at)
{
    at += strcspn(at, " \n");
    return *at == ' ' && jb_string_starts(at, " __") &&
           jb_word_is_keyword(jb_string_slice(arena, at + 1, jb_name_length(at + 1)));
}

static void read_line(listing_reader *reader, const char *at, const char *end)
{
    jb_expansion *expansion = &reader->expansion;
    jb_arena *arena = expansion->text.arena;
    if (jb_string_starts(at, "#include")) {
        const char *operand = at + strcspn(at, "<\"\n");
        size_t length = jb_operand_length(operand);
        reader->included = length ? jb_string_slice(arena, operand + 1, length - 2) : NULL;
    }
    bool is_predefined = jb_string_starts(expansion->path, "\"<");
    if (!*JB_LAST(reader->open_files) || is_predefined || jb_skip_space(at, end) == end)
        return;
    if (*at != '#') {
        jb_expansion_add_code(expansion, at, (size_t)(end - at));
        jb_expansion_add_space(expansion);
    } else if (!concerns_qualifier(arena, at)) {
        jb_expansion_add_directive(expansion, at, (size_t)(end - at));
    }
}

const char *jb_expansion_of_listing(jb_arena *arena, const char *listing,
                                    jb_strings toolkit_folders)
{
    listing_reader reader = {{{arena}, "\"<\""}, toolkit_folders};
    JB_PUSH(arena, reader.open_files, true);
    for (const char *at = listing, *end; *at; at = end + (*end == '\n')) {
        for (end = at; *end && *end != '\n';)
            end += jb_token_length(end);
        if (jb_string_starts(at, "# ")) {
            read_mark(&reader, at, end);
            continue;
        }
        read_line(&reader, at, end);
        reader.expansion.line++;
    }
    end_line(&reader.expansion);
    return jb_text_string(&reader.expansion.text);
}
