// An expansion is the user's code after a compiler's own preprocessor: the branches that it took,
// with macros expanded and the user's headers in place. Its only directives are #line, #pragma,
// the user's #define and #undef, and the #include of each header that is not the user's.
#pragma once

#include "base/text.h"

// Writes one, with as few line marks as keep every token on its line. Start with `{{arena}}`.
typedef struct jb_expansion {
    jb_text text;
    const char *path, *written_path; // as string literals
    int line, written_line;
} jb_expansion;

// Each puts it at `path` and `line`.
void jb_expansion_add_code(jb_expansion *expansion, const char *at, size_t length);
void jb_expansion_add_directive(jb_expansion *expansion, const char *at, size_t length);

void jb_expansion_add_space(jb_expansion *expansion);

// From what `nvcc -E` writes with the host compiler's -dD and -dI. The result belongs to `arena`.
const char *jb_expansion_of_listing(jb_arena *arena, const char *listing,
                                    jb_strings toolkit_folders);

// The files that any listing of the host compiler's shows it to have read, each once.
jb_strings jb_listing_files(jb_arena *arena, const char *listing);
