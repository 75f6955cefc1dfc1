// Reads clocks, power and temperature through NVML. It never changes a setting.
// Toolkits from pip have no nvml.h, so the few functions that it needs are declared in nvml.c.
#pragma once

#include "gpu/protocol.h"

// Loads $JITBENCH_NVML or libnvidia-ml.so.1, and gives its path.
bool jb_nvml_load(const char **path, jb_error *error);

// Loads it in the background, for the GPU at that PCI address. NVML is optional, so a failure
// only leaves every reading invalid.
void jb_nvml_start(const char *pci_address);

jb_gpu_reading jb_nvml_read(void);

// The card's energy counter, which moves in steps of up to 100 ms; NaN if there is none.
double jb_nvml_joules(void);
