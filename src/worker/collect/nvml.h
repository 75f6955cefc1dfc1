// Reads clocks, power and temperature through NVML. It never changes a setting.
// Toolkits from pip have no nvml.h, so the little that it needs is declared here and in nvml.c;
// a unit test holds that against the real header.
#pragma once

#include "job/protocol.h"

enum {
    JB_NVML_CLOCK_SM = 1,
    JB_NVML_CLOCK_MEMORY = 2,
    JB_NVML_SENSOR_DIE = 0,
    JB_NVML_INSUFFICIENT_SIZE = 7,
    JB_NVML_REASON_POWER_CAP = 0x4,
    JB_NVML_REASON_HARDWARE = 0x8 | 0x80, // a general slowdown, or the power brake
    JB_NVML_REASON_HEAT = 0x20 | 0x40,
    JB_NVML_REASON_BOARD = 0x200,
    JB_NVML_REASON_RELIABILITY = 0x400,
};

// Loads $JITBENCH_NVML or libnvidia-ml.so.1, and gives its path.
bool jb_nvml_load(const char **path, jb_error *error);

// "580.65.06", in `arena`; NULL if NVML does not tell.
const char *jb_nvml_driver_release(jb_arena *arena);

// Loads it in the background, for the GPU at that PCI address. NVML is optional, so a failure
// only leaves every reading invalid.
void jb_nvml_start(const char *pci_address);

jb_gpu_reading jb_nvml_read(void);

// The card's energy counter, which moves in steps of up to 100 ms; NaN if there is none.
double jb_nvml_joules(void);
