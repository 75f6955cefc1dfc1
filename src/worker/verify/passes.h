// The passes of verification, a file each. A pass queues its kernels behind an execution, and
// judges what they found once the whole batch has run. Private to the worker.
#pragma once

#include "worker/execute.h"
#include "worker/verify/values.h"

typedef struct jb_execution {
    jb_stage *stage;
    jb_start start;
    bool is_last_on_inputs; // nothing more reads them before they are replaced, or the batch ends
    bool is_only;           // it must not be repeated
} jb_execution;

typedef struct jb_pass {
    // A pass with neither of these reads the tallies of the one before it.
    size_t (*count_tallies)(const jb_execution *execution);
    bool (*enqueue)(jb_session *session, const jb_execution *execution, CUdeviceptr tallies);
    // A fault fails with the status `wrong`.
    bool (*judge)(jb_session *session, const jb_execution *execution, const jb_tally *tallies);
    bool finds_strays; // a kernel that it finds may have hit anything, expected values included
    bool may_blame_another; // what it finds may be the work of an execution before this one
} jb_pass;

extern const jb_pass jb_guards_pass, jb_inputs_pass, jb_written_pass, jb_elements_pass,
    jb_totals_pass;

// The tallies of the last three are one for each stream of each field, in this loop's order.
#define JB_EACH_FIELD(execution, output, stream, field)                                            \
    JB_EACH (output, (execution)->stage->outputs->list)                                            \
        for (int stream = 0; stream < (execution)->stage->job->measure.streams; stream++)          \
            JB_EACH (field, output->fields)
