#include "results/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/mutex.h"
#include "results/file.h"

static const char header[] = "{\"format\": \"jitbench-journal\", \"version\": 1}\n";

struct jb_journal {
    const char *path;
    int descriptor;
    bool has_points;
    jb_mutex lock;
};

const char *jb_journal_path(jb_arena *arena, const char *results_path)
{
    return jb_string_printf(arena, "%s.journal", results_path);
}

bool jb_journal_parse(jb_arena *arena, const char *path, jb_bytes text, jb_result_list *points,
                      jb_error *error)
{
    size_t header_size = text.size < strlen(header) ? text.size : strlen(header);
    if (memcmp(text.data, header, header_size) != 0) {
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
        json_decref(json);
    }
    return true;
}

static bool cannot_write(const jb_journal *journal, jb_error *error)
{
    return JB_FAIL(error, JB_EXIT_MACHINE, "cannot write %s: %s", journal->path, strerror(errno));
}

// Gives the length of the journal's whole lines.
static bool recover(jb_arena *arena, const jb_journal *journal, jb_result_list *earlier,
                    size_t *whole, jb_error *error)
{
    jb_arena scratch = {0};
    jb_bytes text;
    bool ok = jb_file_read(&scratch, journal->path, SIZE_MAX / 4, &text, error) &&
              jb_journal_parse(arena, journal->path, text, earlier, error);
    const char *last = ok ? memrchr(text.data, '\n', text.size) : NULL;
    *whole = last ? (size_t)(last + 1 - (const char *)text.data) : 0;
    jb_arena_free(&scratch);
    return ok;
}

static bool start(jb_arena *arena, jb_journal *journal, jb_result_list *earlier, jb_error *error)
{
    // Some cluster file systems have no locks; only a lock that someone holds is a reason to stop.
    if (flock(journal->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        jb_error_set(error, JB_EXIT_MACHINE, "another run is writing %s", journal->path);
        return JB_HINT(error, "give each run its own --json file");
    }
    size_t whole = 0;
    if (earlier && !recover(arena, journal, earlier, &whole, error))
        return false;
    journal->has_points = whole > strlen(header);
    return (ftruncate(journal->descriptor, (off_t)whole) == 0 &&
            (whole > 0 || jb_file_write_all(journal->descriptor, header, strlen(header)))) ||
           cannot_write(journal, error);
}

bool jb_journal_open(jb_arena *arena, const char *results_path, jb_result_list *earlier,
                     jb_journal **result, jb_error *error)
{
    jb_journal *journal = JB_NEW(arena, jb_journal);
    *journal = (jb_journal){.path = jb_journal_path(arena, results_path), .lock = JB_MUTEX_INIT};
    journal->descriptor = open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0)
        return cannot_write(journal, error);
    if (!start(arena, journal, earlier, error)) {
        close(journal->descriptor);
        return false;
    }
    *result = journal;
    return true;
}

bool jb_journal_append(jb_journal *journal, const jb_result *result, jb_error *error)
{
    jb_arena scratch = {0};
    jb_text line = {.arena = &scratch};
    jb_record_print(&line, &jb_result_shape, result);
    jb_text_add(&line, "\n");
    jb_mutex_lock(&journal->lock);
    bool ok = jb_file_write_all(journal->descriptor, line.data, line.length) ||
              cannot_write(journal, error);
    journal->has_points = true;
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
