// NVRTC cannot stop after preprocessing, but it can be made to echo: each stretch of code becomes
// the argument of a macro that turns it into a string, and prints that with #pragma message.
#pragma once

#include "source/macros.h"
#include "source/mirror.h"

// All of it belongs to the arena of the macros that it was written from.
typedef struct jb_echo {
    jb_mirror unit;        // for NVRTC, which always ends with an error
    jb_strings directives; // that the unit refers to by number
} jb_echo;

// `host_macros` are those that nvcc would have, and that no library may see.
// `computed` are the operands that macros have been found to give to #include.
jb_echo jb_echo_write(const jb_macros *macros, jb_mirror mirror, jb_defines host_macros,
                      const jb_source_file *computed);

typedef struct jb_echo_answer {
    const char *expansion; // see expansion.h; NULL if the preprocessor stopped early
    const char *log;       // what else NVRTC said
    const char *operand;   // the first that a macro gave to #include and that is not known yet
    const char *includer;  // the path of the file that has that line, as a string literal
} jb_echo_answer;

jb_echo_answer jb_echo_read(jb_arena *arena, const jb_echo *echo, const char *log,
                            const jb_source_file *computed);
