// Finds the kernels, and takes lists of tokens apart. Results belong to the arena given.
#pragma once

#include "source/model.h"

// Each is a stretch of a longer list, with no empty token at its ends.
typedef JB_LIST(jb_tokens) jb_stretches;

typedef struct jb_kernel_outline {
    const char *name; // with its namespaces
    const jb_declaration *declaration;
    jb_stretches template_parameters, parameters;
    bool is_launcher; // a host function that gives the GPU work, and no kernel
} jb_kernel_outline;

typedef JB_LIST(jb_kernel_outline) jb_kernel_outlines;

jb_kernel_outlines jb_kernels_list(const jb_code_base *code);

// The host functions that take a device pointer and launch a kernel, or call a library or one that
// does.
jb_kernel_outlines jb_launchers_list(const jb_code_base *code);

// The names of the toolkit's libraries that it calls, itself or through other functions.
jb_strings jb_launcher_libraries(const jb_code_base *code, const jb_kernel_outline *launcher);
jb_stretches jb_list_split(jb_arena *arena, jb_token *opening); // at the commas within ( or <
const char *jb_tokens_text(jb_arena *arena, jb_tokens tokens);
bool jb_declaration_mentions(const jb_declaration *declaration, const char *words);

// "sum<int N>(float *x)"
const char *jb_kernel_describe(jb_arena *arena, const jb_kernel_outline *kernel);

// By its whole name, or else by the end of it. `wanted` may go on with template arguments, which
// are put in `given`, and with parameters.
bool jb_kernel_find(jb_code_base *code, const char *path, jb_kernel_outlines kernels,
                    const char *wanted, const jb_kernel_outline **found, jb_stretches *given,
                    jb_error *error);
