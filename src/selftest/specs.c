#include "selftest/specs.h"

#include <stddef.h>

const char *const jb_selftest_specs[] = {
    "selftest/faults/blind_checks.yaml",
    "selftest/faults/bounds.yaml",
    "selftest/faults/compaction.yaml",
    "selftest/faults/extremes.yaml",
    "selftest/faults/histogram.yaml",
    "selftest/faults/in_place.yaml",
    "selftest/faults/leftovers.yaml",
    "selftest/faults/matmul.yaml",
    "selftest/faults/narrow_floats.yaml",
    "selftest/faults/outliers.yaml",
    "selftest/faults/partial_sums.yaml",
    "selftest/faults/races.yaml",
    "selftest/faults/scratch.yaml",
    "selftest/faults/softmax.yaml",
    "selftest/faults/total.yaml",
    "selftest/faults/variance.yaml",
    "selftest/timing/bystanders.yaml",
    "selftest/timing/evict_last.yaml",
    "selftest/timing/more_arithmetic.yaml",
    "selftest/timing/more_traffic.yaml",
    "selftest/timing/own_buffers.yaml",
    "selftest/timing/same_code.yaml",
    NULL,
};
