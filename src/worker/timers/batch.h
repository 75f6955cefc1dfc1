// Queues samples, each from the cache state that its job asks for. Private to the worker.
#pragma once

#include "worker/execute.h"

bool jb_batch_start(jb_session *session);

// All that precedes the timed part of a sample.
bool jb_batch_prelude(jb_session *session, jb_stage *stage);

// Where a sample's records are among all that a batch queues.
typedef struct jb_record_range {
    jb_queued first, end;
} jb_record_range;

// Waits for them too. `events` has two for each sample, or is NULL; `ranges` has room for one.
bool jb_batch_run(jb_session *session, jb_stages order, const CUevent *events,
                  jb_record_range *ranges);
