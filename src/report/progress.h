// A progress bar with the time left, on stderr. It shows only on a terminal, and only once the
// work has lasted a moment. Any thread may advance it.
#pragma once

#include <stddef.h>

typedef struct jb_progress jb_progress;

// NULL off a terminal; the other functions take NULL.
jb_progress *jb_progress_start(size_t total);

// The work ends by that time of jb_clock_seconds, done or not.
void jb_progress_limit(jb_progress *progress, double deadline);

void jb_progress_advance(jb_progress *progress, size_t done);

// Erases the bar and frees it.
void jb_progress_end(jb_progress *progress);
