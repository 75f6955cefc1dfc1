// A source with every header that it could include, as plain data. Each #include is followed
// whatever the #ifs say, so one scan holds for any values of the defines.
#pragma once

#include "base/shape.h"
#include "source/libraries.h"
#include "source/snapshot.h"

// Where the operand of an #include or a __has_include leads.
typedef struct jb_link {
    const char *operand; // with its quotes or angle brackets
    jb_header_kind kind;
    int file; // its position among the files, or -1
} jb_link;

typedef struct jb_source_file {
    const char *path, *text;
    const char *folder; // searched first for its quoted includes; may be NULL
    int first_line;
    int original; // the first file that is a link to the same one, for #pragma once
    bool of_toolkit;
    JB_LIST(jb_link) links;
} jb_source_file;

// The first file is made of the #include lines that -include stands for.
enum { JB_FILE_FIRST, JB_FILE_SOURCE };

typedef struct jb_named_text {
    const char *name, *text;
} jb_named_text;

typedef JB_LIST(jb_named_text) jb_named_texts;

typedef struct jb_macro {
    const char *name, *value;
} jb_macro;

typedef JB_LIST(jb_macro) jb_defines;

typedef struct jb_headers {
    jb_strings folders, toolkit_folders; // searched in this order
    JB_LIST(jb_source_file) files;       // the user's, and host libraries that have types
    jb_strings library_paths;            // of libraries that lie in the user's folders
    jb_strings library_macros;           // that the libraries define
    jb_strings library_options;          // the macros that they test
    jb_named_texts integer_headers;      // those that define int64_t, with nvcc's types instead
    bool incomplete;                     // a header is named by a macro, or is read from disk
    jb_hash hash;                        // of all paths and texts, the libraries' too
} jb_headers;

extern const jb_shape jb_headers_shape;

// Follows the includes of the files that it has, and the libraries that `tool_code` includes. What
// it adds belongs to the snapshot's arena.
void jb_headers_scan(jb_headers *headers, jb_snapshot *snapshot, const char *tool_code);

// Adds a header that a macro has named in the file at `from`.
jb_link jb_headers_add(jb_headers *headers, jb_snapshot *snapshot, int from, const char *operand);

// Of the user's headers. The list belongs to `arena`.
jb_strings jb_headers_paths(jb_arena *arena, const jb_headers *headers);

// Whether any file links to a header of that kind.
bool jb_headers_have(const jb_headers *headers, jb_header_kind kind);

// The length of the "name" or <name> at `at`; 0 if there is none.
size_t jb_operand_length(const char *at);

// NULL if the file has no link for the operand at `at`.
const jb_link *jb_link_find(const jb_source_file *file, const char *at);

// The operand of the next __has_include before `end`, or NULL.
const char *jb_next_tested_operand(const char *at, const char *end);
