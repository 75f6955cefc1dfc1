#include "compile/nvrtc/library.h"

#include <nvrtc.h>
#include <string.h>

#include "base/clock.h"
#include "base/library.h"

// clang-format off
#define NVRTC_FUNCTIONS(X) \
    X(Version) X(GetErrorString) X(GetNumSupportedArchs) X(GetSupportedArchs) X(CreateProgram) \
    X(DestroyProgram) X(AddNameExpression) X(CompileProgram) X(GetLoweredName) \
    X(GetProgramLogSize) X(GetProgramLog) X(GetPTXSize) X(GetPTX) X(GetCUBINSize) X(GetCUBIN)
// clang-format on

static struct nvrtc_table {
#define DECLARE(name) __typeof__(nvrtc##name) *(name);
    NVRTC_FUNCTIONS(DECLARE)
    nvrtcResult (*set_pch_heap_size)(size_t bytes); // NULL before 12.8
    int version;                                    // 1300 for 13.0; 0 until loaded
} nvrtc;

static bool check(nvrtcResult result, const char *doing, jb_error *error)
{
    return result == NVRTC_SUCCESS || JB_FAIL(error, JB_EXIT_FINDING, "NVRTC failed to %s: %s",
                                              doing, nvrtc.GetErrorString(result));
}

bool jb_nvrtc_load(const jb_toolkit *toolkit, jb_error *error)
{
#define SYMBOL(name) {"nvrtc" #name, offsetof(struct nvrtc_table, name), false},
    static const jb_library_symbol symbols[] = {
        {"nvrtcSetPCHHeapSize", offsetof(struct nvrtc_table, set_pch_heap_size), true},
        NVRTC_FUNCTIONS(SYMBOL)};
    if (nvrtc.version)
        return true;
    void *builtins, *library;
    int major, minor;
    // NVRTC opens its builtins by name alone, which finds them only if they are loaded already.
    if (!jb_toolkit_require_nvrtc(toolkit, error) ||
        !jb_library_open(toolkit->nvrtc_builtins, &builtins, error) ||
        !jb_library_open(toolkit->nvrtc, &library, error) ||
        !jb_library_bind(library, symbols, JB_COUNT(symbols), &nvrtc, error) ||
        !check(nvrtc.Version(&major, &minor), "give its version", error))
        return false;
    if (major < 12)
        return JB_FAIL(error, JB_EXIT_MACHINE, "%s is NVRTC %d.%d; jitbench needs CUDA 12 or later",
                       toolkit->nvrtc, major, minor);
    nvrtc.version = 100 * major + minor;
    return true;
}

bool jb_nvrtc_check_arch(jb_arena *arena, const jb_arch *arch, jb_error *error)
{
    int count = 0;
    if (!check(nvrtc.GetNumSupportedArchs(&count), "list its archs", error))
        return false;
    int *supported = JB_NEW_ARRAY(arena, int, (size_t)count);
    if (!check(nvrtc.GetSupportedArchs(supported), "list its archs", error))
        return false;
    jb_text names = {.arena = arena};
    for (int i = 0; i < count; i++) {
        if (supported[i] == arch->capability)
            return true;
        jb_text_printf(&names, " sm_%d", supported[i]);
    }
    return JB_FAIL(error, JB_EXIT_FINDING, "NVRTC %d.%d cannot compile for %s; it knows%s",
                   nvrtc.version / 100, nvrtc.version % 100, arch->name, jb_text_string(&names));
}

int jb_nvrtc_version(void)
{
    return nvrtc.version;
}

void jb_nvrtc_make_room_to_precompile(void)
{
    // The default is 256 MiB, which one of CUB's headers outgrows in CUDA 13.5.
    const size_t bytes = (size_t)512 << 20;
    static bool made; // a new heap would void the headers that were made in the old one
    if (!made && nvrtc.set_pch_heap_size)
        (void)nvrtc.set_pch_heap_size(bytes); // with less, it only compiles them every time
    made = true;
}

typedef nvrtcResult size_fn(nvrtcProgram program, size_t *size);
typedef nvrtcResult fetch_fn(nvrtcProgram program, char *into);

static bool fetch(jb_arena *arena, nvrtcProgram program, size_fn *get_size, fetch_fn *get,
                  jb_bytes *bytes, jb_error *error)
{
    if (!check(get_size(program, &bytes->size), "size its output", error))
        return false;
    char *data = jb_arena_alloc(arena, bytes->size + 1, 1);
    bytes->data = data;
    return bytes->size == 0 || check(get(program, data), "give its output", error);
}

// A NUL parts ptxas's remarks from its errors.
static const char *join_log(jb_arena *arena, jb_bytes log)
{
    jb_text whole = {.arena = arena};
    const char *parts = log.data;
    for (size_t at = 0; at < log.size; at += strlen(parts + at) + 1)
        jb_text_add(&whole, parts + at);
    return jb_text_string(&whole);
}

static bool compile(jb_arena *arena, nvrtcProgram handle, const jb_nvrtc_program *program,
                    jb_nvrtc_output *output, jb_error *error)
{
    JB_EACH (name, program->names)
        if (!check(nvrtc.AddNameExpression(handle, *name), "take the kernel's name", error))
            return false;
    double start = jb_clock_seconds();
    nvrtcResult result =
        nvrtc.CompileProgram(handle, (int)program->options.count, program->options.items);
    output->milliseconds = 1e3 * (jb_clock_seconds() - start);
    output->compiled = result == NVRTC_SUCCESS;
    jb_bytes log;
    if (!fetch(arena, handle, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog, &log, error))
        return false;
    output->log = join_log(arena, log);
    if (!output->compiled)
        return *output->log || check(result, "compile", error);
    JB_EACH (name, program->names) {
        const char *symbol;
        if (!check(nvrtc.GetLoweredName(handle, *name, &symbol), "name the kernel", error))
            return false;
        JB_PUSH(arena, output->symbols, jb_string_copy(arena, symbol));
    }
    return fetch(arena, handle, nvrtc.GetPTXSize, nvrtc.GetPTX, &output->ptx, error) &&
           fetch(arena, handle, nvrtc.GetCUBINSize, nvrtc.GetCUBIN, &output->cubin, error);
}

bool jb_nvrtc_run(jb_arena *arena, const jb_nvrtc_program *program, jb_nvrtc_output *output,
                  jb_error *error)
{
    jb_strings names = {0}, texts = {0};
    JB_EACH (header, program->unit.headers) {
        if (jb_strings_find(names, header->name) >= 0)
            continue;
        JB_PUSH(arena, names, header->name);
        JB_PUSH(arena, texts, header->text);
    }
    // NVRTC would take a path that starts with a dash for an option.
    const char *path =
        jb_string_printf(arena, "%s%s", *program->path == '-' ? "./" : "", program->path);
    nvrtcProgram handle;
    *output = (jb_nvrtc_output){0};
    if (!check(nvrtc.CreateProgram(&handle, program->unit.source, path, (int)names.count,
                                   texts.items, names.items),
               "take the source", error))
        return false;
    bool ok = compile(arena, handle, program, output, error);
    return check(nvrtc.DestroyProgram(&handle), "free the program", error) && ok;
}

// It names only the first option that it does not know, and then compiles nothing.
bool jb_nvrtc_takes(const char *option)
{
    static const char unknown[] = "--jitbench-unknown";
    jb_arena arena = {0};
    jb_nvrtc_program program = {
        "jitbench", {""}, jb_strings_of((const char *[]){option, unknown, NULL})};
    jb_nvrtc_output output;
    jb_error ignored;
    bool takes = jb_nvrtc_run(&arena, &program, &output, &ignored) && strstr(output.log, unknown);
    jb_arena_free(&arena);
    return takes;
}
