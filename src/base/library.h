// Shared libraries loaded at run time into a struct of typed function pointers.
// A library stays loaded for the life of the process.
#pragma once

#include "base/error.h"

typedef struct jb_library_symbol {
    const char *name;
    size_t offset; // of its pointer in the table
    bool optional; // left NULL if the library lacks it
} jb_library_symbol;

// Both fail with JB_EXIT_MACHINE and the loader's reason.
bool jb_library_open(const char *path, void **library, jb_error *error);
bool jb_library_bind(void *library, const jb_library_symbol *symbols, size_t count, void *table,
                     jb_error *error);

// The file that the loader chose; borrowed from it.
const char *jb_library_path(void *library);
