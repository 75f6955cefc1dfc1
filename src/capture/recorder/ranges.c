// What the process knows of its addresses, beyond what the driver does.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/library.h"
#include "capture/recorder/recorder.h"

// Each line starts "7f00-7f80 ".
static jb_address_ranges read_ranges(jb_arena *arena, const char *path)
{
    jb_address_ranges ranges = {0};
    jb_bytes text;
    jb_error absent;
    if (!jb_file_read(arena, path, 1 << 30, &text, &absent))
        return ranges;
    for (const char *line = text.data; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        char *rest;
        uint64_t start = strtoull(line, &rest, 16),
                 end = strtoull(rest + (*rest == '-'), &rest, 16);
        // An array may be a view of another library's.
        if (ranges.count > 0 && start < JB_LAST(ranges)->end)
            JB_LAST(ranges)->end = end > JB_LAST(ranges)->end ? end : JB_LAST(ranges)->end;
        else if (end > start)
            JB_PUSH(arena, ranges, (jb_address_range){start, end, jb_string_starts(rest, " free")});
    }
    return ranges;
}

jb_address_ranges jb_ranges_of_mappings(jb_arena *arena)
{
    return read_ranges(arena, "/proc/self/maps");
}

typedef struct python {
    void *(*thread_state)(void);
    int (*enter)(void);
    void (*leave)(int state);
    int (*run)(const char *code, void *flags);
} python;

// As Python reads it, whatever it holds.
static const char *literal(jb_arena *arena, const char *text)
{
    jb_text hex = {.arena = arena};
    for (; *text; text++)
        jb_text_printf(&hex, "%02x", (unsigned char)*text);
    return jb_string_printf(arena, "b''.fromhex('%s')", jb_text_string(&hex));
}

jb_address_ranges jb_ranges_of_tensors(jb_arena *arena, const char *folder)
{
    static const jb_library_symbol symbols[] = {
        {"PyGILState_GetThisThreadState", offsetof(python, thread_state)},
        {"PyGILState_Ensure", offsetof(python, enter)},
        {"PyGILState_Release", offsetof(python, leave)},
        {"PyRun_SimpleStringFlags", offsetof(python, run)}};
    python interpreter;
    jb_error absent;
    void *program = dlopen(NULL, RTLD_NOW);
    // A thread that is not Python's may be waited for by the one that holds Python's lock.
    if (!program || !jb_library_bind(program, symbols, JB_COUNT(symbols), &interpreter, &absent) ||
        !interpreter.thread_state())
        return (jb_address_ranges){0};
    const char *path = jb_string_printf(arena, "%s/tensors-%d", folder, (int)getpid());
    const char *code = jb_string_printf(
        arena, "(lambda names: (exec(%s, names), names['save'](%s)))({})",
        literal(arena, jb_embedded_text("capture/recorder/tensors.py")), literal(arena, path));
    int state = interpreter.enter();
    bool ran = interpreter.run(code, NULL) == 0;
    interpreter.leave(state);
    return ran ? read_ranges(arena, path) : (jb_address_ranges){0};
}

const jb_address_range *jb_ranges_find(jb_address_ranges ranges, uint64_t address)
{
    size_t low = 0, high = ranges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (address < ranges.items[middle].start)
            high = middle;
        else if (address >= ranges.items[middle].end)
            low = middle + 1;
        else
            return &ranges.items[middle];
    }
    return NULL;
}
