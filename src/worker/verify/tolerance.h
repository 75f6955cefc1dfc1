// What a spec's tolerance comes to for some data, and the verdict on a tally. It needs no GPU.
#pragma once

#include "job/job.h"
#include "worker/verify/rules.h"

// Medians of the finite, nonzero sizes; 0 if there are none.
typedef struct jb_typical {
    double value;  // that is expected
    double change; // from what an update starts with
} jb_typical;

// `typical` has an entry for each set up to `set`.
jb_limits jb_limits_make(const jb_tolerance *given, jb_scalar scalar, const jb_typical *typical,
                         int set);

typedef enum jb_fault {
    JB_FAULT_NONE,
    JB_FAULT_MISSES,  // more than the outliers allowed
    JB_FAULT_SPECIAL, // no outlier may be NaN or infinite
    JB_FAULT_WHOLE,   // each value passes, but together they are too far off
} jb_fault;

jb_fault jb_tally_judge(const jb_tally *tally, const jb_limits *limits);
jb_bits jb_tally_allowed_misses(const jb_tally *tally, const jb_limits *limits);

// The norm of the errors over that of the expected values; 0 if there is no error.
double jb_tally_rms_rel(const jb_tally *tally);

// Whether the totals of what two tallies got agree; also gives how far apart they are.
bool jb_totals_agree(const jb_tally *got, const jb_tally *want, jb_scalar scalar,
                     const jb_limits *limits, double *error);
