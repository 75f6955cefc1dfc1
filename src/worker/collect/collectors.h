// What is read beside the time, a file each. A collector puts its figures into the reply.
// Private to the worker.
#pragma once

#include "worker/execute.h"

// `stage` has just been sampled, or else is placed and has executed.
typedef bool jb_collect_fn(jb_session *session, jb_stage *stage);
jb_collect_fn jb_collect_conditions, jb_collect_energy, jb_collect_counters;
