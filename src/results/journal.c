#include "results/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/mutex.h"
#include "results/file.h"

#define HEADER_START "{\"format\": \"jitbench-journal\", \"version\": 1"

// The second is for a journal that adds to the results file instead of replacing it.
static const char header[] = HEADER_START "}\n",
                  continuing_header[] = HEADER_START ", \"continues\": true}\n";

struct jb_journal {
    const char *path;
    int descriptor;
    size_t size; // of its whole lines
    bool has_points;
    bool replaces; // it still holds an earlier run's, until this one has a point
    jb_strings earlier_warnings;
    jb_mutex lock;
};

// How much of the text is the header, which may be torn; 0 if it is not that header.
static size_t match_header(jb_bytes text, const char *wanted)
{
    size_t size = text.size < strlen(wanted) ? text.size : strlen(wanted);
    return size > 0 && memcmp(text.data, wanted, size) == 0 ? size : 0;
}

bool jb_journal_parse(jb_arena *arena, const char *path, jb_bytes text, jb_result_list *points,
                      jb_error *error)
{
    size_t header_size = match_header(text, header);
    header_size = header_size ? header_size : match_header(text, continuing_header);
    if (text.size == 0)
        return true;
    if (!header_size) {
        jb_error_set(error, JB_EXIT_USAGE, "%s is not a journal that this jitbench can read", path);
        return JB_HINT(error, "run without --resume to start afresh");
    }
    const char *end = (const char *)text.data + text.size;
    for (const char *at = (const char *)text.data + header_size, *line_end;
         (line_end = memchr(at, '\n', (size_t)(end - at))); at = line_end + 1) {
        json_t *json = json_loadb(at, (size_t)(line_end - at), 0, NULL);
        jb_result result = {0};
        jb_error damage;
        if (json && jb_json_read(arena, json, &jb_result_shape, &result, &damage))
            JB_PUSH(arena, *points, JB_CLONE(arena, &result));
        if (result.time_us && result.time_us->revision == 0)
            result.time_us->revision = 1;
        json_decref(json);
    }
    return true;
}

static bool cannot_write(const jb_journal *journal, jb_error *error)
{
    return JB_FAIL(error, JB_EXIT_MACHINE, "cannot write %s: %s", journal->path, strerror(errno));
}

static bool append(jb_journal *journal, const char *line, size_t size, jb_error *error)
{
    if (jb_file_write_all(journal->descriptor, line, size)) {
        journal->size += size;
        return true;
    }
    cannot_write(journal, error);
    // A torn line would spoil the next one, should there be room for that.
    if (ftruncate(journal->descriptor, (off_t)journal->size) != 0)
        jb_warn("cannot cut %s back to its whole lines: %s", journal->path, strerror(errno));
    return false;
}

// A run that was stopped in good order left what its journal lacks in an incomplete results file.
static void recover_warnings(jb_arena *arena, const char *results_path, jb_results *earlier)
{
    jb_arena scratch = {0};
    jb_results saved;
    jb_error absent;
    if (jb_results_load(&scratch, results_path, &saved, &absent) && !saved.complete) {
        earlier->overridden = saved.overridden;
        earlier->environment.gpu = jb_string_copy(arena, saved.environment.gpu);
        JB_EACH (warning, saved.warnings)
            JB_PUSH(arena, earlier->warnings, jb_string_copy(arena, *warning));
    }
    jb_arena_free(&scratch);
}

static bool recover(jb_arena *arena, jb_journal *journal, const char *results_path, jb_bytes text,
                    jb_results *earlier, jb_error *error)
{
    if (match_header(text, header) == strlen(header))
        recover_warnings(arena, results_path, earlier);
    else if (jb_file_exists(results_path) && !jb_results_load(arena, results_path, earlier, error))
        return JB_HINT(error, "run without --resume to start afresh");
    journal->earlier_warnings = earlier->warnings;
    size_t saved = earlier->points.count;
    if (!jb_journal_parse(arena, journal->path, text, &earlier->points, error))
        return false;
    const char *last = memrchr(text.data, '\n', text.size);
    journal->size = last ? (size_t)(last + 1 - (const char *)text.data) : 0;
    journal->has_points = earlier->points.count > saved;
    return true;
}

static bool begin_lines(jb_journal *journal, const char *first_line, jb_error *error)
{
    if (ftruncate(journal->descriptor, (off_t)journal->size) != 0)
        return cannot_write(journal, error);
    journal->replaces = false;
    return journal->size > 0 || append(journal, first_line, strlen(first_line), error);
}

static bool start_afresh(jb_journal *journal, jb_error *error)
{
    struct stat status;
    if (fstat(journal->descriptor, &status) != 0)
        return cannot_write(journal, error);
    journal->replaces = journal->has_points = (size_t)status.st_size > strlen(continuing_header);
    return journal->replaces || begin_lines(journal, header, error);
}

static bool go_on(jb_arena *arena, jb_journal *journal, const char *results_path,
                  jb_results *earlier, jb_error *error)
{
    jb_arena scratch = {0};
    jb_bytes text = {0};
    bool ok = jb_file_read(&scratch, journal->path, SIZE_MAX / 4, &text, error) &&
              recover(arena, journal, results_path, text, earlier, error);
    // What could not be read is not ours to delete.
    journal->has_points |= !ok && (!text.data || text.size > 0);
    jb_arena_free(&scratch);
    return ok && begin_lines(journal, continuing_header, error);
}

// A run that was killed a moment ago may still hold the lock, and one that ends deletes the file.
static bool open_locked(jb_journal *journal, jb_error *error)
{
    enum { RETRY_MICROSECONDS = 20000 };
    for (double deadline = jb_clock_seconds() + 1; jb_clock_seconds() < deadline;
         usleep(RETRY_MICROSECONDS)) {
        struct stat status;
        journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (journal->descriptor < 0)
            return cannot_write(journal, error);
        // Some cluster file systems have no locks; only one that is held is a reason to wait.
        if ((flock(journal->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
            (fstat(journal->descriptor, &status) != 0 || status.st_nlink > 0))
            return true;
        close(journal->descriptor);
    }
    jb_error_set(error, JB_EXIT_MACHINE, "another run is writing %s", journal->path);
    return JB_HINT(error, "give each run its own --json file");
}

bool jb_journal_open(jb_arena *arena, const char *results_path, jb_results *earlier,
                     jb_journal **result, jb_error *error)
{
    jb_journal *journal = JB_NEW(arena, jb_journal);
    *journal = (jb_journal){.path = jb_string_printf(arena, "%s.journal", results_path),
                            .lock = JB_MUTEX_INIT};
    if (!open_locked(journal, error))
        return false;
    if (!(earlier ? go_on(arena, journal, results_path, earlier, error)
                  : start_afresh(journal, error))) {
        jb_journal_close(journal, false);
        return false;
    }
    *result = journal;
    return true;
}

jb_strings jb_journal_earlier_warnings(const jb_journal *journal)
{
    return journal->earlier_warnings;
}

bool jb_journal_append(jb_journal *journal, const jb_result *result, jb_error *error)
{
    jb_arena scratch = {0};
    jb_text line = {.arena = &scratch};
    jb_json_write(&line, &jb_result_shape, result);
    jb_text_add(&line, "\n");
    jb_mutex_lock(&journal->lock);
    bool ok = (!journal->replaces || begin_lines(journal, header, error)) &&
              append(journal, line.data, line.length, error);
    journal->has_points |= ok;
    jb_mutex_unlock(&journal->lock);
    jb_arena_free(&scratch);
    return ok || JB_HINT(error, "make room, then go on with --resume");
}

void jb_journal_close(jb_journal *journal, bool discard)
{
    if (!journal)
        return;
    if ((discard || !journal->has_points) && unlink(journal->path) != 0)
        jb_warn("cannot remove %s: %s", journal->path, strerror(errno));
    if (close(journal->descriptor) != 0)
        jb_warn("cannot close %s: %s", journal->path, strerror(errno));
}
