// Finds kernels in a file's device code by their C++ names.
#pragma once

#include "binary/fatbin.h"
#include "binary/identity.h"

// Images are unpacked only for the archs that are asked for.
typedef struct jb_holdings {
    jb_arena *arena;
    const char *name; // for messages
    const char *log;  // of its compilation, if that is known
    jb_images images;
    jb_bytes *unpacked;  // of those images that had a kernel that was asked for
    jb_strings *symbols; // of each image's kernels
    bool *indexed;
} jb_holdings;

// Borrows `file`. Fails with JB_EXIT_USAGE, listing what can still be read.
bool jb_holdings_open(jb_arena *arena, const char *name, jb_bytes file, jb_holdings *holdings,
                      jb_error *error);

// "It holds:", and a line of kernels for each arch.
const char *jb_holdings_list(jb_arena *arena, jb_holdings *holdings);

// The file's build of the kernels in `own`, which may have names alone; its image belongs to the
// holdings. On failure, `obstacle` continues a sentence about the file, or is NULL if the file just
// lacks them.
bool jb_holdings_search(jb_arena *arena, jb_holdings *holdings, const jb_device_code *own,
                        const jb_arch *arch, jb_device_code *found, const char **obstacle);
