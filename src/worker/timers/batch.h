// Queues samples. Each starts from a state that depends on its own job alone, and is checked.
// Private to the worker.
#pragma once

#include "worker/verify/checks.h"

// Fill the first group, and give it to a timer. It lives in the request's arena.
typedef struct jb_batch {
    jb_stages order; // they have been made ready, and have executed
    int64_t lead_in; // executions back to back before each sample
    bool keeps_beat; // the samples of a round start at one phase of the memory's pauses

    jb_checks checks;
    uint64_t phase_ns;
    size_t round_start; // where the round under way began in `order`
    size_t *records;    // where each sample's first kernel is among all that the batch queues
} jb_batch;

// Queues what brings the buffers and the caches to the state that the stage's samples start from.
bool jb_stage_condition(jb_session *session, jb_stage *stage, jb_start start);

// Queues all that precedes the timed part of sample `index`, and leaves the gate closed.
bool jb_batch_lead_up(jb_session *session, jb_batch *batch, size_t index, jb_start *start);

// Queues its checks.
bool jb_batch_follow_up(jb_session *session, jb_batch *batch, size_t index, jb_start start);

// Both, for every sample, around its timed part; and waits. `events` has two for each, or is NULL.
bool jb_batch_run(jb_session *session, jb_batch *batch, const CUevent *events);
