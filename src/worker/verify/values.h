// Looks at the values of an output, on the GPU. Private to the worker.
#pragma once

#include "worker/staged.h"
#include "worker/verify/tolerance.h"

// A run of values of one format in each element. Where totals are checked, each lane is one.
typedef struct jb_output_field {
    const jb_buffer *buffer;
    jb_scalar scalar;
    jb_view view;

    jb_limits limits[JB_INPUT_SETS];
    jb_tally wanted_total[JB_INPUT_SETS];
} jb_output_field;

// It belongs to its stage.
typedef struct jb_checked_output {
    const jb_staged_buffer *buffer;
    JB_LIST(jb_output_field) fields;
    bool has_expectation;
    jb_operands operands[JB_INPUT_SETS]; // without `got`; `want` is sorted if the order is free
    // Room to sort a copy in, if the order is free.
    jb_sort_keys *keys;
    jb_block *sorted, *sorted_valid;
} jb_checked_output;

typedef struct jb_checked_outputs {
    JB_LIST(jb_checked_output) list;
    size_t fields;
} jb_checked_outputs;

// Queues the sorting of a copy of `from`, or of zeros, into `sorted`.
bool jb_values_sort(jb_session *session, const jb_checked_output *output, int set,
                    CUdeviceptr from);

// Queues the comparison of `got` with what is expected, into a zeroed tally for each field.
bool jb_values_compare(jb_session *session, const jb_checked_output *output, int set,
                       CUdeviceptr got, int poison, CUdeviceptr tallies);

// Of the finite, nonzero sizes of `want` less `before`, rounded down to 11 bits; 0 if there are
// none.
bool jb_values_median(jb_session *session, const jb_view *view, jb_operands operands,
                      double *median);

// "out[7]", "out[7].y" or "out[7] at byte 12".
const char *jb_values_name(jb_arena *arena, const jb_output_field *field, int64_t index);

// The value that a tally has kept as its `got` or `wanted`.
const char *jb_values_text(jb_arena *arena, const jb_output_field *field, const jb_bits *kept);

// All of a buffer of a built-in type.
jb_output_field jb_values_whole(const jb_buffer *buffer);
