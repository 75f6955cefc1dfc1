// Runs a spec that `capture` has written.
#pragma once

#include "capture/spec.h"
#include "results/results.h"

typedef struct jb_replayer {
    jb_arena *arena;    // for what replays give
    const char *folder; // a replay's files go there, and are gone with the next
    int device;
    jb_error *error;
} jb_replayer;

typedef struct jb_replayed {
    const char *variant, *id;
    jb_status status;
    const char *message, *weak;
    double median_us; // NaN if it has no time
} jb_replayed;

typedef JB_LIST(jb_replayed) jb_replays;

// Empties the folder and writes the spec there.
bool jb_replay_prepare(const jb_replayer *replayer, const jb_layout *layout, jb_spec_order order);

// Runs `original`; or for a trial every variant, with its outputs dumped. A spec that cannot be
// loaded gives one replay, with `bad_arguments`. Fails only on a fault of the machine.
bool jb_replay_run(const jb_replayer *replayer, bool is_trial, jb_replays *replays);

// What a trial left in a piece. Unmap `file` when done with `contents`.
bool jb_replay_output(const jb_replayer *replayer, const jb_replayed *replay, const jb_piece *piece,
                      jb_bytes *file, const uint8_t **contents);
