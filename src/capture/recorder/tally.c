// Sums up the process's launches by kernel and shape. The sums are saved as it goes, since a
// process may end without running its exit handlers.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/wire.h"
#include "capture/recorder/recorder.h"
#include "worker/timers/cupti.h"

static struct {
    jb_mutex lock;
    const char *path; // not kept open: a program may close every descriptor
    pid_t process;
    bool has_ended;
} tally = {JB_MUTEX_INIT};

// If it cannot be saved, capture sees that the last part is missing.
static void save(jb_arena *arena, const jb_tally_part *part)
{
    jb_text bytes = {.arena = arena};
    jb_text_append(&bytes, &(size_t){0}, sizeof(size_t));
    jb_wire_write(&bytes, &jb_tally_part_shape, part);
    size_t size = bytes.length - sizeof size;
    memcpy(bytes.data, &size, sizeof size);
    int file = open(tally.path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool saved = file >= 0 && jb_file_write_all(file, bytes.data, bytes.length);
    tally.has_ended = (file >= 0 && close(file) != 0) || !saved || part->is_last;
}

static void add_up(jb_arena *arena, jb_cupti_records records, jb_tally_part *part)
{
    jb_map rows = {0};
    JB_LIST(jb_tally_row *) order = {0};
    JB_EACH (record, records) {
        jb_tally_row own = {record->name ? record->name : "unnamed",
                            {{record->grid[0], record->grid[1], record->grid[2]},
                             {record->block[0], record->block[1], record->block[2]},
                             record->dynamic_shared}};
        jb_hash key = jb_hash_of(&own, sizeof own); // CUPTI keeps each name once
        jb_tally_row *row = jb_map_get(&rows, key);
        if (!row) {
            jb_map_put(arena, &rows, key, row = JB_CLONE(arena, &own));
            JB_PUSH(arena, order, row);
        }
        row->launches++;
        if (record->start > 0 && record->end > record->start)
            row->nanoseconds += (int64_t)(record->end - record->start);
    }
    JB_EACH (row, order)
        JB_PUSH(arena, part->rows, **row);
}

// Says whether it goes on.
static bool report(bool is_last)
{
    jb_arena arena = {0};
    jb_cupti_records records = {0};
    jb_tally_part part = {.is_last = is_last};
    jb_error error;
    jb_mutex_lock(&tally.lock);
    if (!tally.has_ended) {
        if (!(is_last ? jb_cupti_collect : jb_cupti_collect_finished)(&arena, &records, &error))
            part = (jb_tally_part){.fault = error.message, .is_last = true};
        add_up(&arena, records, &part);
        if (part.rows.count > 0 || part.is_last)
            save(&arena, &part);
    }
    bool goes_on = !tally.has_ended;
    jb_mutex_unlock(&tally.lock);
    jb_arena_free(&arena);
    return goes_on;
}

static void *keep_reporting(void *unused)
{
    enum { PAUSE_US = 50000 };
    do
        (void)usleep(PAUSE_US); // no signal reaches this thread
    while (report(false));
    return unused;
}

// A forked child inherits the handler, but not CUPTI's threads.
static void report_at_exit(void)
{
    if (getpid() == tally.process)
        report(true);
}

// The program's signals are for its own threads.
static bool start_thread(void)
{
    sigset_t all, before;
    pthread_t thread;
    if (sigfillset(&all) != 0 || pthread_sigmask(SIG_SETMASK, &all, &before) != 0)
        return false;
    bool started =
        pthread_create(&thread, NULL, keep_reporting, NULL) == 0 && pthread_detach(thread) == 0;
    return pthread_sigmask(SIG_SETMASK, &before, NULL) == 0 && started;
}

void jb_tally_start(const char *folder, const char *fault)
{
    static jb_arena lasting;
    jb_error error;
    char *path = jb_string_printf(&lasting, "%s/tally-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0 || close(file) != 0)
        return;
    tally.path = path;
    tally.process = getpid();
    if (!fault && !jb_cupti_trace(JB_CUPTI_KIND_KERNEL, false, &error))
        fault = error.message;
    if (!fault && (atexit(report_at_exit) != 0 || !start_thread()))
        fault = "it could not start a thread";
    if (fault)
        save(&lasting, &(jb_tally_part){.fault = fault, .is_last = true});
}
