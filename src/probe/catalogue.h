// The driver's operations that `probe` times, arranged as a spec's points would be.
#pragma once

#include "base/value.h"
#include "job/order.h"

typedef struct jb_probe_point {
    const char *variant;
    jb_probe_operation operation;
} jb_probe_point;

// Its points are raced, and the first is their baseline.
typedef struct jb_probe_problem {
    const char *spec;
    jb_settings sizes;
    int samples; // fixed, so that `probe` takes about as long everywhere
    JB_LIST(jb_probe_point) points;
} jb_probe_problem;

typedef JB_LIST(jb_probe_problem) jb_probe_problems;

jb_probe_problems jb_probe_catalogue(jb_arena *arena);
