#include "base/code.h"

#include <ctype.h>
#include <string.h>

// A backslash carries the line on.
static const char *end_of_line(const char *at)
{
    for (; *at && *at != '\n'; at++)
        if (*at == '\\' && at[1 + (at[1] == '\r')] == '\n')
            at += 1 + (at[1] == '\r');
    return at;
}

// An unclosed quote, such as an apostrophe in skipped text, ends with its line.
static const char *end_of_quoted(const char *at)
{
    char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == quote);
}

static const char *end_of_raw_string(const char *at)
{
    enum { LONGEST_DELIMITER = 16 };
    const char *quote =
        at + (jb_string_starts(at, "u8") ? 2 : *at == 'u' || *at == 'U' || *at == 'L');
    if (!jb_string_starts(quote, "R\""))
        return at;
    const char *delimiter = quote + 2;
    size_t length = strcspn(delimiter, "( \n");
    if (length > LONGEST_DELIMITER || delimiter[length] != '(')
        return at;
    for (const char *close = delimiter; (close = strchr(close, ')')); close++)
        if (strncmp(close + 1, delimiter, length) == 0 && close[1 + length] == '"')
            return close + length + 2;
    return at + strlen(at);
}

static const char *end_of_number(const char *at)
{
    for (at++; jb_is_name_part(*at) || *at == '.' || (*at == '\'' && jb_is_name_part(at[1])) ||
               ((*at == '+' || *at == '-') && strchr("eEpP", at[-1]));)
        at++;
    return at;
}

const char *jb_code_skip_opaque(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return end_of_line(at);
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (*at == '"' || *at == '\'')
        return end_of_quoted(at);
    if (isdigit((unsigned char)at[*at == '.']))
        return end_of_number(at);
    return *at == 'R' || *at == 'u' || *at == 'U' || *at == 'L' ? end_of_raw_string(at) : at;
}

// Past one comment, literal, name or other character.
static const char *skip_token(const char *at)
{
    const char *end = jb_code_skip_opaque(at);
    return end > at ? end : at + (jb_is_name_start(*at) ? jb_name_length(at) : 1);
}

const char *jb_code_next_name(const char *at, size_t *length)
{
    bool is_member = false;
    while (*at) {
        const char *end = skip_token(at);
        *length = (size_t)(end - at);
        if (!is_member && jb_name_length(at) == *length)
            return at;
        end += jb_string_starts(at, "->") || jb_string_starts(at, "::");
        if (!isspace((unsigned char)*at))
            is_member = (*at == '.' && *length == 1) || jb_string_starts(at, "->") ||
                        jb_string_starts(at, "::");
        at = end;
    }
    return NULL;
}

bool jb_code_mentions(const char *code, const char *name)
{
    size_t length;
    for (const char *at = code; (at = jb_code_next_name(at, &length)); at += length)
        if (length == strlen(name) && strncmp(at, name, length) == 0)
            return true;
    return false;
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\f\v");
        if (!jb_string_starts(at, "/*") && !jb_string_starts(at, "\\\n"))
            return at;
        at = *at == '/' ? jb_code_skip_opaque(at) : at + 2;
    }
}

static const char *end_of_logical_line(const char *at)
{
    while (*at && *at != '\n')
        at = *at == '\\' && at[1 + (at[1] == '\r')] == '\n' ? at + 2 + (at[1] == '\r')
                                                            : skip_token(at);
    return at;
}

bool jb_code_next_directive(const char *at, jb_directive *directive)
{
    while (*(at = skip_blanks(at + (*at == '\n')))) {
        const char *end = end_of_logical_line(at);
        if (*at == '#') {
            const char *name = skip_blanks(at + 1);
            size_t length = jb_name_length(name);
            *directive = (jb_directive){at, end, name, length, skip_blanks(name + length)};
            return true;
        }
        at = end;
    }
    return false;
}

bool jb_directive_is(const jb_directive *directive, const char *name)
{
    return directive->name_length == strlen(name) &&
           strncmp(directive->name, name, directive->name_length) == 0;
}

void jb_code_add_line_mark(jb_text *text, const char *path, int line)
{
    bool at_line_start = text->length == 0 || text->data[text->length - 1] == '\n';
    jb_text_printf(text, "%s#line %d \"", at_line_start ? "" : "\n", line);
    for (; *path; path++)
        jb_text_printf(text, "%s%c", *path == '"' || *path == '\\' ? "\\" : "",
                       *path == '\n' ? ' ' : *path);
    jb_text_add(text, "\"\n");
}
