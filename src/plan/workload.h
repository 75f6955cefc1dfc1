// What a time is of. A point's id stays when its spec is edited, so times with one id are alike
// only if their workloads are too.
#pragma once

#include "plan/work.h"

// The keys of `measure` that change what is timed. Ends with NULL.
extern const char *const jb_workload_settings[];

// A hash, in `arena`, of those settings, the metrics and the buffers' sizes. Results files keep it.
const char *jb_work_workload(jb_arena *arena, const jb_work *work);
