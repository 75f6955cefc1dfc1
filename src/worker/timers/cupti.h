// Start and end times of kernels, from CUPTI's activity records.
// The little of its interface that this needs is declared here, so that building needs no CUPTI;
// a unit test holds these declarations against the real header.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum {

    JB_CUPTI_KIND_SERIAL_KERNEL = 3, // timed from outside, with kernels kept apart
    JB_CUPTI_KIND_KERNEL = 10,       // timed by code that CUPTI adds to the kernel

    JB_CUPTI_FLUSH_FORCED = 1,
    JB_CUPTI_NO_MORE_RECORDS = 12,
};

// How kernel records begin, in every version since CUDA 9.
typedef struct jb_cupti_record {
    uint32_t kind;
    uint8_t unused[12];
    uint64_t start, end; // ns
} jb_cupti_record;

typedef JB_LIST(jb_cupti_record) jb_cupti_records;

// Loads $JITBENCH_CUPTI, else `path`, else the loader's choice. Gives its path and version.
bool jb_cupti_load(jb_arena *arena, const char *path, const char **description, jb_error *error);

// Tracing slows the host's launches, so it is on only for what needs it.
// `kernel_kind` is one of the two above, or 0 for neither.
bool jb_cupti_trace(int kernel_kind, jb_error *error);

// Takes the records since the last call, sorted by start. Call it only while the GPU is idle.
bool jb_cupti_collect(jb_arena *arena, jb_cupti_records *kernels, jb_error *error);
