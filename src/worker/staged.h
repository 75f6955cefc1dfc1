// A job set up on the GPU: its kernels found, its buffers placed and filled, its parameters
// patched. Private to the worker.
#pragma once

#include "worker/session.h"

typedef struct jb_staged_buffer {
    const jb_buffer *spec;
    size_t bytes;
    jb_block *initial;  // what it must start from; NULL for an output, and for scratch with no init
    jb_block **working; // what kernels are given: one for each stream
    jb_block *upload, **downloads; // host memory, where copies are timed
    CUdeviceptr symbol;
} jb_staged_buffer;

typedef struct jb_staged_step {
    const jb_step *spec;
    CUfunction function;
    void *own;          // whatever its kind keeps
    void ***parameters; // for each stream
    double waves;       // its blocks over those that the GPU holds at once
} jb_staged_step;

typedef struct jb_staged_constant {
    CUdeviceptr symbol;
    jb_block *value;
} jb_staged_constant;

// Start with `jb_stage stage = {.job = job, .subject = ...}`, and end with jb_stage_release.
typedef struct jb_stage {
    const jb_job *job;
    const char *subject; // "the kernel"
    jb_gpu_findings findings;
    double seconds; // that one execution took; 0 until it has run
    uint64_t turn;  // the store's, when it was last made ready for sampling

    // All below is made again whenever the store has freed something.
    jb_arena arena;
    bool placed, executed;
    uint64_t generation;
    JB_LIST(jb_block *) blocks;
    JB_LIST(jb_staged_buffer) buffers;
    JB_LIST(jb_staged_step) steps; // only those that do anything
    JB_LIST(jb_staged_constant) constants;
    CUgraphExec graph;
    jb_queued graph_queues;
} jb_stage;

typedef JB_LIST(jb_stage *) jb_stages;
