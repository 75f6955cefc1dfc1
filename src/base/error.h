// Failures travel up as `false` plus a filled jb_error; only main turns one into an exit.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define JB_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define JB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef enum jb_exit {
    JB_EXIT_OK = 0,
    JB_EXIT_FINDING = 1,
    JB_EXIT_USAGE = 2,
    JB_EXIT_MACHINE = 3,
    JB_EXIT_INTERRUPTED = 130,
} jb_exit;

typedef struct jb_error {
    jb_exit code;
    bool located; // the message already starts with FILE:LINE:COL
    char message[4096];
} jb_error;

// A text that messages can quote. Whoever read it owns both strings.
typedef struct jb_document {
    const char *path;
    const char *text;
} jb_document;

// Lines and columns count from 1, columns in characters. With line 0, only the path is shown.
typedef struct jb_place {
    const jb_document *document;
    int line, column;
} jb_place;

void jb_error_set(jb_error *error, jb_exit code, const char *format, ...) JB_PRINTF(3, 4);

// A usage error that quotes the line at `place`.
void jb_error_set_at(jb_error *error, jb_place place, const char *format, ...) JB_PRINTF(3, 4);

// Adds a line that suggests the fix.
void jb_error_hint(jb_error *error, const char *format, ...) JB_PRINTF(2, 3);

// These have the value false, for `return JB_FAIL(...)`.
#define JB_FAIL(...) (jb_error_set(__VA_ARGS__), false)
#define JB_FAIL_AT(...) (jb_error_set_at(__VA_ARGS__), false)
#define JB_HINT(...) (jb_error_hint(__VA_ARGS__), false)

// JB_FAIL_AT with a fixed hint.
#define JB_REFUSE(error, place, hint, ...)                                                         \
    (jb_error_set_at(error, place, __VA_ARGS__), JB_HINT(error, "%s", hint))

// Prints "warning: ..." on stderr.
void jb_warn(const char *format, ...) JB_PRINTF(1, 2);
void jb_warn_at(jb_place place, const char *format, ...) JB_PRINTF(2, 3);
