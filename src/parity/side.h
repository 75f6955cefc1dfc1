// nvcc's side of one comparison, wherever it comes from.
#pragma once

#include "binary/holdings.h"
#include "parity/builds.h"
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
    bool relocatable;      // it cannot run until it is linked
    bool linked;           // from relocatable code, which changes it
    jb_holdings *holdings; // of the user's file, if it is from one
} jb_side;

// The kernels of NVRTC's build `own`, found by their C++ names. The request's flags stand for those
// that the file doesn't record.
jb_side jb_side_from_file(jb_arena *arena, jb_holdings *holdings, const jb_request *request,
                          const jb_binary *own);

// The same among the binaries that were compiled when this program was built.
jb_side jb_prebuilt_find(jb_arena *arena, const jb_request *request, const jb_binary *own);

// What a build-time binary is found by, besides its kernel and arch: the source's text and defines.
const char *jb_prebuilt_key(jb_arena *arena, const jb_request *request);

// Whether a file with this build in it would tell which nvcc made it.
bool jb_side_records_version(const jb_binary *build, const jb_arch *arch);

// The PTX that the side's file holds for those kernels and that arch, if any.
bool jb_side_find_ptx(jb_arena *arena, const jb_side *side, const jb_arch *arch,
                      jb_device_code *found);
