// What can be told of a source's macros before any preprocessor has run: every #define counts,
// whatever the #ifs say.
#pragma once

#include "source/headers.h"

typedef struct jb_macro_facts {
    bool is_macro;    // of the user's or a library's
    bool of_library;  // and not one that NVRTC or a stand-in has too
    bool gives_line;  // its expansion may hold __LINE__
    bool is_settled;  // a flag or the spec defines it, or it guards a header
    bool is_tested;   // by an #if of the user's, perhaps through another macro
    bool is_assigned; // so the user has a constant of that name
    bool is_named;    // anywhere in the user's files
    const char *name;
    jb_strings bodies;
} jb_macro_facts;

typedef struct jb_macros {
    jb_arena *arena;
    const jb_headers *headers;
    jb_map table;
    JB_LIST(jb_macro_facts *) names;
} jb_macros;

// `defines` are those of the flags and the spec. The result belongs to `arena`.
jb_macros jb_macros_survey(jb_arena *arena, const jb_headers *headers, jb_defines defines);

// NULL for a name that it has not seen.
const jb_macro_facts *jb_macros_find(const jb_macros *macros, const char *at, size_t length);

// Whether nvcc, or a header that NVRTC does not read, may define a macro of that name.
bool jb_macros_host_may_define(const jb_macros *macros, const char *name);

// Whether an #if depends on such a macro, so that only nvcc can tell which branch it takes.
bool jb_macros_need_host(const jb_macros *macros);

// Whether the user's files name a macro of a library's.
bool jb_macros_need_libraries(const jb_macros *macros);
