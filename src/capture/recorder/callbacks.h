// The part of CUPTI's callbacks that the recorder needs. It is declared here so that building needs
// no CUPTI; a unit test holds it against the real headers.
#pragma once

#include <cuda.h>
#include <stdint.h>

enum { JB_DOMAIN_DRIVER = 1, JB_DOMAIN_RESOURCE = 3, JB_RESOURCE_MODULE_LOADED = 6 };

typedef void jb_callback_fn(void *unused, int domain, uint32_t id, const void *data);

// A call of the driver, before it and after it.
typedef struct jb_driver_call {
    int has_returned;
    const char *name;
    const void *parameters; // one of the structs below
    const CUresult *result;
    const char *symbol; // of the kernel that it launches
} jb_driver_call;

typedef struct jb_module_event {
    void *unused[2];
    const struct jb_loaded_module {
        uint32_t unused;
        size_t bytes;
        const char *cubin;
    } * module;
} jb_module_event;

// A cooperative launch lacks the last.
typedef struct jb_launch_parameters {
    CUfunction function;
    unsigned grid[3], block[3], shared;
    CUstream stream;
    void **values, **extra;
} jb_launch_parameters;

typedef struct jb_extended_launch_parameters {
    const CUlaunchConfig *config;
    CUfunction function;
    void **values, **extra;
} jb_extended_launch_parameters;

typedef struct jb_tensor_map_parameters {
    const CUtensorMap *encoded;
    CUtensorMapDataType type;
    cuuint32_t rank;
    void *address;
    const cuuint64_t *dims, *strides;
    const cuuint32_t *box, *steps;
    CUtensorMapInterleave interleave;
    CUtensorMapSwizzle swizzle;
    CUtensorMapL2promotion promotion;
    CUtensorMapFloatOOBfill fill;
} jb_tensor_map_parameters;

typedef struct jb_texture_parameters {
    const CUtexObject *handle;
    const CUDA_RESOURCE_DESC *resource;
    const CUDA_TEXTURE_DESC *reading;
    const CUDA_RESOURCE_VIEW_DESC *view;
} jb_texture_parameters;
