// What `parity` found for one point. NVRTC's side is the point itself: its build, verify and time.
#pragma once

#include "results/results.h"

// One setting that can change device code, as each side had it, with defaults filled in.
typedef struct jb_parity_flag_record {
    const char *name;  // "-fmad"
    const char *nvrtc; // "true"
    const char *nvcc;  // NULL if it is not known, as for most flags of a user's file
} jb_parity_flag_record;

typedef struct jb_parity_record {
    const char *verdict;     // pass, fail or unavailable
    const char *against;     // nvcc, build, or a file's path
    const char *code;        // identical or different; NULL if unavailable
    const char *cause;       // a sentence naming the flags that explain different code, if any do
    const char *outputs;     // identical, within_tolerance or different; NULL without a GPU
    double ratio, low, high; // NVRTC's time over nvcc's, and its 99% interval
    double band;             // how far from 1 that may be: 0.05
    jb_build_record *nvcc_build;

    jb_strings reasons; // a sentence for each thing that made it fail, or be unavailable
    jb_strings notes;   // sentences about what did not decide the verdict
    JB_LIST(jb_parity_flag_record) flags;
    jb_strings cause_flags;  // the smallest set that explains it, from whichever side has each
    jb_strings add_to_nvrtc; // adding both of these lists makes the two agree
    jb_strings add_to_nvcc;
    const char *fix; // the same as a sentence

    int64_t differing_values; // output values whose bits differ between the two builds
    double max_ulp;           // the largest such difference
    double nvcc_median_us;
    double jit_ms; // NVRTC's compile, load and first launch, less nvcc's load and first launch
    double jit_launches; // how many executions take as long
    const char *diff;    // under --diff: a unified diff of the two sides' SASS or PTX
} jb_parity_record;

extern const jb_shape jb_parity_record_shape;
