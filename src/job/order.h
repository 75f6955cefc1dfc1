// What `probe` asks the worker to time: calls of the driver, rather than a spec's kernels.
#pragma once

#include "base/shape.h"

typedef enum jb_probe_action {
    JB_PROBE_DEVICE_COPY, // between events; all the others are on the host's clock
    JB_PROBE_UPLOAD,
    JB_PROBE_DOWNLOAD,
    JB_PROBE_LAUNCH,
    JB_PROBE_LAUNCH_AND_WAIT,
    JB_PROBE_CREATE_STREAM,
    JB_PROBE_WAIT_FOR_STREAM,
    JB_PROBE_RECORD_EVENT,
    JB_PROBE_RECORD_EVENT_AND_WAIT,
} jb_probe_action;

typedef struct jb_probe_operation {
    jb_probe_action action;
    size_t bytes; // of a copy
    bool pinned;
    int kernels; // empty ones, launched in a row
    bool graph;
} jb_probe_operation;

// It travels in a JB_GPU_PROBE request's `image`. The reply has a time for each sample.
typedef struct jb_probe_order {
    jb_bytes kernels; // worker/steps/kernels.cu, compiled
    JB_LIST(jb_probe_operation) operations;
    JB_LIST(size_t) samples; // positions among the operations
} jb_probe_order;

extern const jb_shape jb_probe_order_shape;
