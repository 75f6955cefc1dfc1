// One execution of a staged job. Private to the worker.
#pragma once

#include "worker/stage.h"

// What an execution finds in its buffers. Those with an `init` always hold that.
typedef struct jb_start {
    int set;         // of inputs
    bool checked;    // else nothing is poisoned
    bool stale;      // outputs and scratch are as the last execution left them
    unsigned poison; // its turn; see jb_poison
} jb_start;

// For a checked execution, with the poison that the stage has gone longest without.
jb_start jb_start_next(jb_stage *stage, int set);

// One stream's copy of a buffer, with only its guard bands to be set.
jb_region jb_band_region(const jb_staged_buffer *buffer, int stream, jb_start start);

// Queues what precedes the timing: restoring, poisoning and the set-up steps.
bool jb_stage_prepare(jb_session *session, jb_stage *stage, jb_start start);

// Queue it after any other kernel that comes before the execution.
bool jb_stage_poison_shared(jb_session *session, const jb_stage *stage, jb_start start);

// Queues the timed part. The first stream ends only when all of it has.
bool jb_stage_enqueue(jb_session *session, jb_stage *stage, jb_start start);

// Queues the copying of symbols back into their buffers, where checks look for them.
bool jb_stage_fetch_symbols(jb_session *session, const jb_stage *stage);

// All four, under the job's timeout; and waits.
bool jb_stage_execute(jb_session *session, jb_stage *stage, jb_start start);
