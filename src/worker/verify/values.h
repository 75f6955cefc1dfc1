// Looks at the values of one field of a buffer, on the GPU. Private to the worker.
#pragma once

#include "worker/staged.h"

// What a check is about.
typedef struct jb_values_at {
    const jb_buffer *buffer;
    jb_scalar scalar;
    jb_view view;
} jb_values_at;

typedef JB_LIST(jb_values_at) jb_buffer_fields;

// A built-in type has one field; a struct has those that the compiler lists. In the request's
// arena.
bool jb_values_list_fields(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                           jb_buffer_fields *fields);

// All of a buffer of a built-in type.
jb_values_at jb_values_whole(const jb_buffer *buffer);

// The buffer's tolerance, with the default atol taken from the expected values.
bool jb_values_limits(jb_session *session, const jb_values_at *at, const jb_block *expected,
                      jb_limits *limits);

// The same with NaN for that default.
jb_limits jb_values_given_limits(const jb_values_at *at);

// A zero `got` tries zeros, and a zero `want` only counts poison.
bool jb_values_compare(jb_session *session, const jb_values_at *at, CUdeviceptr got,
                       CUdeviceptr want, jb_limits limits, int poison, jb_tally *tally);

// "out[7]", "out[7].y" or "out[7] at byte 12".
const char *jb_values_name(jb_arena *arena, const jb_values_at *at, int64_t index);

// One value, as text in the request's arena.
bool jb_values_fetch(jb_session *session, const jb_values_at *at, CUdeviceptr buffer, int64_t index,
                     const char **text);
