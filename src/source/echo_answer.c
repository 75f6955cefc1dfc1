// Reads NVRTC's log for a unit from echo.c.
#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "source/echo.h"
#include "source/echo_marks.h"
#include "source/expansion.h"
#include "source/words.h"

typedef struct reader {
    jb_arena *arena;
    const jb_echo *echo;
    const jb_source_file *computed;
    jb_expansion expansion;
    jb_echo_answer answer;
    bool reached_end;
} reader;

static const char *replace_gaps(jb_arena *arena, const char *at, size_t length, const char *with)
{
    jb_text text = {.arena = arena};
    const char *end = at + length;
    for (const char *gap; (gap = memmem(at, (size_t)(end - at), GAP, strlen(GAP)));) {
        jb_text_printf(&text, "%.*s%s", (int)(gap - at), at, with);
        at = gap + strlen(GAP);
    }
    jb_text_append(&text, at, (size_t)(end - at));
    return jb_text_string(&text);
}

static void add_directive(reader *r, const char *directive)
{
    jb_expansion_add_directive(&r->expansion, directive, strlen(directive));
}

static void read_computed_include(reader *r, const char *at, size_t length)
{
    const char *operand = jb_string_trim(r->arena, replace_gaps(r->arena, at, length, ""));
    if (jb_link_find(r->computed, operand)) {
        add_directive(r, jb_string_printf(r->arena, "#include %s", operand));
    } else if (!r->answer.operand && jb_operand_length(operand)) {
        r->answer.operand = operand;
        r->answer.includer = r->expansion.path;
    }
}

// Each of these returns what follows the mark or the token at `at`.
static const char *read_mark(reader *r, const char *at)
{
    const char *argument = at + strlen(MARK_LINE), *stop;
    r->reached_end |= jb_string_starts(at, MARK_LAST);
    if (jb_string_starts(at, MARK_OPEN) || jb_string_starts(at, MARK_CLOSE))
        jb_expansion_add_code(&r->expansion, jb_string_starts(at, MARK_OPEN) ? "(" : ")", 1);
    if (!at[1] || !strchr(":={?", at[1]) || !(stop = strstr(argument, MARK_STOP)))
        return at[1] ? argument : at + 1;
    size_t length = (size_t)(stop - argument), number = strtoul(argument, NULL, 10);
    if (jb_string_starts(at, MARK_LINE))
        r->expansion.line = (int)(number & 0x3fffffff);
    else if (jb_string_starts(at, MARK_DIRECTIVE) && number < r->echo->directives.count)
        add_directive(r, r->echo->directives.items[number]);
    else if (jb_string_starts(at, MARK_UNROLL))
        add_directive(r, jb_string_printf(r->arena, "#pragma unroll%s",
                                          replace_gaps(r->arena, argument, length, " ")));
    else if (jb_string_starts(at, MARK_INCLUDE))
        read_computed_include(r, argument, length);
    return stop + strlen(MARK_STOP);
}

// _Pragma("text") becomes a #pragma line. NULL if it is anything else.
static const char *read_pragma_operator(reader *r, const char *at)
{
    at += strlen("_Pragma");
    at += strspn(at, " (" MARK_OPEN);
    if (*at != '"')
        return NULL;
    const char *end = jb_code_skip_opaque(at), *closing = end + strspn(end, " " MARK);
    if (*closing != ')' && *closing != ']')
        return NULL;
    jb_text line = {.arena = r->arena};
    jb_text_add(&line, "#pragma ");
    for (at++; at < end - 1; at++) {
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
        jb_text_append(&line, at, 1);
    }
    add_directive(r, replace_gaps(r->arena, line.data, line.length, ""));
    return closing + 1;
}

static const char *read_token(reader *r, const char *at)
{
    size_t length = jb_token_length(at);
    const char *after_pragma =
        jb_words_have("_Pragma", at, length) ? read_pragma_operator(r, at) : NULL;
    if (after_pragma)
        return after_pragma;
    if (jb_string_starts(at, GAP)) {
        jb_expansion_add_space(&r->expansion);
        return at + strlen(GAP);
    }
    if (*at == '"') {
        const char *literal = replace_gaps(r->arena, at, length, "");
        jb_expansion_add_code(&r->expansion, literal, strlen(literal));
    } else if (*at == ' ') {
        jb_expansion_add_space(&r->expansion);
    } else {
        jb_expansion_add_code(&r->expansion, at, length);
    }
    return at + length;
}

static const char *read_stretch(reader *r, const char *at)
{
    if (*at == '"') {
        r->expansion.path = jb_string_slice(r->arena, at, jb_token_length(at));
        at += jb_token_length(at);
    }
    while (*at && !jb_string_starts(at, MARK_END))
        at = *at == *MARK ? read_mark(r, at) : read_token(r, at);
    return at;
}

// A message ends with an empty line.
static const char *end_of_message(const char *at)
{
    const char *end = strstr(at, "\n\n");
    return end ? end + 2 : at + strlen(at);
}

jb_echo_answer jb_echo_read(jb_arena *arena, const jb_echo *echo, const char *log,
                            const jb_source_file *computed)
{
    static const char start[] = "#pragma message: \"" MARK_START;
    reader r = {arena, echo, computed, {{arena}, "\"jitbench\""}};
    jb_text others = {.arena = arena};
    for (const char *at = log; *at && !r.reached_end;) {
        size_t length = strcspn(at, "\n");
        const char *stretch = memmem(at, length, start, strlen(start)),
                   *end = end_of_message(stretch ? read_stretch(&r, stretch + strlen(start)) : at);
        bool is_ours = stretch || memmem(at, length, "namespace \"jitbench\"", 20) ||
                       jb_string_starts(at, "Remark:");
        if (!is_ours)
            jb_text_append(&others, at, (size_t)(end - at));
        at = end;
    }
    r.answer.log = jb_string_printable(arena, jb_text_string(&others));
    jb_text_add(&r.expansion.text, "\n");
    r.answer.expansion = r.reached_end ? r.expansion.text.data : NULL;
    return r.answer;
}
