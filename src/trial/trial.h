// One problem on one GPU: its jobs are verified as they arrive, screened, raced, verified again and
// recorded. A trial knows no spec and no sweep. Its functions fail only if nothing more can run.
#pragma once

#include "results/journal.h"
#include "trial/stopwatch.h"

// Fill the first group, start it, and end by freeing `arena`.
typedef struct jb_trial {
    jb_station *station;
    jb_journal *journal;  // may be NULL
    const int64_t *shard; // that results are marked with, or NULL
    jb_rank rank;
    bool names_best;
    bool has_rivals; // whose outputs may be compared with a baseline's
    bool once;       // each job is executed once, and not timed
    bool energy;     // is read for the best

    jb_arena arena;
    jb_gpu_stopwatch watch;
    jb_contest contest;
    JB_LIST(jb_entry *) entries, baselines;
    size_t first_baseline; // none before it is usable
    jb_map by_choice, by_behaviour, by_id;
    jb_contenders waiting; // verified, and not yet screened
} jb_trial;

// All its jobs have the timer, span and margin of `measure`. The order of their samples follows
// from `name` and `seed`.
bool jb_trial_start(jb_trial *trial, const jb_measure *measure, const char *name, int64_t seed,
                    jb_error *error);

// Takes a copy, and has its baseline give what its job has no expectation for.
jb_entry *jb_trial_add(jb_trial *trial, jb_entry entry);

// Each entry then goes through one of these two.
bool jb_trial_verify(jb_entry *entry, jb_error *error);

// restore.c: takes the result of an earlier run, unless its fingerprint differs or it is not whole.
bool jb_trial_restore(jb_entry *entry, const jb_result *earlier);

// Times the waiting entries roughly, so that those that clearly trail need not race.
bool jb_trial_screen(jb_trial *trial, jb_error *error);

// Races the entries and records the verdicts.
bool jb_trial_settle(jb_trial *trial, jb_error *error);

// For restore.c.
void jb_trial_enter_contest(jb_entry *entry);
