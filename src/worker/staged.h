// A job set up on the GPU: its kernels found, its buffers placed, its parameters patched.
// Private to the worker.
#pragma once

#include "worker/session.h"

typedef struct jb_staged_buffer {
    const jb_buffer *spec;
    size_t bytes;
    // What it must start from, in each set; NULL for an output, and for scratch with no init.
    jb_block *initial[JB_INPUT_SETS];
    jb_block **tables[JB_INPUT_SETS]; // in its place for each stream, if it holds pointers
    jb_block **working; // what kernels are given: a slot for each stream, shared with rivals
    jb_block *upload, **downloads; // host memory, where copies are timed
    CUdeviceptr *symbols;          // for each stream; NULL unless it is one
} jb_staged_buffer;

static inline const jb_block *jb_staged_initial(const jb_staged_buffer *buffer, int set, int stream)
{
    return buffer->tables[set] ? buffer->tables[set][stream] : buffer->initial[set];
}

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

// What one traced execution showed, in a problem with a host function.
typedef struct jb_stage_trial {
    bool made;
    bool waits;                            // for the GPU, so it cannot be queued behind the gate
    double seconds;                        // that a host function took on the host's clock
    double concurrent_error, serial_error; // the share that each kind of record would add
} jb_stage_trial;

// What a stage keeps when it is placed again.
typedef struct jb_stage_history {
    int sets; // of inputs: the job's, or one if no more fit
    jb_gpu_findings findings;
    jb_stage_trial trial;
    double seconds;   // that one execution took; 0 until it has run
    unsigned poisons; // used so far

} jb_stage_history;

// Start with jb_stage_make, and end with jb_stage_release.
typedef struct jb_stage {
    const jb_job *job;
    const char *subject; // "the kernel"
    jb_stage_history history;

    // All below is made again whenever the store has freed something.
    jb_arena arena;
    bool placed, executed, uses_shared;
    uint64_t generation;
    jb_hash inputs; // equal among stages that have the same inputs in the same slots
    JB_LIST(jb_block *) blocks;
    JB_LIST(jb_staged_buffer) buffers;
    JB_LIST(jb_staged_step) steps;
    JB_LIST(jb_staged_constant) constants;
    struct jb_checked_outputs *outputs; // NULL until they are listed
    CUgraphExec graph;
    size_t graph_kernels;
} jb_stage;

typedef JB_LIST(jb_stage *) jb_stages;
