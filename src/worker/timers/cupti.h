// Start and end times of kernels, from CUPTI's activity records.
// The little of its interface that this needs is declared here, so that building needs no CUPTI;
// a unit test holds these declarations against the real header.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum {

    JB_CUPTI_KIND_COPY = 1,
    JB_CUPTI_KIND_MEMSET = 2,
    JB_CUPTI_KIND_SERIAL_KERNEL = 3, // timed from outside, with kernels kept apart
    JB_CUPTI_KIND_KERNEL = 10,       // timed by code that CUPTI adds to the kernel

    JB_CUPTI_FLUSH_FORCED = 1,
    JB_CUPTI_NO_MORE_RECORDS = 12,
};

// How kernel records begin, in every version since CUDA 9. Those of copies and memsets have only
// the kind and the times in common with them.
typedef struct jb_cupti_record {
    uint32_t kind;
    uint16_t unused_settings, registers;
    uint8_t unused_caches[8];
    uint64_t start, end; // ns
    uint8_t unused_ids[20];
    int32_t grid[3], block[3], static_shared, dynamic_shared;
    uint8_t unused_sizes[20];
    const char *name; // a symbol, which CUPTI keeps
} jb_cupti_record;

bool jb_cupti_is_kernel(const jb_cupti_record *record);

typedef JB_LIST(jb_cupti_record) jb_cupti_records;

// Loads $JITBENCH_CUPTI, else `path`, else the loader's choice. Gives its path and version.
bool jb_cupti_load(jb_arena *arena, const char *path, const char **description, jb_error *error);

// For its other interfaces, once it is loaded.
void *jb_cupti_library(void);
bool jb_cupti_check(int result, const char *doing, jb_error *error);

// Tracing slows the host's launches, so it is on only for what needs it.
// `kernel_kind` is one of the two above, or 0 for neither. `memory` adds copies and memsets.
bool jb_cupti_trace(int kernel_kind, bool memory, jb_error *error);

// Takes the records since the last call, sorted by start. Call it only while the GPU is idle.
bool jb_cupti_collect(jb_arena *arena, jb_cupti_records *kernels, jb_error *error);

// The same at any time, of those that CUPTI has done with.
bool jb_cupti_collect_finished(jb_arena *arena, jb_cupti_records *kernels, jb_error *error);
