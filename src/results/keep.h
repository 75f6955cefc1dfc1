// What `run --resume` writes back: its own points, and those of the file that it did not deal with.
#pragma once

#include "results/results.h"

typedef struct jb_resumed {
    jb_results earlier; // ids may repeat; the last counts
    jb_strings covered; // the specs that the run takes with no --only
} jb_resumed;

// Before any work, with the run's points planned: refuses if the others could not share its file.
bool jb_resumed_check(const jb_resumed *resumed, const jb_results *run, const char *path,
                      jb_error *error);

// In `arena`, with copies of the points. Only points that have left their spec's axes are left
// out, with a warning.
jb_results jb_resumed_whole(jb_arena *arena, const jb_resumed *resumed, const jb_results *run);
