// Where each point's nvcc side comes from, and with which flags.
#pragma once

#include "parity/side.h"
#include "plan/work.h"

// Zero leaves everything to the specs.
typedef struct jb_parity_options {
    const char *against;          // nvcc, build or a path
    const char *nvcc_flags;       // as one string
    const char *compile_commands; // the file or its folder
    bool strict, diff;
} jb_parity_options;

typedef enum jb_opponent_kind {
    JB_AGAINST_NVCC,
    JB_AGAINST_BUILD,
    JB_AGAINST_FILE
} jb_opponent_kind;

typedef struct jb_opponent {
    jb_opponent_kind kind;
    const char *name; // nvcc, build, or the path
    jb_place place;   // of the spec's `against`, if that chose it
} jb_opponent;

jb_opponent jb_opponent_choose(jb_arena *arena, const jb_parity_options *options,
                               const jb_spec *spec);

// What is read once for all points. Start with the arena and the options.
typedef struct jb_opponents {
    jb_arena *arena;
    const jb_parity_options *options;
    jb_map holdings;       // by path
    jb_map compiled_flags; // by source
} jb_opponents;

// Reads the file that the spec is held against, and refuses options that do not go with it.
bool jb_opponents_open(jb_opponents *opponents, const jb_spec *spec, jb_error *error);

// A point's two requests.
typedef struct jb_match {
    jb_opponent opponent;
    jb_request ours, theirs;
} jb_match;

// The match borrows from `work` and from `arena`.
bool jb_opponents_match(jb_opponents *opponents, jb_arena *arena, const jb_spec *spec,
                        const jb_work *work, jb_match *match, jb_error *error);

// Starts the build of nvcc's side, if it needs one.
void jb_match_start(const jb_match *match, jb_pool *pool);

// A side that cannot be had says so itself: this fails only on an interrupt.
bool jb_opponents_find(jb_opponents *opponents, jb_pool *pool, const jb_match *match,
                       const jb_binary *own, jb_side *side, jb_error *error);
