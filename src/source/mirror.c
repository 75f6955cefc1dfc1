#include "source/mirror.h"

#include <string.h>

#include "base/code.h"
#include "source/standard.h"

typedef struct copier {
    const jb_headers *headers;
    const jb_mirror_options *options;
    const jb_source_file *file;
    jb_text text;
    const char *copied;
    const char *path; // and line: where `copied` is, as #line has it
    int line;
} copier;

void jb_defines_write(jb_text *text, jb_defines defines)
{
    jb_code_add_line_mark(text, "the spec's 'defines'", 1);
    JB_EACH (macro, defines) {
        jb_text_printf(text, "#define %s ", macro->name);
        for (const char *at = macro->value; *at; at++)
            jb_text_append(text, *at == '\n' ? " " : at, 1);
        jb_text_add(text, "\n");
    }
}

static void skip_to(copier *c, const char *at)
{
    for (; c->copied < at; c->copied++)
        c->line += *c->copied == '\n';
}

static void copy_to(copier *c, const char *at)
{
    jb_text_append(&c->text, c->copied, (size_t)(at - c->copied));
    skip_to(c, at);
}

static void replace(copier *c, const char *start, const char *end, const char *text)
{
    copy_to(c, start);
    jb_text_add(&c->text, text);
    int line = c->line;
    skip_to(c, end);
    if (c->line != line || strchr(text, '\n')) {
        jb_code_add_line_mark(&c->text, c->path, c->line + 1);
        c->text.data[--c->text.length] = '\0'; // the line's own end follows
    }
}

// NULL if the header is read from disk.
static const char *operand_of_copy(const copier *c, const jb_link *link)
{
    if (link->file < 0 || c->options->from_disk ||
        (link->kind == JB_HEADER_HOST_TYPES && !c->options->with_host_types))
        return NULL;
    return jb_string_printf(c->text.arena, "\"" JB_MIRROR_PREFIX "%d\"", link->file);
}

// NULL if there is nothing to keep from it.
static const char *shield(const copier *c, const jb_link *link)
{
    jb_text before = {.arena = c->text.arena}, after = {.arena = c->text.arena};
    JB_EACH (macro, c->options->defines) {
        if (jb_macro_configures_libraries(c->headers->library_options, macro->name))
            continue;
        jb_text_printf(&before, "#pragma push_macro(\"%s\")\n#undef %s\n", macro->name,
                       macro->name);
        jb_text_printf(&after, "\n#pragma pop_macro(\"%s\")", macro->name);
    }
    if (before.length == 0)
        return NULL;
    return jb_string_printf(c->text.arena, "%s#include %s%s", before.data, link->operand,
                            after.data);
}

// NULL if the line stays as it is.
static const char *rewrite_include(const copier *c, const jb_link *link)
{
    const jb_mirror_options *options = c->options;
    const char *copy = operand_of_copy(c, link);
    if (copy)
        return jb_string_printf(c->text.arena, "#include %s", copy);
    if (link->kind == JB_HEADER_STANDARD && options->without_standard)
        return strstr(link->operand, "assert") ? jb_standard_assert : "";
    if (link->kind == JB_HEADER_MISSING && options->may_lack_headers && *link->operand == '<')
        return jb_string_printf(c->text.arena,
                                "#if __has_include(%s)\n#include %s\n#else\n"
                                "#pragma " JB_MISSING_PRAGMA " %s\n#endif",
                                link->operand, link->operand, link->operand);
    bool may_be_users = link->kind == JB_HEADER_OWN || link->kind == JB_HEADER_MISSING;
    return options->shield_libraries && !may_be_users ? shield(c, link) : NULL;
}

// A #define of one of the spec's macros becomes an #error, which fires unless an #if skips it.
static const char *rewrite_define(const copier *c, const char *name)
{
    size_t length = jb_name_length(name);
    JB_EACH (macro, c->options->defines)
        if (strlen(macro->name) == length && strncmp(macro->name, name, length) == 0)
            return jb_string_printf(c->text.arena, "#error \"%s" JB_REDEFINITION "\"", macro->name);
    return NULL;
}

static bool is_once(const jb_directive *line)
{
    return jb_directive_is(line, "pragma") && jb_string_starts(line->argument, "once");
}

static const char *rewrite_directive(const copier *c, const jb_directive *line)
{
    const jb_link *link = jb_link_find(c->file, line->argument);
    if (jb_directive_is(line, "include") && link)
        return rewrite_include(c, link);
    if (is_once(line))
        return jb_string_printf(c->text.arena, "#define JITBENCH_ONCE_%d", c->file->original);
    if (jb_directive_is(line, "define") && c->file == c->headers->files.items + JB_FILE_SOURCE)
        return rewrite_define(c, line->argument);
    return NULL;
}

static void rewrite_tests(copier *c, const jb_directive *line)
{
    static const char rtc[] = "__CUDACC_RTC__";
    const char *operand = jb_next_tested_operand(line->argument, line->end);
    for (const char *at = line->argument; at < line->end; at++) {
        if (c->options->as_nvrtc && *at == '_' && jb_string_starts(at, rtc))
            replace(c, at, at + strlen(rtc), "JITBENCH_RTC");
        if (at != operand)
            continue;
        const jb_link *link = jb_link_find(c->file, at);
        const char *copy = link ? operand_of_copy(c, link) : NULL;
        if (copy)
            replace(c, at, at + strlen(link->operand), copy);
        operand = jb_next_tested_operand(at, line->end);
    }
}

static const char *copy_file(jb_arena *arena, const jb_headers *headers,
                             const jb_mirror_options *options, const jb_source_file *file)
{
    char *path = jb_string_copy(arena, file->path);
    for (char *quote; options->plain_paths && (quote = strchr(path, '"'));)
        *quote = '\'';
    copier c = {headers, options, file, {.arena = arena}, file->text, path, file->first_line};
    jb_code_add_line_mark(&c.text, path, c.line);
    bool once = false;
    for (jb_directive line = {.end = file->text}; jb_code_next_directive(line.end, &line);) {
        const char *rewritten = rewrite_directive(&c, &line);
        once |= is_once(&line);
        if (rewritten)
            replace(&c, line.start, line.end, rewritten);
        else
            rewrite_tests(&c, &line);
    }
    jb_text_printf(&c.text, "%s\n\n", c.copied);
    if (!once)
        return c.text.data;
    return jb_string_printf(arena, "#ifndef JITBENCH_ONCE_%d\n%s#endif\n", file->original,
                            c.text.data);
}

jb_mirror jb_mirror_make(jb_arena *arena, const jb_headers *headers,
                         const jb_mirror_options *options)
{
    const jb_source_file *files = headers->files.items;
    jb_mirror mirror = {0};
    jb_text source = {.arena = arena};
    jb_text_add(&source, options->as_nvrtc ? "#define JITBENCH_RTC 1\n" : "");
    if (*files[JB_FILE_FIRST].text)
        jb_text_add(&source, copy_file(arena, headers, options, &files[JB_FILE_FIRST]));
    jb_defines_write(&source, options->defines);
    jb_text_add(&source, copy_file(arena, headers, options, &files[JB_FILE_SOURCE]));
    // Saying them again is an error exactly when a header has changed one.
    if (options->defines.count > 0) {
        jb_text_add(&source, "#pragma nv_diag_error 47\n");
        jb_defines_write(&source, options->defines);
    }
    mirror.source = source.data;
    for (size_t i = JB_FILE_SOURCE + 1; i < headers->files.count && !options->from_disk; i++)
        if (!files[i].of_toolkit || options->with_host_types)
            JB_PUSH(arena, mirror.headers,
                    (jb_named_text){jb_string_printf(arena, JB_MIRROR_PREFIX "%zu", i),
                                    copy_file(arena, headers, options, &files[i])});
    return mirror;
}
