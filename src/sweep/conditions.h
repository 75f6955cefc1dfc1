// What NVML showed during a run, and the warnings that it warrants.
#pragma once

#include "gpu/protocol.h"

// Zero has seen nothing.
typedef struct jb_conditions {
    bool seen;
    jb_conditions_record ranges;
    bool power_capped, too_hot, slowed_by_hardware;
    double slowest_throttled_mhz, rated_mhz;
    int other_processes;
    bool disturbed; // samples took far longer than their own times explain
} jb_conditions;

// `seconds` is how long the batch took, and `expected` how long its times say it should have.
void jb_conditions_add(jb_conditions *conditions, const jb_gpu_reading *reading,
                       const jb_gpu_description *gpu, double seconds, double expected);

void jb_conditions_record_into(const jb_conditions *conditions, jb_arena *arena,
                               jb_results *results);
