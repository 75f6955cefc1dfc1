// Copies of a source and its headers for a compiler to read in their place. Each #include leads to
// the copy, and line marks keep the user's paths in every message.
#pragma once

#include "source/headers.h"

#define JB_MIRROR_PREFIX "jitbench-header-"

// The pragma that takes the place of a header that was not found, before its <name>.
#define JB_MISSING_PRAGMA "jitbench_missing"

// Ends the message for a macro of the spec's that the source defines too.
#define JB_REDEFINITION                                                                            \
    ", which the spec defines, is redefined, so every point would build the same code; guard "     \
    "that definition with #ifndef"

typedef struct jb_mirror_options {
    jb_defines defines;    // the spec's, which go above the source
    bool from_disk;        // only the source is copied
    bool shield_libraries; // they see only those of the defines that they test
    bool without_standard; // the standard headers are left out
    bool with_host_types;  // cuda.h and its kin are copied too
    bool may_lack_headers; // one in angle brackets that is not found gives JB_MISSING_PRAGMA
    bool as_nvrtc;         // the user's own tests of __CUDACC_RTC__ hold
    bool plain_paths;      // they have no double quotes
} jb_mirror_options;

typedef struct jb_mirror {
    const char *source;
    jb_named_texts headers; // for one flat folder, or for the compiler's memory
} jb_mirror;

// The result belongs to `arena`.
jb_mirror jb_mirror_make(jb_arena *arena, const jb_headers *headers,
                         const jb_mirror_options *options);

// Adds a #define line for each.
void jb_defines_write(jb_text *text, jb_defines defines);
