// The contest's stopwatch on a real GPU. When a batch faults, it runs that batch's entries singly
// to find the one to blame.
#pragma once

#include "trial/entry.h"

typedef struct jb_gpu_stopwatch {
    jb_stopwatch stopwatch;
    jb_station *station;
    jb_arena *arena; // for messages
    jb_timer timer;  // cupti or events
    int unexplained; // batches in a row whose fault no point repeated alone
} jb_gpu_stopwatch;

// Puts the remark in brackets after the message's first line.
const char *jb_message_remark(jb_arena *arena, const char *message, const char *remark);

// Resolves the timer that `measure` asks for, and notes it in the logbook.
bool jb_gpu_stopwatch_start(jb_gpu_stopwatch *watch, jb_station *station, jb_arena *arena,
                            const jb_measure *measure, jb_error *error);
