#include "report/progress.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mutex.h"
#include "base/text.h"

enum { BAR_WIDTH = 30, WORDS_WIDTH = 48, USUAL_COLUMNS = 80 };
static const double SECONDS_BETWEEN_DRAWS = 0.1;

// A thread of its own draws it, so that it shows and counts down during one long step too.
struct jb_progress {
    jb_mutex lock;
    jb_condition ending;
    pthread_t painter;
    size_t total, done;
    double start, last_advance, deadline;
    bool ended;
};

static void describe(const jb_progress *progress, char *words, size_t size)
{
    size_t done = progress->done, total = progress->total;
    if (done == 0 || done >= total) {
        snprintf(words, size, "%zu/%zu points, %s", done ? total : 0, total,
                 done ? "finishing" : "starting");
        return;
    }
    // It counts down through the present point, and then waits for it.
    double each = (progress->last_advance - progress->start) / (double)done,
           spent = fmin(jb_clock_seconds() - progress->last_advance, 0.9 * each);
    double needed = fmin(1e9, each * (double)(total - done) - spent),
           allowed = fmax(0, progress->deadline - jb_clock_seconds());
    char count[48];
    if (allowed < needed)
        snprintf(count, sizeof count, "%zu", done);
    else
        snprintf(count, sizeof count, "%zu/%zu", done, total);
    long left = lround(ceil(fmin(needed, allowed)));
    if (left >= 3600)
        snprintf(words, size, "%s points, %ld:%02ld:%02ld left", count, left / 3600, left / 60 % 60,
                 left % 60);
    else
        snprintf(words, size, "%s points, %ld:%02ld left", count, left / 60, left % 60);
}

// A line that wrapped could not be drawn over.
static void draw(const jb_progress *progress)
{
    static const char full[BAR_WIDTH + 1] = "##############################";
    struct winsize window;
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col
                                                                                  : USUAL_COLUMNS;
    char words[96];
    describe(progress, words, sizeof words);
    double of_work = (double)progress->done / fmax(1, (double)progress->total),
           of_time = (jb_clock_seconds() - progress->start) /
                     fmax(1e-3, progress->deadline - progress->start),
           share = fmin(1, fmax(of_work, of_time));
    if (columns >= BAR_WIDTH + WORDS_WIDTH)
        fprintf(stderr, "\r[%-*.*s] %.*s\033[K", BAR_WIDTH, (int)(share * BAR_WIDTH), full,
                columns - BAR_WIDTH - 4, words);
    else
        fprintf(stderr, "\r%.*s\033[K", columns - 1, words);
}

static void *paint(void *argument)
{
    jb_progress *progress = argument;
    bool drawn = false;
    jb_mutex_lock(&progress->lock);
    while (!progress->ended) {
        jb_condition_wait(&progress->ending, &progress->lock, SECONDS_BETWEEN_DRAWS);
        if (!progress->ended) {
            draw(progress);
            drawn = true;
        }
    }
    jb_mutex_unlock(&progress->lock);
    if (drawn)
        fputs("\r\033[K", stderr);
    return NULL;
}

// Signals are left to the threads that wait for them.
static bool start_painter(jb_progress *progress)
{
    sigset_t all, before;
    if (sigfillset(&all) != 0 || pthread_sigmask(SIG_SETMASK, &all, &before) != 0)
        return false;
    bool started = pthread_create(&progress->painter, NULL, paint, progress) == 0;
    if (pthread_sigmask(SIG_SETMASK, &before, NULL) != 0)
        abort();
    return started;
}

jb_progress *jb_progress_start(size_t total)
{
    if (!isatty(STDERR_FILENO) || jb_string_equal(getenv("TERM"), "dumb"))
        return NULL;
    jb_progress *progress = jb_memory_checked(malloc(sizeof *progress));
    *progress = (jb_progress){.lock = JB_MUTEX_INIT,
                              .ending = JB_CONDITION_INIT,
                              .total = total,
                              .start = jb_clock_seconds(),
                              .deadline = INFINITY};
    if (start_painter(progress))
        return progress;
    free(progress);
    return NULL;
}

void jb_progress_limit(jb_progress *progress, double deadline)
{
    if (!progress)
        return;
    jb_mutex_lock(&progress->lock);
    progress->deadline = deadline;
    jb_mutex_unlock(&progress->lock);
}

void jb_progress_advance(jb_progress *progress, size_t done)
{
    if (!progress)
        return;
    jb_mutex_lock(&progress->lock);
    progress->done += done;
    progress->last_advance = jb_clock_seconds();
    jb_mutex_unlock(&progress->lock);
}

void jb_progress_end(jb_progress *progress)
{
    if (!progress)
        return;
    jb_mutex_lock(&progress->lock);
    progress->ended = true;
    jb_condition_broadcast(&progress->ending);
    jb_mutex_unlock(&progress->lock);
    jb_thread_join(progress->painter);
    free(progress);
}
