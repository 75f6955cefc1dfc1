// Experiments with the program's own machine code, on a copy of its data. They fail only on a fault
// of the machine.
#pragma once

#include "capture/replay.h"

typedef enum jb_fidelity {
    JB_FIDELITY_NONE,    // it fails, or gives something else each time alike
    JB_FIDELITY_ERRATIC, // it gives something else, and not the same twice
    JB_FIDELITY_NEAR,    // what differs is floats, by little
    JB_FIDELITY_EXACT,
} jb_fidelity;

// How well the layout repeats the program's launch. Marks the unsteady pieces, and says in `fault`
// what went amiss, if anything did.
bool jb_trial_of_fidelity(const jb_replayer *replayer, jb_layout *layout, jb_fidelity *fidelity,
                          const char **fault);

// Finds the pieces that the kernel overwrites without reading them. Before and after do not show
// those: a launch in a loop writes what was there already.
bool jb_trial_of_outputs(const jb_replayer *replayer, jb_layout *layout);
