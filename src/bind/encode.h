// Turns values into the bytes of a kernel's parameters, checking each against the real signature.
#pragma once

#include "job/job.h"

typedef struct jb_encoder {
    jb_arena *arena; // for the results
    const jb_work *work;
    const jb_binary *binary; // of the work's request
    const int *buffer_of;    // for each arg, its place among the job's buffers
    const char *refusal;     // why the last call returned false
} jb_encoder;

// A built-in type's, or the compiler's for one from the source.
jb_type_facts jb_arg_facts(const jb_encoder *encoder, const jb_work_arg *arg);

bool jb_encode_value(jb_encoder *encoder, jb_value value, const jb_type_facts *parameter,
                     jb_parameter *encoded);

// A by-value arg in its own type.
bool jb_encode_arg(jb_encoder *encoder, const jb_work_arg *arg, jb_parameter *encoded);

// A launch, or a fill.
bool jb_encode_step(jb_encoder *encoder, const jb_work_step *step, jb_step *encoded);
