// Gets one build: from the cache, or else from a compile worker. All builds of a run see the user's
// files as they were when the run first read them. Threads may share a builder.
#pragma once

#include <stdatomic.h>

#include "base/process.h"
#include "compile/toolchain.h"

typedef struct jb_builder jb_builder;

// It borrows the toolkit. A build that is under way is given up once `closing` is set.
jb_builder *jb_builder_create(const jb_toolkit *toolkit, bool use_cache, atomic_bool *closing);
void jb_builder_destroy(jb_builder *builder);

// The one that the request names, which belongs to the builder.
const jb_toolkit *jb_builder_toolkit(jb_builder *builder, const jb_request *request);

// What one thread builds with.
typedef struct jb_bench {
    size_t number;
    jb_arena arena; // holds the binaries that it made, but for images that the builder holds
    jb_arena draft; // holds the one that it is making
    JB_LIST(jb_worker) workers; // by toolkit, since a process can load only one NVRTC
    jb_worker *worker;          // the one for the present build
} jb_bench;

// `request` names a compiler. `alike` is as in jb_compile_order.
jb_binary *jb_builder_obtain(jb_builder *builder, jb_bench *bench, const jb_request *request,
                             size_t alike);

// Call it for each use of a binary, so that the images of earlier uses can leave memory again.
void jb_builder_note_use(jb_builder *builder);
