// The contest's stopwatch on a real GPU. When a batch faults, it runs that batch's points singly
// to find the one to blame.
#pragma once

#include "measure/contest.h"
#include "sweep/sweep.h"

// What a contender's `owner` points to, or starts with.
typedef struct jb_runner {
    jb_contender contender;
    const jb_job *job;
    jb_status fault; // why it failed, if the stopwatch says it did
    const char *message;
    jb_method method; // of its latest samples
    double subtracted_us;
} jb_runner;

typedef struct jb_gpu_stopwatch {
    jb_stopwatch stopwatch;
    jb_station *station;
    jb_arena *arena; // for messages
    jb_timer timer;  // cupti or events
    int unexplained; // batches in a row whose fault no point repeated alone
} jb_gpu_stopwatch;

// Resolves the timer that `measure` asks for, and notes it in the environment.
bool jb_gpu_stopwatch_start(jb_gpu_stopwatch *watch, jb_station *station, jb_arena *arena,
                            const jb_measure *measure, jb_error *error);

// Sets up the runner's contender. `findings` are from its verification, and may be NULL.
void jb_runner_ready(jb_runner *runner, const jb_job *job, const jb_gpu_findings *findings);
