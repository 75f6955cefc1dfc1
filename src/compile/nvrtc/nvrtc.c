// NVRTC, loaded at run time.
#include <nvrtc.h>
#include <string.h>

#include "base/clock.h"
#include "base/code.h"
#include "base/file.h"
#include "base/library.h"
#include "compile/flags.h"
#include "compile/nvrtc.h"
#include "compile/nvrtc/precompiled.h"
#include "compile/signature.h"
#include "compile/unit.h"
#include "source/prepare.h"

// clang-format off
#define NVRTC_FUNCTIONS(X) \
    X(Version) X(GetErrorString) X(GetNumSupportedArchs) X(GetSupportedArchs) X(CreateProgram) \
    X(DestroyProgram) X(AddNameExpression) X(CompileProgram) X(GetLoweredName) \
    X(GetProgramLogSize) X(GetProgramLog) X(GetPTXSize) X(GetPTX) X(GetCUBINSize) X(GetCUBIN)
// clang-format on

static struct nvrtc_table {
#define DECLARE(name) __typeof__(nvrtc##name) *(name);
    NVRTC_FUNCTIONS(DECLARE)
    int version; // 1300 for 13.0; 0 until loaded
} nvrtc;

enum { FIRST_WITH_PRECOMPILED_HEADERS = 1208, FIRST_WITH_OWN_CACHE = 1209 };

static bool check(nvrtcResult result, const char *doing, jb_error *error)
{
    return result == NVRTC_SUCCESS || JB_FAIL(error, JB_EXIT_FINDING, "NVRTC failed to %s: %s",
                                              doing, nvrtc.GetErrorString(result));
}

static bool load(const jb_toolkit *toolkit, jb_error *error)
{
#define SYMBOL(name) {"nvrtc" #name, offsetof(struct nvrtc_table, name), false},
    static const jb_library_symbol symbols[] = {NVRTC_FUNCTIONS(SYMBOL)};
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

static bool check_arch(jb_arena *arena, const jb_arch *arch, jb_error *error)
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

static void choose_options(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                           jb_binary *binary)
{
    jb_strings *options = &binary->options;
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    JB_PUSH(arena, *options, jb_string_printf(arena, "-arch=%s", request->arch.name));
    if (request->source.folder)
        JB_PUSH(arena, *options, jb_string_printf(arena, "-I%s", request->source.folder));
    jb_flags_for_nvrtc(arena, flags, options, &binary->notes);
    JB_EACH (folder, request->include)
        JB_PUSH(arena, *options, jb_string_printf(arena, "-I%s", *folder));
    JB_EACH (folder, toolkit->include)
        JB_PUSH(arena, *options, jb_string_printf(arena, "-I%s", *folder));
    // Neither of these changes the code. The log is the only record of spills, and a hit in
    // NVRTC's own cache would drop that log and falsify the compile time.
    if (!request->arch.ptx)
        jb_strings_add_once(arena, options, "-Xptxas=-v");
    if (nvrtc.version >= FIRST_WITH_OWN_CACHE)
        jb_strings_add_once(arena, options, "--no-cache");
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

const char *jb_ptx_compiler_version(jb_arena *arena, const char *ptx)
{
    const char *release = strstr(ptx, "release "),
               *version = release ? strstr(release, ", V") : NULL;
    return version ? jb_string_slice(arena, version + 3, strspn(version + 3, "0123456789.")) : NULL;
}

static bool collect(jb_arena *arena, nvrtcProgram program, const jb_request *request,
                    const jb_unit *unit, jb_binary *binary, jb_error *error)
{
    jb_bytes ptx;
    if (!fetch(arena, program, nvrtc.GetPTXSize, nvrtc.GetPTX, &ptx, error) ||
        !fetch(arena, program, nvrtc.GetCUBINSize, nvrtc.GetCUBIN, &binary->image, error))
        return false;
    const char *version = jb_ptx_compiler_version(arena, ptx.data), *symbol;
    binary->compiler = version ? version : binary->compiler;
    binary->image = request->arch.ptx ? ptx : binary->image;
    binary->ptx = request->keep_ptx ? ptx.data : NULL;
    if (binary->image.size == 0)
        return JB_FAIL(error, JB_EXIT_FINDING, "NVRTC produced no machine code with these flags");
    JB_EACH (name, request->kernels) {
        if (!check(nvrtc.GetLoweredName(program, *name, &symbol), "name the kernel", error))
            return false;
        JB_PUSH(arena, binary->kernels,
                (jb_kernel){.name = *name, .symbol = jb_string_copy(arena, symbol)});
    }
    return (!unit->signature || (check(nvrtc.GetLoweredName(program, unit->signature, &symbol),
                                       "describe the kernel", error) &&
                                 jb_signature_read(arena, symbol, request, binary, error))) &&
           jb_binary_inspect(arena, binary, request->arch.ptx, error);
}

// A NUL parts ptxas's remarks from its errors.
static const char *join_log(jb_arena *arena, jb_bytes log)
{
    jb_text whole = {.arena = arena};
    const char *parts = log.data;
    for (size_t at = 0; at < log.size; at += strlen(parts + at) + 1)
        jb_text_add(&whole, parts + at);
    return jb_string_printable(arena, jb_text_string(&whole));
}

static bool run(jb_arena *arena, nvrtcProgram program, const jb_request *request,
                const jb_unit *unit, jb_binary *binary, jb_error *error)
{
    JB_EACH (name, request->kernels)
        if (!check(nvrtc.AddNameExpression(program, *name), "take the kernel's name", error))
            return false;
    if (unit->signature && !check(nvrtc.AddNameExpression(program, unit->signature),
                                  "take the signature kernel's name", error))
        return false;
    double start = jb_clock_seconds();
    nvrtcResult result =
        nvrtc.CompileProgram(program, (int)binary->options.count, binary->options.items);
    binary->compile_ms = 1e3 * (jb_clock_seconds() - start);
    jb_bytes log;
    if (!fetch(arena, program, nvrtc.GetProgramLogSize, nvrtc.GetProgramLog, &log, error))
        return false;
    binary->log = join_log(arena, log);
    if (result == NVRTC_SUCCESS)
        return collect(arena, program, request, unit, binary, error);
    if (!*binary->log)
        return check(result, "compile", error);
    jb_binary_reject(arena, binary);
    jb_unit_explain(arena, request, binary);
    return true;
}

// The libraries and the stand-ins go first, where the spec's macros cannot reach them.
static jb_unit assemble(jb_arena *arena, const jb_request *request, const jb_device_code *prepared)
{
    jb_request stripped = *request;
    stripped.source.text = prepared->text;
    jb_unit unit = jb_unit_assemble(arena, &stripped);
    jb_text text = {.arena = arena};
    jb_text_add(&text, prepared->libraries);
    if (*prepared->libraries && nvrtc.version >= FIRST_WITH_PRECOMPILED_HEADERS)
        jb_text_add(&text, "#pragma nv_hdrstop\n");
    jb_code_add_line_mark(&text, "jitbench's standard library", 1);
    jb_text_printf(&text, "%s%s", prepared->prelude, unit.text);
    unit.text = jb_text_string(&text);
    return unit;
}

static bool create_and_run(jb_arena *arena, const jb_request *request,
                           const jb_device_code *prepared, jb_binary *binary, jb_error *error)
{
    jb_unit unit = assemble(arena, request, prepared);
    jb_strings names = {0}, texts = {0};
    JB_EACH (header, prepared->headers) {
        JB_PUSH(arena, names, header->name);
        JB_PUSH(arena, texts, header->text);
    }
    nvrtcProgram program;
    if (!check_arch(arena, &request->arch, error) ||
        !check(nvrtc.CreateProgram(&program, unit.text, request->source.path, (int)names.count,
                                   texts.items, names.items),
               "take the source", error))
        return false;
    bool ok = run(arena, program, request, &unit, binary, error);
    return check(nvrtc.DestroyProgram(&program), "free the program", error) && ok;
}

static jb_binary build(jb_arena *arena, const jb_compile_order *order,
                       const jb_device_code *prepared)
{
    const jb_request *request = &order->request;
    jb_error error;
    jb_binary binary = {.log = ""};
    binary.compiler = jb_string_printf(arena, "%d.%d", nvrtc.version / 100, nvrtc.version % 100);
    choose_options(arena, &order->toolkit, request, &binary);
    JB_EACH (option, prepared->options)
        jb_strings_add_once(arena, &binary.options, *option);
    // These change no code and differ from worker to worker, so they stay off the record.
    size_t recorded = binary.options.count;
    jb_strings faster =
        nvrtc.version >= FIRST_WITH_PRECOMPILED_HEADERS
            ? jb_precompiled_options(arena, order, prepared->libraries, binary.options)
            : (jb_strings){0};
    JB_EACH (option, faster)
        JB_PUSH(arena, binary.options, *option);
    if (!create_and_run(arena, request, prepared, &binary, &error)) {
        binary.outcome = JB_BUILD_REJECTED;
        binary.message = jb_string_copy(arena, error.message);
    }
    binary.options.count = recorded;
    // A full disk, say, is no fault of the code.
    if (faster.count > 0 && binary.outcome == JB_BUILD_REJECTED &&
        (strstr(binary.message, "catastrophic") || strstr(binary.message, "PCH")))
        return build(arena, &(jb_compile_order){order->toolkit, *request}, prepared);
    jb_prepare_note_missing(arena, binary.log, &binary.notes);
    if (binary.outcome == JB_BUILD_REJECTED && prepared->code)
        binary.message = jb_prepare_explain(prepared, binary.message);
    jb_unit_check_redefinitions(arena, request, &binary);
    return binary;
}

static void add_define(jb_text *lines, const char *name, size_t length, const char *value)
{
    jb_text_printf(lines, "#define %.*s ", (int)length, name);
    for (; *value; value++)
        jb_text_append(lines, *value == '\n' ? " " : value, 1);
    jb_text_add(lines, "\n");
}

static void read_flags(jb_arena *arena, jb_flags flags, jb_prepare_input *input)
{
    jb_text defines = {.arena = arena};
    JB_EACH (flag, flags) {
        const char *value = flag->value;
        size_t length = value ? strcspn(value, "=") : 0;
        if (value && jb_string_equal(flag->name, "-D"))
            add_define(&defines, value, length, value[length] ? value + length + 1 : "1");
        if (value && jb_string_equal(flag->name, "-include"))
            JB_PUSH(arena, input->included_first, value);
        input->default_device |= jb_string_equal(flag->name, JB_DEFAULT_DEVICE);
    }
    input->flag_defines = jb_text_string(&defines);
}

static jb_prepare_input input_of(jb_arena *arena, const jb_toolkit *toolkit,
                                 const jb_request *request)
{
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    jb_text defines = {.arena = arena}, wanted = {.arena = arena};
    JB_EACH (macro, request->defines)
        add_define(&defines, macro->name, strlen(macro->name), macro->value);
    JB_EACH (kernel, request->kernels)
        jb_text_printf(&wanted, "%s;\n", *kernel);
    JB_EACH (query, request->layouts)
        jb_text_printf(&wanted, "%s;\n", query->type);
    jb_text_add(&wanted, request->appendix ? request->appendix : "");
    jb_prepare_input input = {
        .text = request->source.text,
        .path = request->source.path,
        .lines_above = request->source.first_line - 1,
        .folder = request->source.folder,
        .folders = jb_request_header_folders(arena, request, flags),
        .toolkit_folders = toolkit->include,
        .defines = jb_text_string(&defines),
        .wanted = jb_text_string(&wanted),
        .only_wanted = request->appendix,
        .device_only = !request->source.folder,
    };
    read_flags(arena, flags, &input);
    return input;
}

static void compile(jb_arena *arena, const jb_compile_order *order, jb_binary *binary)
{
    jb_error error;
    if (!load(&order->toolkit, &error)) {
        *binary = (jb_binary){.outcome = JB_BUILD_UNAVAILABLE,
                              .message = jb_string_copy(arena, error.message),
                              .log = ""};
        return;
    }
    if (order->request.untouched) {
        *binary =
            build(arena, order,
                  &(jb_device_code){order->request.source.text, .libraries = "", .prelude = ""});
        return;
    }
    jb_prepare_input input = input_of(arena, &order->toolkit, &order->request);
    jb_device_code whole = jb_prepare(arena, &input);
    *binary = build(arena, order, &whole);
    // NVRTC takes the members of a class inside a device function for host code.
    if (binary->outcome == JB_BUILD_REJECTED &&
        strstr(binary->message, "host functions are not allowed") &&
        jb_strings_find(binary->options, JB_DEFAULT_DEVICE) < 0) {
        JB_PUSH(arena, whole.options, JB_DEFAULT_DEVICE);
        *binary = build(arena, order, &whole);
    }
    if (binary->outcome != JB_BUILD_REJECTED || input.only_wanted || input.device_only)
        return;
    // The fault may lie in device code that these kernels never reach.
    jb_prepare_input narrowed = input;
    narrowed.only_wanted = true;
    jb_device_code part = jb_prepare(arena, &narrowed);
    part.options = whole.options;
    if (jb_device_code_equal(&whole, &part))
        return;
    const char *first_error = binary->message;
    *binary = build(arena, order, &part);
    if (binary->outcome == JB_BUILD_OK)
        JB_PUSH(arena, binary->notes,
                jb_string_printf(arena,
                                 "left out the device code that this kernel does not use, since "
                                 "NVRTC refuses some of it: %.*s",
                                 (int)strcspn(first_error, "\n"), first_error));
}

static bool identify(const jb_toolkit *toolkit, jb_hash *hash)
{
    jb_file_add_release(hash, toolkit->nvrtc);
    jb_file_add_release(hash, toolkit->nvrtc_builtins);
    return true;
}

const jb_toolchain jb_toolchain_nvrtc = {identify, compile};
