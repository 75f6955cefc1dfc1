// nvcc's side of one comparison, wherever it comes from.
#pragma once

#include "binary/fatbin.h"
#include "compile/pool.h"
#include "parity/settings.h"

// All of it belongs to the arena that it was found in, or to the pool.
typedef struct jb_side {
    const jb_binary *binary; // NULL if there is none; then the next two say why
    jb_exit fault;
    const char *absence;

    // nvcc's flags. If they are not `all_known`: the point's own, changed as the file suggests,
    // and only the `recorded` settings are certain.
    jb_flags flags;
    bool all_known;
    jb_strings recorded;
    bool relocatable; // it cannot run until it is linked
} jb_side;

// A file's device code. Images are unpacked only for the archs that are asked for.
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

// The kernels of NVRTC's build `own`, found by their C++ names. The request's flags stand for those
// that the file doesn't record.
jb_side jb_holdings_find(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                         const jb_binary *own);

// The same among the binaries that were compiled when this program was built.
jb_side jb_prebuilt_find(jb_arena *arena, const jb_request *request, const jb_binary *own);

// What a build-time binary is found by, besides its kernel and arch: the source's text and defines.
const char *jb_prebuilt_key(jb_arena *arena, const jb_request *request);
