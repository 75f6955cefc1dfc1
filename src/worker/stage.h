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
    struct jb_function_settings *settings; // shared by all who launch that function
    void ***parameters;                    // for each stream
    double waves;                          // its blocks over those that the GPU holds at once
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

// Makes it ready to execute in this turn.
bool jb_stage_place(jb_session *session, jb_stage *stage);
bool jb_stage_release(jb_session *session, jb_stage *stage);

// kernel.c: finds a step's function, and skips the point if this GPU cannot launch it so.
bool jb_stage_find_kernel(jb_session *session, jb_stage *stage, jb_staged_step *step);
bool jb_stage_launch(jb_session *session, const jb_staged_step *step, int stream);

// parameters.c: a call's parameters, with `addresses` for the job's buffers, after `leading`
// entries that the caller fills.
bool jb_parameters_patch(jb_session *session, jb_arena *arena, const jb_job *job,
                         const jb_call *call, const CUdeviceptr *addresses, size_t leading,
                         void ***parameters);

// contents.c: what a buffer starts with, and what it must end with; NULL if there is no such thing.
bool jb_contents_initial(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                         jb_block **block);
bool jb_contents_expected(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                          jb_block **block);
bool jb_contents_dump(jb_session *session, const jb_staged_buffer *buffer);

// execute.c
enum { JB_NO_POISON = -1, JB_FIRST_POISON = 0xff, JB_SECOND_POISON = 0x7b };

// Queues what precedes the timing: restoring, poisoning and the set-up steps.
bool jb_stage_prepare(jb_session *session, jb_stage *stage, int poison);

// Whether the timed part is one kernel on one stream, with no copies.
bool jb_stage_is_one_launch(const jb_stage *stage);

// Queues the timed part. The first stream ends only when all of it has.
bool jb_stage_enqueue(jb_session *session, jb_stage *stage);

// Both, under the job's timeout; and waits.
bool jb_stage_execute(jb_session *session, jb_stage *stage, int poison);

// host.c: a host job's execution.
bool jb_stage_call_host(jb_session *session, jb_stage *stage);

// verify.c: executes and checks everything. `once` forgoes the second execution that tells an
// unwritten value from one that happens to equal the poison.
bool jb_stage_verify(jb_session *session, jb_stage *stage, int poison, bool once);

// compare.c: executes both, and holds the second's outputs against the first's.
bool jb_stages_compare(jb_session *session, jb_stage *first, jb_stage *second);

// energy.c
bool jb_stage_measure_energy(jb_session *session, jb_stage *stage);

// audit.c: checks guard bands and inputs. With `skip_audited`, passes over what this turn has.
bool jb_stage_audit(jb_session *session, jb_stage *stage, bool skip_audited);
bool jb_guard_write(jb_session *session, const jb_block *block);
