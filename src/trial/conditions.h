// What NVML showed during a run, and the warnings that it warrants.
#pragma once

#include "job/protocol.h"

// Zero has seen nothing.
typedef struct jb_conditions {
    bool seen;
    jb_conditions_record ranges;
    bool power_capped, too_hot, slowed_by_hardware;
    double slowest_throttled_mhz, rated_mhz;
    bool disturbed; // by another process
} jb_conditions;

void jb_conditions_add(jb_conditions *conditions, const jb_gpu_reading *reading,
                       const jb_gpu_description *gpu);

void jb_conditions_record_into(const jb_conditions *conditions, jb_arena *arena,
                               jb_results *results);
