#include "source/echo.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "source/echo_marks.h"
#include "source/standard.h"
#include "source/words.h"

// The attribute is never closed, so the libraries' code is skipped rather than compiled.
static const char preamble[] =
    "#define JITBENCH_STRING(...) #__VA_ARGS__\n"
    "#define JITBENCH_PRAGMA(text) _Pragma(#text)\n"
    "#define JITBENCH_MESSAGE(text) JITBENCH_PRAGMA(message(text))\n"
    "#define JITBENCH_ECHO(...) JITBENCH_MESSAGE(JITBENCH_STRING(__VA_ARGS__))\n"
    "#define " GAP "\n"
    "[[jitbench::skip(\n";

#define ALWAYS_THERE "jitbench-nothing"

typedef struct writer {
    const jb_macros *macros;
    jb_defines host_macros;
    bool reads_libraries;
    jb_strings *directives;
    jb_text text;
    const char *path; // as a string literal
    int line, marked_line;
    jb_text passed; // marks for the directives since the last stretch
    bool in_stretch;
    bool line_matters;   // __LINE__ is where its stretch ends
    int call_depth;      // of the parentheses of what may be a macro's call
    bool may_be_called;  // the latest token
    JB_LIST(int) depths; // at each open #if
} writer;

static void mark_place(writer *w)
{
    jb_text_printf(&w->text, "#line %d %s\n", w->line, w->path);
}

static void open_stretch(writer *w)
{
    if (w->in_stretch)
        return;
    jb_text_add(&w->text, "#undef JITBENCH_GAP\n");
    mark_place(w);
    jb_text_printf(&w->text, "JITBENCH_ECHO(" MARK_START "%s %s", w->path,
                   jb_text_string(&w->passed));
    w->passed = (jb_text){.arena = w->text.arena};
    w->in_stretch = true;
    w->marked_line = -1;
}

static void close_stretch(writer *w)
{
    if (w->in_stretch)
        jb_text_add(&w->text, " " MARK_END ")\n#define " GAP "\n");
    w->in_stretch = w->line_matters = w->may_be_called = false;
}

static void flush(writer *w)
{
    if (w->passed.length > 0)
        open_stretch(w);
    close_stretch(w);
}

static void start_code(writer *w)
{
    open_stretch(w);
    if (w->marked_line != w->line && w->call_depth == 0) {
        jb_text_printf(&w->text, MARK_LINE "%d" MARK_STOP, w->line);
        w->marked_line = w->line;
    }
}

static void pass(writer *w, jb_text *marks, const char *directive)
{
    jb_text_printf(marks, MARK_LINE "%d" MARK_STOP MARK_DIRECTIVE "%zu" MARK_STOP, w->line,
                   w->directives->count);
    JB_PUSH(w->text.arena, *w->directives, directive);
}

static int count_lines(const char *at, const char *end)
{
    int lines = 0;
    for (; at < end; at++)
        lines += *at == '\n';
    return lines;
}

// Whether what the name at `at` expands to could run together with the character before it.
static bool needs_gap(const char *at)
{
    return jb_is_name_start(*at) && strchr("+-&|<>/:)", at[-1]);
}

static void write_token(writer *w, const char *at, size_t length, bool follows_token)
{
    const jb_macro_facts *facts = jb_macros_find(w->macros, at, length);
    bool is_macro = facts && facts->is_macro, was_callable = w->may_be_called;
    bool calls = *at == '(' && (w->call_depth > 0 || was_callable);
    if (!calls)
        start_code(w);
    w->line_matters |= facts && facts->gives_line;
    w->may_be_called = is_macro;
    if (calls || (*at == ')' && w->call_depth > 0)) {
        w->call_depth += calls ? 1 : -1;
        w->may_be_called = !calls;
    } else if (*at == '(' || *at == ')') {
        at = *at == '(' ? MARK_OPEN : MARK_CLOSE;
        length = strlen(at);
    } else if (w->call_depth == 0) {
        jb_text_add(&w->text, is_macro || was_callable ? " " : "");
    } else if (is_macro && follows_token && needs_gap(at)) {
        jb_text_add(&w->text, GAP);
    }
    jb_text_append(&w->text, at, length);
}

// Lines that a backslash joins are one, even within a token.
static void write_space(writer *w, const char *at, const char *next)
{
    int lines = count_lines(at, next);
    bool call_goes_on = w->call_depth > 0 || (w->may_be_called && *next == '(');
    if (lines > 0 && w->line_matters && !call_goes_on)
        close_stretch(w);
    w->line += lines;
    if (!w->in_stretch || at == next)
        return;
    if (next - at == 2 && *at == '\\') {
        jb_text_add(&w->text, "\\\n");
        w->marked_line = w->line;
        return;
    }
    jb_text_add(&w->text, " ");
    while (lines-- > 0)
        jb_text_add(&w->text, "\n");
}

static void write_code(writer *w, const char *at, const char *end)
{
    for (;;) {
        const char *token = jb_skip_space(at, end);
        write_space(w, at, token);
        if (token >= end)
            return;
        size_t length = jb_token_length(token);
        write_token(w, token, length, token == at);
        at = token + length;
        w->line += count_lines(token, at);
    }
}

static void write_define(writer *w, const jb_directive *line)
{
    const char *at = line->argument + jb_name_length(line->argument);
    if (*at == '(')
        at += strcspn(at, ")\n") + 1;
    at = at < line->end ? at : line->end;
    jb_text_append(&w->text, line->start, (size_t)(at - line->start));
    for (const char *body = at; at < line->end; at += jb_token_length(at)) {
        jb_text_add(&w->text, at > body && needs_gap(at) ? GAP : "");
        jb_text_append(&w->text, at, jb_token_length(at));
    }
}

// Every standard header is there for nvcc.
static void write_condition(writer *w, const jb_directive *line)
{
    const char *copied = line->start;
    for (const char *at = copied; (at = jb_next_tested_operand(at, line->end));) {
        size_t length = jb_operand_length(at);
        if (w->host_macros.count == 0 ||
            !jb_header_is_standard(jb_string_slice(w->text.arena, at + 1, length - 2)))
            continue;
        jb_text_printf(&w->text, "%.*s<" ALWAYS_THERE ">", (int)(at - copied), copied);
        copied = at + length;
    }
    jb_text_append(&w->text, copied, (size_t)(line->end - copied));
}

static void write_library(writer *w, const char *operand)
{
    JB_EACH (macro, w->host_macros)
        jb_text_printf(&w->text, "#undef %s\n", macro->name);
    mark_place(w);
    jb_text_printf(&w->text, "#include %s\n", operand);
    jb_defines_write(&w->text, w->host_macros);
}

static void write_include(writer *w, const char *operand)
{
    jb_arena *arena = w->text.arena;
    const char *name = jb_string_slice(arena, operand + 1, strlen(operand) - 2);
    jb_header_kind kind = jb_header_classify(name);
    bool is_missing = (kind == JB_HEADER_MISSING || kind == JB_HEADER_HOST_TYPES) &&
                      !jb_header_is_found(arena, w->macros->headers->toolkit_folders, name);
    // One in quotes that was not found is for NVRTC to report.
    if (jb_string_starts(name, JB_MIRROR_PREFIX) || (is_missing && *operand == '"')) {
        flush(w);
        mark_place(w);
        jb_text_printf(&w->text, "#include %s\n", operand);
        return;
    }
    pass(w, &w->passed,
         jb_string_printf(arena, "%s %s", is_missing ? "#pragma " JB_MISSING_PRAGMA : "#include",
                          operand));
    if (kind == JB_HEADER_STANDARD && strstr(name, "assert"))
        jb_text_printf(&w->text, "%s\n", jb_standard_assert);
    else if ((kind == JB_HEADER_LIBRARY || strcmp(name, "thrust/version.h") == 0) &&
             w->reads_libraries)
        write_library(w, operand);
    else if (kind == JB_HEADER_CUB && w->reads_libraries)
        write_library(w, "<cub/util_type.cuh>");
}

static void write_computed_include(writer *w, const jb_directive *line)
{
    int length = (int)(line->end - line->argument);
    start_code(w);
    jb_text_printf(&w->text, MARK_INCLUDE " %.*s\n" MARK_STOP, length, line->argument);
    close_stretch(w);
    mark_place(w);
    jb_text_printf(&w->text, "#include %.*s\n", length, line->argument);
}

static void write_pragma(writer *w, const jb_directive *line, const char *whole)
{
    const char *rest = line->argument + jb_name_length(line->argument);
    start_code(w);
    if (!jb_string_starts(line->argument, "unroll")) {
        pass(w, &w->text, whole);
        w->marked_line = -1;
        return;
    }
    jb_text_add(&w->text, MARK_UNROLL " ");
    for (; (rest = jb_skip_space(rest, line->end)) < line->end; rest += jb_token_length(rest))
        jb_text_printf(&w->text, "%.*s%s", (int)jb_token_length(rest), rest,
                       strchr("<>=", rest[jb_token_length(rest)]) ? "" : " ");
    jb_text_add(&w->text, " " MARK_STOP);
}

static void read_line_mark(writer *w, const jb_directive *line)
{
    char *rest;
    if (w->call_depth == 0)
        flush(w);
    w->line = (int)(strtol(line->argument, &rest, 10) & 0x3fffffff) - 1;
    const char *path = jb_skip_space(rest, line->end);
    if (*path == '"')
        w->path = jb_string_slice(w->text.arena, path, jb_token_length(path));
}

// Each branch of an #if may open or close the same call.
static void follow_branches(writer *w, const jb_directive *line)
{
    if (jb_string_starts(line->name, "if")) {
        JB_PUSH(w->text.arena, w->depths, w->call_depth);
    } else if (jb_string_starts(line->name, "el") && w->depths.count > 0) {
        w->call_depth = *JB_LAST(w->depths);
        w->in_stretch = w->call_depth > 0;
    } else if (jb_directive_is(line, "endif") && w->depths.count > 0) {
        w->depths.count--;
    }
}

static void write_directive(writer *w, const jb_directive *line)
{
    jb_arena *arena = w->text.arena;
    const char *whole = jb_string_slice(arena, line->start, (size_t)(line->end - line->start));
    bool is_pragma = jb_directive_is(line, "pragma"), defines = jb_directive_is(line, "define"),
         sets_macro = defines || jb_directive_is(line, "undef");
    if (is_pragma && !jb_words_have("push_macro pop_macro message", line->argument,
                                    jb_name_length(line->argument))) {
        write_pragma(w, line, whole);
        return;
    }
    if (jb_directive_is(line, "line") && isdigit((unsigned char)*line->argument)) {
        read_line_mark(w, line);
        return;
    }
    if (w->call_depth == 0)
        close_stretch(w);
    if (w->call_depth == 0 && jb_string_starts(line->name, "include")) {
        size_t length = jb_operand_length(line->argument);
        if (length > 0)
            write_include(w, jb_string_slice(arena, line->argument, length));
        else
            write_computed_include(w, line);
        return;
    }
    if (w->call_depth == 0 && !sets_macro)
        flush(w);
    if (w->call_depth == 0)
        mark_place(w);
    if (sets_macro)
        pass(w, &w->passed, whole);
    (defines ? write_define : write_condition)(w, line);
    follow_branches(w, line);
    jb_text_add(&w->text, w->in_stretch ? "" : "\n");
}

static const char *write_file(writer w, const char *text)
{
    w.text = w.passed = (jb_text){.arena = w.macros->arena};
    w.path = "\"jitbench\"";
    w.line = 1;
    const char *at = text;
    for (jb_directive line; jb_code_next_directive(at, &line); at = line.end) {
        write_code(&w, at, line.start);
        write_directive(&w, &line);
        w.line += count_lines(line.start, line.end);
    }
    write_code(&w, at, at + strlen(at));
    flush(&w);
    return jb_text_string(&w.text);
}

static void write_stand_ins(jb_text *text, const jb_macros *macros)
{
    jb_text_add(text, jb_standard_float_of_bits);
    bool has_float_h = false;
    JB_EACH (file, macros->headers->files)
        JB_EACH (link, file->links)
            has_float_h |= strstr(link->operand, "float") && link->kind == JB_HEADER_STANDARD;
    JB_EACH (each, macros->names) {
        const jb_macro_facts *facts = *each;
        if (facts->is_named && !facts->is_assigned &&
            jb_standard_is_defined_for_nvcc(facts->name, has_float_h, facts->bodies.count > 0))
            jb_standard_macro(facts->name, text);
    }
}

jb_echo jb_echo_write(const jb_macros *macros, jb_mirror mirror, jb_defines host_macros,
                      const jb_source_file *computed)
{
    jb_arena *arena = macros->arena;
    jb_echo echo = {0};
    writer w = {macros, host_macros, jb_macros_need_libraries(macros), &echo.directives};
    jb_text source = {.arena = arena};
    jb_qualifiers_keep(&source);
    jb_defines_write(&source, host_macros);
    write_stand_ins(&source, macros);
    jb_text_printf(&source, "%s%sJITBENCH_ECHO(" MARK_START MARK_LAST MARK_END ")\n", preamble,
                   write_file(w, mirror.source));
    jb_text_add(&source, "#error " LAST_WORDS "\n");
    echo.unit.source = source.data;
    JB_EACH (header, mirror.headers)
        JB_PUSH(arena, echo.unit.headers,
                (jb_named_text){header->name, write_file(w, header->text)});
    JB_PUSH(arena, echo.unit.headers, (jb_named_text){ALWAYS_THERE, ""});
    JB_EACH (link, computed->links) {
        if (link->kind == JB_HEADER_MISSING || link->kind == JB_HEADER_LIBRARY)
            continue;
        const char *text =
            link->file < 0
                ? ""
                : jb_string_printf(arena, "#include \"" JB_MIRROR_PREFIX "%d\"\n", link->file);
        JB_PUSH(arena, echo.unit.headers,
                (jb_named_text){
                    jb_string_slice(arena, link->operand + 1, strlen(link->operand) - 2), text});
    }
    return echo;
}
