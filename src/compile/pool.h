// Compiles in the background, through the cache, with a worker process for each job.
// Any thread may submit and wait. Builds and binaries belong to the pool.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"
#include "compile/toolkit.h"

typedef struct jb_pool jb_pool;
typedef struct jb_build jb_build;

typedef struct jb_pool_options {
    const jb_toolkit *toolkit; // must outlive the pool
    int jobs;                  // 0 for one a core
    bool no_cache;
} jb_pool_options;

// Workers start only when there is something to compile.
jb_pool *jb_pool_create(const jb_pool_options *options);

// How many compile at once.
size_t jb_pool_jobs(const jb_pool *pool);

// Stops what is still compiling. Takes NULL.
void jb_pool_destroy(jb_pool *pool);

// Copies the request. An equal one gives the same build. Builds start in the order submitted.
// Under JB_COMPILER_AUTO, submit all of a variant's builds before waiting for any.
jb_build *jb_pool_submit(jb_pool *pool, const jb_request *request);

// NULL while it is not finished.
const jb_binary *jb_pool_peek(jb_pool *pool, const jb_build *build);

// Moves the build to the front if it has not started. Fails on an interrupt, or when the machine
// lacks the compiler; code that the compiler rejects is a binary like any other.
bool jb_pool_wait(jb_pool *pool, jb_build *build, const jb_binary **binary, jb_error *error);

// Waits until nothing is compiling.
bool jb_pool_drain(jb_pool *pool, jb_error *error);
