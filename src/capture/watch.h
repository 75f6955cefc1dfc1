// Runs the user's program with the recorder in each of its processes.
#pragma once

#include "capture/recording.h"

// The launches of one kernel, over all processes.
typedef struct jb_kernel_tally {
    const char *symbol;
    int64_t launches, nanoseconds;
    JB_LIST(jb_tally_row) shapes; // the one that took longest first
} jb_kernel_tally;

typedef struct jb_watched {
    int status;                       // the program's
    size_t processes;                 // that started CUDA
    bool is_cut_short;                // one of them ended before it had reported all
    JB_LIST(jb_kernel_tally) kernels; // the one that took longest first
    int64_t matches[JB_MATCH_NONE];   // launches that the order's name has counted
} jb_watched;

// The recorder leaves its files in `folder`, which must be empty. The result belongs to `arena`,
// and has the status even on failure.
bool jb_watch(jb_arena *arena, jb_strings command, const char *folder,
              const jb_recorder_order *order, jb_watched *watched, jb_error *error);
