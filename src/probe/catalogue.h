// The driver's operations that `probe` times, arranged as a spec's points would be.
#pragma once

#include "job/job.h"

typedef struct jb_probe_point {
    const char *variant;
    jb_job job;
    jb_metrics metrics;
} jb_probe_point;

// Its points are raced, and the first is their baseline.
typedef struct jb_probe_problem {
    const char *spec;
    jb_settings sizes;
    JB_LIST(jb_probe_point) points;
} jb_probe_problem;

typedef JB_LIST(jb_probe_problem) jb_probe_problems;

jb_probe_problems jb_probe_catalogue(jb_arena *arena);
