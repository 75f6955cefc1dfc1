// Runs a Python reference in a process of its own, on copies of the buffers in a file in memory.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/process.h"
#include "worker/steps/steps.h"

enum { ALIGNMENT = 256, MOST_SHOWN = 4000 };

// The same reference would fail alike for every point of the problem.
typedef struct failure {
    const char *message;
} failure;

static const char *find_interpreter(jb_arena *arena)
{
    const char *chosen = jb_environment_get("JITBENCH_PYTHON");
    if (chosen)
        return strchr(chosen, '/') ? chosen : jb_path_find_program(arena, chosen);
    const char *folder = jb_path_folder(arena, jb_path_real(arena, "/proc/self/exe")),
               *beside = jb_path_join(arena, folder, "python3");
    if (jb_file_exists(jb_path_join(arena, folder, "../pyvenv.cfg")) && jb_file_exists(beside))
        return beside;
    return jb_path_find_program(arena, "python3");
}

// Where the buffer starts in the file; with their count, where the file ends.
static size_t offset_of(const jb_stage *stage, size_t index)
{
    size_t offset = 0;
    for (size_t i = 0; i < index; i++)
        offset += (stage->buffers.items[i].bytes / ALIGNMENT + 1) * ALIGNMENT;
    return offset;
}

static const char *describe_buffers(jb_arena *arena, const jb_stage *stage)
{
    jb_text text = {.arena = arena};
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_buffer *buffer = stage->buffers.items[i].spec;
        jb_text_separate(&text, ", ");
        jb_text_printf(&text,
                       "{\"name\": \"%s\", \"type\": \"%s\", \"is_complex\": %d, \"offset\": %zu, "
                       "\"size\": %zu, \"is_output\": %d, \"is_needed\": %d, \"may_be_short\": %d}",
                       buffer->name, buffer->scalar ? jb_scalar_name(buffer->scalar) : "struct",
                       buffer->complex, offset_of(stage, i), stage->buffers.items[i].bytes,
                       jb_buffer_is_output(buffer), buffer->checked,
                       buffer->valid.origin != JB_ORIGIN_NONE);
    }
    return jb_string_printf(arena, "[%s]", jb_text_string(&text));
}

static const char *last_part(const char *output)
{
    size_t length = strlen(output);
    return length > MOST_SHOWN ? output + length - MOST_SHOWN : output;
}

// Gives why it failed, or NULL.
static const char *run(jb_session *session, const jb_stage *stage, const jb_step *step, int file)
{
    const double most_of = 0.98;
    jb_arena *arena = &session->request;
    const char *interpreter = find_interpreter(arena);
    if (!interpreter)
        return "no Python was found; set JITBENCH_PYTHON to one that has NumPy";
    jb_bytes order = step->call.parameters.items[0].bytes;
    const char *const arguments[] = {interpreter,
                                     "-B",
                                     "-c",
                                     jb_embedded_text("worker/steps/reference.py"),
                                     jb_string_slice(arena, order.data, order.size),
                                     describe_buffers(arena, stage),
                                     jb_string_printf(arena, "/proc/%d/fd/%d", (int)getpid(), file),
                                     jb_string_printf(arena, "%d", (int)session->device),
                                     NULL};
    jb_program program = {jb_strings_of(arguments),
                          .seconds = most_of * stage->job->measure.timeout};
    jb_program_result result;
    jb_error error;
    if (!jb_program_run(arena, &program, &result, &error))
        return jb_string_printf(arena, "%s; set JITBENCH_PYTHON to a Python", error.message);
    if (result.succeeded)
        return NULL;
    return jb_string_printf(
        arena, "%s %s:\n%s", interpreter, result.ending,
        jb_string_trim(arena, jb_string_printable(arena, last_part(result.output))));
}

static bool exchange(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                     int file, char *memory)
{
    failure *failed = jb_store_note(
        &session->store, jb_store_key(jb_job_behaviour(stage->job), "python", 0), sizeof *failed);
    for (size_t i = 0; !failed->message && i < stage->buffers.count; i++) {
        const jb_staged_buffer *buffer = &stage->buffers.items[i];
        if (!jb_session_download(session, memory + offset_of(stage, i), buffer->working[0]->device,
                                 buffer->bytes))
            return false;
    }
    if (!failed->message)
        failed->message =
            jb_string_copy(&session->store.arena, run(session, stage, step->spec, file));
    if (failed->message)
        return JB_SESSION_FAIL(session, JB_STATUS_CRASHED, "%s", failed->message);
    for (size_t i = 0; i < stage->buffers.count; i++) {
        const jb_staged_buffer *buffer = &stage->buffers.items[i];
        if (jb_buffer_is_output(buffer->spec) &&
            !jb_session_upload(session, buffer->working[0]->device, memory + offset_of(stage, i),
                               buffer->bytes))
            return false;
    }
    return true;
}

static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    (void)stream;
    size_t size = offset_of(stage, stage->buffers.count) + ALIGNMENT;
    int file = memfd_create("buffers", MFD_CLOEXEC);
    void *memory = file >= 0 && ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    bool ok = memory != MAP_FAILED
                  ? exchange(session, stage, step, file, memory)
                  : JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                                    "the host cannot hold its buffers: %s", strerror(errno));
    if (memory != MAP_FAILED)
        (void)munmap(memory, size); // it fails only for what was never mapped
    if (file >= 0)
        close(file);
    return ok;
}

const jb_step_runner jb_python_runner = {NULL, enqueue};
