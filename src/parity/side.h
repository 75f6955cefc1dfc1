// nvcc's side of one comparison, wherever it comes from.
#pragma once

#include "binary/holdings.h"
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

// jb_code_identity of two builds of one request.
jb_hash jb_build_identity(const jb_binary *binary, const jb_binary *own, const jb_arch *arch);

// The kernels of NVRTC's build `own`, found by their C++ names. The request's flags stand for those
// that the file doesn't record.
jb_side jb_holdings_find(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                         const jb_binary *own);

// The same among the binaries that were compiled when this program was built.
jb_side jb_prebuilt_find(jb_arena *arena, const jb_request *request, const jb_binary *own);

// What a build-time binary is found by, besides its kernel and arch: the source's text and defines.
const char *jb_prebuilt_key(jb_arena *arena, const jb_request *request);
