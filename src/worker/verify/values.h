// Looks at the values of one field of a buffer, on the GPU. Private to the worker.
#pragma once

#include "worker/stage.h"

// What a check is about.
typedef struct jb_values_at {
    const jb_buffer *buffer;
    jb_view view;
} jb_values_at;

typedef JB_LIST(jb_values_at) jb_buffer_fields;

// A built-in type has one field; a struct has those that the compiler lists. In the request's
// arena.
bool jb_values_list_fields(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                           jb_buffer_fields *fields);

// All of a buffer of a built-in type.
jb_values_at jb_values_whole(const jb_buffer *buffer);

// The tolerance with its defaults filled in from the expected values.
bool jb_values_tolerance(jb_session *session, const jb_values_at *at, const jb_block *expected,
                         jb_tolerance *tolerance);
double jb_default_rtol(jb_scalar scalar);

// A zero `got` tries zeros, and a zero `want` only counts poison.
bool jb_values_compare(jb_session *session, const jb_values_at *at, CUdeviceptr got,
                       CUdeviceptr want, const jb_tolerance *tolerance, int poison,
                       jb_tally *tally);

// "out[7]", "out[7].y" or "out[7] at byte 12".
const char *jb_values_name(jb_arena *arena, const jb_values_at *at, int64_t index);

// One value, as text in the request's arena.
bool jb_values_fetch(jb_session *session, const jb_values_at *at, CUdeviceptr buffer, int64_t index,
                     const char **text);

// Takes in the tally's largest errors.
void jb_findings_add(jb_gpu_findings *findings, const jb_tally *tally);
