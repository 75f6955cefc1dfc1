#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { QUOTE_WIDTH = 160, QUOTE_LEAD = 80, CAUSE_BYTES = 1500 };

static JB_PRINTF(2, 3) void append(jb_error *error, const char *format, ...)
{
    size_t used = strlen(error->message);
    va_list args;
    va_start(args, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, args);
    va_end(args);
}

// A place beyond the end of the text moves to its last line.
static const char *find_line(jb_place *place)
{
    const char *text = place->document->text, *end;
    int line = 1;
    for (; text && line < place->line && (end = strchr(text, '\n')); line++)
        text = end + 1;
    place->line = text ? line : place->line;
    return text;
}

static bool ends_line(char c)
{
    return c == '\0' || c == '\n' || c == '\r';
}

static const char *next_character(const char *at)
{
    for (int i = 0; i < 4; i++)
        if ((*++at & 0xc0) != 0x80)
            break;
    return at;
}

static void quote_line(jb_error *error, const char *at, jb_place place)
{
    int caret = place.column;
    for (; caret > QUOTE_LEAD && !ends_line(*at); caret--)
        at = next_character(at);

    append(error, "\n%5d | ", place.line);
    for (int shown = 0; shown < QUOTE_WIDTH && !ends_line(*at); shown++) {
        const char *next = next_character(at);
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            append(error, " ");
        else
            append(error, "%.*s", (int)(next - at), at);
        at = next;
    }
    append(error, "\n      | %*s", caret > QUOTE_LEAD ? QUOTE_LEAD : caret, "^");
}

static JB_PRINTF(4, 0) void describe(jb_error *error, jb_place place, const char *severity,
                                     const char *format, va_list args)
{
    char cause[CAUSE_BYTES];
    vsnprintf(cause, sizeof cause, format, args);
    error->code = JB_EXIT_USAGE;
    error->located = place.document != NULL;
    error->message[0] = '\0';
    if (!place.document) {
        append(error, "%s", cause);
    } else if (place.line == 0) {
        append(error, "%s: %s: %s", place.document->path, severity, cause);
    } else {
        const char *line = find_line(&place);
        append(error, "%s:%d:%d: %s: %s", place.document->path, place.line, place.column, severity,
               cause);
        if (line)
            quote_line(error, line, place);
    }
}

void jb_error_set(jb_error *error, jb_exit code, const char *format, ...)
{
    // Formatted apart, so that a caller may wrap error->message itself.
    char message[sizeof error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    error->code = code;
    error->located = false;
    memcpy(error->message, message, strlen(message) + 1);
}

void jb_error_set_at(jb_error *error, jb_place place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    describe(error, place, "error", format, args);
    va_end(args);
}

void jb_error_hint(jb_error *error, const char *format, ...)
{
    char hint[CAUSE_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(hint, sizeof hint, format, args);
    va_end(args);
    append(error, "\n  hint: %s", hint);
}

// A progress bar may occupy the line.
static const char *clear_line(void)
{
    return isatty(STDERR_FILENO) ? "\r\033[K" : "";
}

void jb_warn(const char *format, ...)
{
    char message[CAUSE_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fprintf(stderr, "%swarning: %s\n", clear_line(), message);
}

void jb_warn_at(jb_place place, const char *format, ...)
{
    jb_error warning;
    va_list args;
    va_start(args, format);
    describe(&warning, place, "warning", format, args);
    va_end(args);
    fprintf(stderr, "%s%s\n", clear_line(), warning.message);
}
