// `jitbench capture`.
#pragma once

#include "capture/watch.h"

typedef struct jb_capture_options {
    jb_strings command;
    const char *kernel, *out; // both NULL for the listing alone
    const jb_request *source; // its text and flags, or NULL
    int64_t launch, most_bytes;
    int device; // that replays run on
    bool all;
} jb_capture_options;

// It prints only on stderr, which leaves stdout to the program. `watched` belongs to `arena`, and
// has the program's status even on failure.
bool jb_capture(jb_arena *arena, const jb_capture_options *options, jb_watched *watched,
                jb_error *error);
