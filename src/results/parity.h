// What `parity` found for one point.
#pragma once

#include "results/results.h"

typedef struct jb_parity_record {
    const char *verdict, *against, *code, *cause, *outputs;
    double ratio, low, high;
    jb_build_record *nvcc_build;
} jb_parity_record;

extern const jb_shape jb_parity_record_shape;
