// Runs one problem on one GPU: verifies each point as its build arrives, screens, races, verifies
// again, and journals. Private to sweep/.
#pragma once

#include "trial/stopwatch.h"

typedef struct jb_entry {
    jb_runner runner; // first, since the contender's owner is both
    struct jb_problem_run *run;
    const jb_point *point;
    jb_result *result;
    jb_prepared prepared;
    jb_hash choices; // equal in the baseline variant's point that is its counterpart
    bool timed;      // it has entered the contest
    bool fault_recorded;
} jb_entry;

typedef struct jb_problem_run {
    jb_station *station;
    jb_task *task;
    jb_arena arena;
    jb_gpu_stopwatch watch;
    jb_contest contest;
    JB_LIST(jb_entry *) entries;
    JB_LIST(jb_entry *) baselines; // the baseline variant's
    size_t first_baseline;         // none before it is usable
    jb_map by_choice, by_behaviour, by_id;
    jb_contenders waiting; // verified, and not yet screened
    bool screened, measured_afresh;
    jb_hash field; // of every entry's fingerprint
} jb_problem_run;

bool jb_problem_run_all(jb_station *station, jb_task *task, jb_error *error);

// baseline.c
bool jb_point_is_baseline(const jb_point *point); // of the baseline variant

// The point's choices, as far as the baseline variant has them too.
jb_hash jb_point_shared_choices(const jb_point *point);

void jb_entry_note_choices(jb_entry *entry);

// Whom it is compared with, among the points that have not failed; NULL if there is none.
jb_entry *jb_entry_baseline(const jb_entry *entry);

// resume.c
void jb_entry_fingerprint(jb_entry *entry);

// Takes its result from the run that is being resumed, if nothing that matters has changed.
bool jb_entry_restore(jb_entry *entry);

// Whether that run also settled this very contest.
bool jb_problem_was_settled(const jb_problem_run *run);

// Reads the earlier results and opens the journal.
bool jb_sweep_open_journal(jb_sweep *sweep, jb_error *error);
