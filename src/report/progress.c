#include "report/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mutex.h"
#include "base/text.h"

enum { BAR_WIDTH = 30 };
static const double SECONDS_BETWEEN_DRAWS = 0.1;

struct jb_progress {
    jb_mutex lock;
    size_t total, done;
    double start, last_draw;
};

jb_progress *jb_progress_start(size_t total)
{
    if (!isatty(STDERR_FILENO) || jb_string_equal(getenv("TERM"), "dumb"))
        return NULL;
    jb_progress *progress = jb_memory_checked(malloc(sizeof *progress));
    double now = jb_clock_seconds();
    *progress = (jb_progress){JB_MUTEX_INIT, total, 0, now, now};
    return progress;
}

static void draw(const jb_progress *progress, double now)
{
    static const char full[BAR_WIDTH + 1] = "##############################";
    double share = fmin(1, (double)progress->done / (double)progress->total);
    long left = lround(ceil((now - progress->start) * (1 - share) / share));
    fprintf(stderr, "\r[%-*.*s] %zu/%zu points, %ld:%02ld left\033[K", BAR_WIDTH,
            (int)(share * BAR_WIDTH), full, progress->done, progress->total, left / 60, left % 60);
}

void jb_progress_advance(jb_progress *progress, size_t done)
{
    if (!progress)
        return;
    jb_mutex_lock(&progress->lock);
    double now = jb_clock_seconds();
    progress->done += done;
    if (progress->done > 0 && now - progress->last_draw >= SECONDS_BETWEEN_DRAWS) {
        draw(progress, now);
        progress->last_draw = now;
    }
    jb_mutex_unlock(&progress->lock);
}

void jb_progress_end(jb_progress *progress)
{
    if (progress && progress->last_draw > progress->start)
        fputs("\r\033[K", stderr);
    free(progress);
}
