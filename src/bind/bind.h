// From an evaluated point and its binary to a job for the GPU. It needs no GPU, so `compile`
// finds every fault that this does.
#pragma once

#include "compile/pool.h"
#include "job/job.h"
#include "results/results.h"

typedef struct jb_binder {
    jb_arena *arena; // for the job, which also borrows from the spec, the inputs and the pool
    jb_pool *pool;
    int capability; // of the GPU; 0 if there is none
    int64_t seed;
} jb_binder;

typedef struct jb_bound {
    jb_job *job; // NULL if the point cannot run; then the next two say why
    jb_status status;
    const char *message;
    const jb_binary *binary;
    jb_metrics metrics;
    jb_hash source; // of the text, defines and flags, wherever they lie
} jb_bound;

// Starts every build that binding the work is sure to need, and gives the kernels' own.
jb_build *jb_bind_submit(const jb_binder *binder, const jb_work *work);

// These fail only on an interrupt or a missing compiler.
bool jb_bind(const jb_binder *binder, const jb_work *work, const jb_binary *binary, jb_bound *bound,
             jb_error *error);

// Has the reference give what no `expect` does.
bool jb_bind_reference(const jb_binder *binder, const jb_work *reference, jb_bound *bound,
                       jb_error *error);

// The same job with another build of its kernels, so that inputs, launches and checks are the same.
jb_job *jb_bind_other_build(jb_arena *arena, const jb_bound *bound, const jb_binary *binary);
