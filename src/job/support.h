// The builds of the tool's own kernels, which a worker loads before its first job.
#pragma once

#include "compile/pool.h"
#include "job/protocol.h"

// It all belongs to the pool.
typedef struct jb_support_builds {
    jb_pool *pool;
    jb_build *parts[JB_SUPPORT_PARTS];
} jb_support_builds;

jb_support_builds jb_support_submit(jb_pool *pool, int capability);

// Waits for the first `count` parts.
bool jb_support_await(const jb_support_builds *builds, size_t count, jb_bytes *images,
                      jb_error *error);
