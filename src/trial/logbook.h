// What is noticed about a run as a whole: warnings, the timer, and what NVML showed.
// Any thread may write in it.
#pragma once

#include "base/mutex.h"
#include "job/protocol.h"

// Start with `{JB_MUTEX_INIT}`, and end by freeing `arena`.
typedef struct jb_logbook {
    jb_mutex lock;
    jb_arena arena;
    jb_strings warnings;
    const char *timer;
    jb_conditions_record *ranges;       // NULL until NVML has been read
    const struct jb_throttle *throttle; // the gravest seen
    double slowest_throttled_mhz, rated_mhz;
    bool shared, disturbed; // with another process; by one
} jb_logbook;

// Copies it, unless it has it already.
void jb_logbook_warn(jb_logbook *book, const char *warning);

void jb_logbook_note_timer(jb_logbook *book, const char *name);
void jb_logbook_note_reading(jb_logbook *book, const jb_gpu_reading *reading,
                             const jb_gpu_description *gpu);

// The results then borrow from the book.
void jb_logbook_record(jb_logbook *book, jb_results *results);
