// What a trial is made of.
#pragma once

#include "job/gpu.h"
#include "measure/contest.h"
#include "trial/logbook.h"

// A GPU, as one thread uses it. Its owner opens the handle and frees the arena.
typedef struct jb_station {
    int device;
    jb_gpu *gpu;
    const jb_gpu_description *description;
    jb_logbook *logbook;
    jb_arena arena; // for what it adds to results
} jb_station;

// One job in a trial. Whoever enters it fills the second group, and owns what that points to.
typedef struct jb_entry {
    jb_contender contender; // first, so that the contest can hand it back

    jb_job *job; // NULL if it cannot run
    jb_result *result;
    jb_metrics metrics;
    bool is_baseline;  // others may be compared with it
    jb_hash choices;   // equal in the baseline that is its counterpart
    const char *rerun; // a command that finds where it crashes, or NULL

    struct jb_trial *trial;
    jb_job **placed; // the same job with other copies of its code, as far as they were wanted
    bool timed;      // it has entered the contest
    jb_status fault; // that the stopwatch found, until it is recorded
    const char *message;
    jb_method method; // of its latest samples
    double subtracted_us;
    int64_t cold_checks; // executions from a cold cache that this run has checked
} jb_entry;

static inline jb_entry *jb_entry_of(const jb_contender *contender)
{
    return (jb_entry *)contender;
}
