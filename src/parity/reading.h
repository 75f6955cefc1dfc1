// Whether NVRTC and nvcc, given equal flags, read one source the same way. It finds out by
// compiling.
#pragma once

#include "parity/builds.h"

typedef struct jb_readers {
    jb_arena *arena; // for the answer
    jb_pool *pool;
    const jb_toolkit *toolkit;
    const jb_request *request; // NVRTC's
    jb_flags nvcc_flags;
} jb_readers;

// All are sentences. With no difference and no obstacle, the notes account for the code.
typedef struct jb_reading {
    jb_strings differences, notes;
    const char *obstacle; // why it could not be found out
} jb_reading;

// Fails only on an interrupt, or if the machine fails.
bool jb_reading_compare(const jb_readers *readers, jb_reading *reading, jb_error *error);
