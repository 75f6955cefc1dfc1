// A starting spec for a kernel, which `compile` has been seen to take.
#pragma once

#include "base/error.h"
#include "compile/request.h"

typedef struct jb_init_options {
    const char *kernel; // perhaps with template arguments, or its parameters' types; may be NULL
    const char *arch;   // for the spec; may be NULL
    jb_strings flags;   // with absolute paths
} jb_init_options;

// Gives the spec. With no kernel named, it gives the spec for the source's only kernel, or else a
// list of them. The text belongs to `arena`.
bool jb_init_write(jb_arena *arena, const jb_source *source, const jb_init_options *options,
                   const char **text, jb_error *error);
