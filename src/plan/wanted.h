// Holds the values of `--only` against the specs.
#pragma once

#include "plan/plan.h"

// Refuses a value that none of the specs has, since a typo among several values would silently
// narrow the run. A name that no spec has is left to the caller.
bool jb_filters_check_values(jb_filters filters, jb_spec *const *specs, size_t spec_count,
                             jb_error *error);
