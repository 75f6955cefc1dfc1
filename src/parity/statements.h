// Compares what two compilers made of each line of the user's code.
#pragma once

#include "parity/builds.h"

typedef struct jb_line_range {
    const char *file;
    int first, last;
} jb_line_range;

typedef JB_LIST(jb_line_range) jb_line_ranges;

// Both are builds of the request to PTX, with -G. `difference` becomes a sentence in `arena` about
// the first line that differs outside the `excused` ones, or NULL. False if they share no line.
bool jb_statements_compare(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                           const jb_binary *nvrtc, const jb_binary *nvcc, jb_line_ranges excused,
                           const char **difference);
