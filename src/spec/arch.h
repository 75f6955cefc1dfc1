// Compilation targets.
#pragma once

#include "base/error.h"

enum { JB_ARCH_NAME_SIZE = 16 };

// Zero is `native`: whatever the GPU is.
typedef struct jb_arch {
    int capability;               // 90 for sm_90
    char suffix;                  // 'a', 'f' or 0
    bool ptx;                     // compute_XX: the driver finishes the compilation
    char name[JB_ARCH_NAME_SIZE]; // empty for native
} jb_arch;

// Also takes sm90, 90, 9.0 and 90a.
bool jb_arch_parse(const char *text, jb_place place, jb_arch *arch, jb_error *error);
jb_arch jb_arch_make(int capability, char suffix, bool ptx);

// "sm_90", "compute_80" or "native"; borrowed from `arch`.
const char *jb_arch_name(const jb_arch *arch);

// Whether a GPU of that compute capability can run code for `arch`.
bool jb_arch_runs_on(const jb_arch *arch, int capability);
