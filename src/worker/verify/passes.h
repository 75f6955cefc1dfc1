// The passes of verification, a file each. One that finds a fault fails with the status `wrong`.
// Private to the worker.
#pragma once

#include "worker/verify/values.h"

// One field of one stream's copy of an output.
typedef struct jb_output_field {
    jb_values_at at;
    const jb_block *got, *expected; // `expected` is NULL if there is nothing to compare with
    jb_limits limits;
    jb_tally tally; // of its values against the expected ones
} jb_output_field;

// An execution that has just ended.
typedef struct jb_inspection {
    jb_stage *stage;
    int poison;
    bool may_execute; // once more
    JB_LIST(jb_output_field) outputs;
} jb_inspection;

typedef bool jb_pass(jb_session *session, jb_inspection *inspection);
jb_pass jb_check_guards, jb_check_inputs, jb_check_written, jb_check_elements, jb_check_totals;

// guards.c
bool jb_guard_write(jb_session *session, const jb_block *block);

// elements.c
void jb_warn_of_zeros(jb_session *session, const jb_buffer *buffer);
