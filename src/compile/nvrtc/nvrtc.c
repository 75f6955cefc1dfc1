// NVRTC, which gets a plain source as it is, and any other expanded and without its host code.
#include <string.h>

#include "base/code.h"
#include "base/file.h"
#include "binary/ptx.h"
#include "compile/flags.h"
#include "compile/link.h"
#include "compile/nvrtc/expand.h"
#include "compile/nvrtc/library.h"
#include "compile/nvrtc/precompiled.h"
#include "compile/signature.h"
#include "compile/unit.h"
#include "source/prepare.h"
#include "source/standard.h"

enum { FIRST_WITH_PRECOMPILED_HEADERS = 1208, FIRST_WITH_OWN_CACHE = 1209 };

// One request on its way.
typedef struct session {
    jb_arena *arena;
    jb_compile_order order;
    jb_strings options, notes;
    jb_prepare_input input; // without its text
} session;

static void choose_options(session *s)
{
    jb_arena *arena = s->arena;
    const jb_request *request = &s->order.request;
    jb_flags flags = jb_request_flags(arena, request), host_only = {0};
    JB_PUSH(arena, s->options, jb_string_printf(arena, "-arch=%s", request->arch.name));
    if (request->source.folder)
        JB_PUSH(arena, s->options, jb_string_printf(arena, "-I%s", request->source.folder));
    JB_EACH (flag, flags) {
        // A later NVRTC may have gained it.
        if (jb_flag_lacks_equivalent(flag) && jb_nvrtc_takes(jb_flag_text(arena, flag)))
            JB_PUSH(arena, s->options, jb_flag_text(arena, flag));
        else if (jb_flag_is_host_only(flag))
            JB_PUSH(arena, host_only, *flag);
        else
            jb_flags_for_nvrtc(arena, (jb_flags){flag, 1, 0}, &s->options, &s->notes);
        s->input.default_device |= jb_string_equal(flag->name, JB_DEFAULT_DEVICE);
    }
    jb_flags_for_nvrtc(arena, host_only, &s->options, &s->notes); // together, for one note
    JB_EACH (folder, request->include)
        JB_PUSH(arena, s->options, jb_string_printf(arena, "-I%s", *folder));
    JB_EACH (folder, s->order.toolkit.include)
        JB_PUSH(arena, s->options, jb_string_printf(arena, "-I%s", *folder));
    // Neither of these changes the code. The log is the only record of spills, and a hit in
    // NVRTC's own cache would drop that log and falsify the compile time.
    if (!request->arch.ptx)
        jb_strings_add_once(arena, &s->options, "-Xptxas=-v");
    if (jb_nvrtc_version() >= FIRST_WITH_OWN_CACHE)
        jb_strings_add_once(arena, &s->options, "--no-cache");
}

// The unit has the files that -include names in it already.
static jb_strings without_first_files(jb_arena *arena, jb_strings options)
{
    jb_strings kept = {0};
    JB_EACH (option, options)
        if (!jb_string_starts(*option, "-include="))
            JB_PUSH(arena, kept, *option);
    return kept;
}

static bool collect(jb_arena *arena, const jb_request *request, const jb_nvrtc_output *output,
                    jb_binary *binary, jb_error *error)
{
    const char *version = jb_ptx_compiler_version(arena, output->ptx.data);
    binary->compiler = version ? version : binary->compiler;
    binary->image = request->arch.ptx ? output->ptx : output->cubin;
    binary->ptx = request->keep_ptx ? output->ptx.data : NULL;
    if (binary->image.size == 0)
        return JB_FAIL(error, JB_EXIT_FINDING, "NVRTC produced no machine code with these flags");
    const char **symbol = output->symbols.items;
    JB_EACH (name, request->kernels)
        JB_PUSH(arena, binary->kernels, (jb_kernel){.name = *name, .symbol = *symbol++});
    bool has_signature = output->symbols.count > request->kernels.count;
    return (!has_signature || jb_signature_read(arena, *symbol, request, binary, error)) &&
           jb_binary_inspect(arena, binary, request->arch.ptx, error);
}

// NVRTC only warns of these, and then gives a type another size than nvcc does.
static bool check_attributes(const jb_request *request, const char *log, jb_error *error)
{
    const char *found = strstr(log, "unknown attribute \"vector_size\"");
    found = found ? found : strstr(log, "unknown attribute \"__vector_size__\"");
    if (!found || request->untouched)
        return true;
    while (found > log && found[-1] != '\n')
        found--;
    return JB_FAIL(error, JB_EXIT_FINDING, "%.*s\nNVRTC would ignore it" JB_TRY_NVCC,
                   (int)strcspn(found, "\n"), found);
}

static bool run(session *s, const jb_nvrtc_program *program, jb_binary *binary, jb_error *error)
{
    jb_arena *arena = s->arena;
    const jb_request *request = &s->order.request;
    jb_nvrtc_output output;
    if (!jb_nvrtc_run(arena, program, &output, error))
        return false;
    binary->compile_ms = output.milliseconds;
    binary->log = jb_string_printable(arena, output.log);
    if (output.compiled)
        return check_attributes(request, binary->log, error) &&
               collect(arena, request, &output, binary, error);
    jb_binary_reject(arena, binary);
    jb_unit_explain(arena, request, binary);
    return true;
}

// The libraries and the stand-ins go first, where the spec's macros cannot reach them.
static jb_nvrtc_program assemble(session *s, jb_mirror source, const jb_device_code *prepared)
{
    jb_arena *arena = s->arena;
    const jb_request *request = &s->order.request;
    jb_unit unit = jb_unit_assemble(arena, request, source.source);
    jb_text text = {.arena = arena};
    jb_text_add(&text, prepared->libraries);
    if (*prepared->libraries && jb_nvrtc_version() >= FIRST_WITH_PRECOMPILED_HEADERS)
        jb_text_add(&text, "#pragma nv_hdrstop\n");
    jb_code_add_line_mark(&text, "jitbench's standard library", 1);
    jb_text_printf(&text, "%s%s", prepared->prelude, unit.text);
    jb_nvrtc_program program = {request->source.path, {text.data, source.headers}};
    JB_EACH (name, request->kernels)
        JB_PUSH(arena, program.names, jb_kernel_name_read(arena, *name).address);
    if (unit.signature)
        JB_PUSH(arena, program.names, unit.signature);
    if (request->untouched)
        return program;
    JB_PUSH(arena, program.unit.headers, (jb_named_text){"assert.h", jb_standard_assert});
    JB_PUSH(arena, program.unit.headers, (jb_named_text){"cassert", jb_standard_assert});
    JB_EACH (header, s->order.headers.integer_headers)
        if (!s->input.nvrtc_integers)
            JB_PUSH(arena, program.unit.headers, *header);
    return program;
}

static jb_binary build(session *s, jb_mirror source, const jb_device_code *prepared)
{
    jb_arena *arena = s->arena;
    jb_binary binary = {.log = ""};
    JB_EACH (option, s->options)
        JB_PUSH(arena, binary.options, *option);
    JB_EACH (option, prepared->options)
        jb_strings_add_once(arena, &binary.options, *option);
    jb_nvrtc_program program = assemble(s, source, prepared);
    program.options = without_first_files(arena, binary.options);
    // These change no code and differ from worker to worker, so they stay off the record.
    jb_strings faster = {0};
    if (jb_nvrtc_version() >= FIRST_WITH_PRECOMPILED_HEADERS && !s->input.nvrtc_integers)
        faster = jb_precompiled_options(arena, &s->order, prepared->libraries, program.options);
    if (faster.count > 0)
        jb_nvrtc_make_room_to_precompile();
    JB_EACH (option, faster)
        JB_PUSH(arena, program.options, *option);
    jb_error error;
    if (!run(s, &program, &binary, &error)) {
        binary.outcome = JB_BUILD_REJECTED;
        binary.message = jb_string_copy(arena, error.message);
    }
    // A full disk, say, is no fault of the code.
    if (faster.count > 0 && binary.outcome == JB_BUILD_REJECTED &&
        (strstr(binary.message, "catastrophic") || strstr(binary.message, "PCH"))) {
        s->order.scratch = NULL;
        return build(s, source, prepared);
    }
    jb_unit_check_redefinitions(arena, &s->order.request, &binary);
    return binary;
}

static bool is_refused_for(const jb_binary *binary, const char *words)
{
    return binary->outcome == JB_BUILD_REJECTED && strstr(binary->message, words);
}

static void explain(jb_arena *arena, const jb_device_code *prepared, jb_binary *binary)
{
    const char *reason =
        binary->outcome == JB_BUILD_REJECTED ? jb_prepare_explain(prepared, binary->message) : NULL;
    if (reason)
        binary->message = jb_string_printf(arena, "%s\n%s" JB_TRY_NVCC, binary->message, reason);
}

// NVRTC takes the members of a class inside a device function for host code.
static jb_binary build_prepared(session *s, jb_device_code *prepared)
{
    jb_mirror source = {prepared->text};
    jb_binary binary = build(s, source, prepared);
    if (is_refused_for(&binary, "host functions are not allowed") &&
        jb_strings_find(binary.options, JB_DEFAULT_DEVICE) < 0) {
        JB_PUSH(s->arena, prepared->options, JB_DEFAULT_DEVICE);
        binary = build(s, source, prepared);
    }
    explain(s->arena, prepared, &binary);
    return binary;
}

// The fault may lie in device code that these kernels never reach.
static jb_binary build_narrowed(session *s, jb_prepare_input input, const jb_device_code *whole,
                                jb_binary refused)
{
    input.only_wanted = true;
    jb_device_code part = jb_prepare(s->arena, &input);
    if (jb_string_equal(whole->text, part.text))
        return refused;
    part.options = whole->options;
    jb_binary binary = build_prepared(s, &part);
    if (binary.outcome == JB_BUILD_OK)
        JB_PUSH(s->arena, binary.notes,
                jb_string_printf(s->arena,
                                 "left out the device code that the measured kernel does not use, "
                                 "since NVRTC refuses some of it: %.*s",
                                 (int)strcspn(refused.message, "\n"), refused.message));
    return binary;
}

static jb_binary build_expanded(session *s, jb_dialect dialect)
{
    jb_arena *arena = s->arena;
    jb_binary expanded = {.log = ""};
    jb_nvrtc_expand(arena, &s->order, without_first_files(arena, s->options), dialect, &expanded);
    expanded.options = s->options;
    explain(arena, &(jb_device_code){0}, &expanded);
    if (expanded.outcome != JB_BUILD_OK || s->order.request.expand_only)
        return expanded;
    jb_prepare_input input = s->input;
    input.text = expanded.expansion;
    input.library_options = s->order.headers.library_options;
    jb_device_code whole = jb_prepare(arena, &input);
    if (whole.refusal)
        return (jb_binary){JB_BUILD_REJECTED, whole.refusal, ""};
    jb_binary binary = build_prepared(s, &whole);
    if (binary.outcome == JB_BUILD_REJECTED && !input.only_wanted)
        binary = build_narrowed(s, input, &whole, binary);
    if (whole.missing.count > 0)
        JB_PUSH(arena, binary.notes,
                jb_string_printf(arena,
                                 "left out %s: not found. If device code needs a header, add its "
                                 "folder to 'include'",
                                 jb_strings_join(arena, whole.missing, ", ")));
    binary.log = jb_string_printf(arena, "%s%s", expanded.log, binary.log);
    binary.compile_ms += expanded.compile_ms;
    binary.dependencies = expanded.dependencies;
    return binary;
}

// Only the standard headers give way, to the stand-ins for what the text names.
static jb_binary build_as_written(session *s)
{
    const jb_headers *headers = &s->order.headers;
    jb_mirror_options how = jb_unit_mirror_options(s->arena, &s->order.request);
    how.without_standard = how.shield_libraries = true;
    jb_mirror source = jb_mirror_make(s->arena, headers, &how);
    jb_text all = {.arena = s->arena};
    JB_EACH (header, source.headers)
        jb_text_add(&all, header->text);
    jb_text_add(&all, source.source);
    jb_prepare_input input = s->input;
    input.text = all.data;
    input.as_written = true;
    jb_device_code prepared = jb_prepare(s->arena, &input);
    if (prepared.refusal)
        return (jb_binary){JB_BUILD_REJECTED, prepared.refusal, ""};
    jb_binary binary = build(s, source, &prepared);
    binary.as_written = !jb_headers_have(headers, JB_HEADER_STANDARD);
    return binary;
}

static jb_binary build_untouched(session *s)
{
    jb_mirror_options how = jb_unit_mirror_options(s->arena, &s->order.request);
    how.from_disk = s->order.headers.incomplete;
    jb_binary binary = build(s, jb_mirror_make(s->arena, &s->order.headers, &how),
                             &(jb_device_code){.libraries = "", .prelude = ""});
    if (how.from_disk)
        binary.dependencies = jb_headers_paths(s->arena, &s->order.headers);
    binary.as_written = true;
    return binary;
}

// Whether NVRTC is likely to take it as it is, and then reads it as nvcc does.
static bool looks_plain(const session *s, const jb_macros *macros)
{
    const jb_headers *headers = &s->order.headers;
    if (headers->incomplete || s->order.request.appendix || jb_macros_need_host(macros) ||
        jb_macros_find(macros, "main", strlen("main")))
        return false;
    JB_EACH (file, headers->files) {
        if (strstr(file->text, "<<<"))
            return false;
        JB_EACH (link, file->links) {
            bool is_light = link->kind == JB_HEADER_LIBRARY && !jb_library_is_heavy(link->operand);
            if (link->kind != JB_HEADER_OWN && link->kind != JB_HEADER_STANDARD && !is_light)
                return false;
        }
    }
    JB_EACH (each, macros->names)
        if (((*each)->is_tested || (*each)->bodies.count > 0) &&
            jb_standard_macro((*each)->name, NULL))
            return false;
    return true;
}

// As with a macro of a header that NVRTC does not read.
static bool lacks_host_macro(jb_arena *arena, const jb_macros *macros, const jb_binary *binary)
{
    static const char before[] = "identifier \"";
    const char *at =
        is_refused_for(binary, "is undefined") ? strstr(binary->message, before) : NULL;
    if (!at)
        return false;
    at += strlen(before);
    const char *name = jb_string_slice(arena, at, jb_name_length(at));
    return !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") && jb_macros_host_may_define(macros, name);
}

// A source that was written for NVRTC alone may rely on its macros, or on its int64_t.
static bool may_need_nvrtcs_dialect(const session *s, const jb_macros *macros,
                                    const jb_binary *binary)
{
    if (binary->outcome != JB_BUILD_REJECTED || is_refused_for(binary, "static assertion"))
        return false;
    bool names_integers = jb_macros_find(macros, "int64_t", strlen("int64_t")) ||
                          jb_macros_find(macros, "uint64_t", strlen("uint64_t"));
    bool blames_integers = strstr(binary->message, "int64_t") || strstr(binary->message, "long");
    return (names_integers && blames_integers) ||
           (!s->order.toolkit.nvcc && jb_macros_need_host(macros));
}

static bool starts_alike(const jb_binary *a, const jb_binary *b)
{
    return a->message && b->message &&
           strncmp(a->message, b->message, strcspn(a->message, "\n") + 1) == 0;
}

static jb_binary build_source(session *s)
{
    jb_macros macros = jb_order_macros(s->arena, &s->order);
    jb_binary plain = {.outcome = JB_BUILD_REJECTED};
    if (looks_plain(s, &macros))
        plain = build_as_written(s);
    if (plain.outcome != JB_BUILD_REJECTED)
        return plain;
    jb_binary binary = build_expanded(s, JB_DIALECT_AUTO);
    if (s->order.toolkit.nvcc && !jb_macros_need_host(&macros) &&
        lacks_host_macro(s->arena, &macros, &binary))
        binary = build_expanded(s, JB_DIALECT_ASKED);
    if (may_need_nvrtcs_dialect(s, &macros, &binary)) {
        s->input.nvrtc_integers = true;
        jb_binary native =
            build_expanded(s, s->order.toolkit.nvcc ? JB_DIALECT_AUTO : JB_DIALECT_NVRTC);
        native.unlike_nvcc = binary.message;
        if (native.outcome != JB_BUILD_REJECTED)
            return native;
    }
    // That one quotes the lines as they were written.
    return starts_alike(&plain, &binary) && !is_refused_for(&binary, JB_TRY_NVCC) ? plain : binary;
}

static const char *list_wanted(jb_arena *arena, const jb_request *request)
{
    jb_text wanted = {.arena = arena};
    JB_EACH (kernel, request->kernels)
        jb_text_printf(&wanted, "%s;\n", *kernel);
    JB_EACH (query, request->layouts)
        jb_text_printf(&wanted, "%s;\n", query->type);
    jb_text_add(&wanted, request->appendix ? request->appendix : "");
    return jb_text_string(&wanted);
}

static jb_binary build_request(session *s)
{
    const jb_request *request = &s->order.request;
    jb_error error;
    if (!jb_nvrtc_check_arch(s->arena, &request->arch, &error))
        return (jb_binary){JB_BUILD_REJECTED, jb_string_copy(s->arena, error.message), ""};
    if (request->expand_only) {
        jb_binary binary = build_expanded(s, JB_DIALECT_AUTO);
        return binary.outcome == JB_BUILD_OK ? binary : build_expanded(s, JB_DIALECT_ASKED);
    }
    if (request->untouched)
        return build_untouched(s);
    return request->source.folder ? build_source(s) : build_as_written(s);
}

static void compile(jb_arena *arena, const jb_compile_order *order, jb_binary *binary)
{
    const jb_request *request = &order->request;
    jb_error error;
    if (!jb_nvrtc_load(&order->toolkit, &error)) {
        *binary = (jb_binary){JB_BUILD_UNAVAILABLE, jb_string_copy(arena, error.message), ""};
        return;
    }
    session s = {
        arena, *order,
        .input = {.wanted = list_wanted(arena, request), .only_wanted = request->appendix}};
    choose_options(&s);
    *binary = build_request(&s);
    JB_EACH (note, s.notes)
        JB_PUSH(arena, binary->notes, *note);
    int version = jb_nvrtc_version();
    if (!binary->compiler)
        binary->compiler = jb_string_printf(arena, "%d.%d", version / 100, version % 100);
}

// nvcc may be asked to preprocess.
static void identify(const jb_toolkit *toolkit, jb_hash *hash)
{
    jb_file_add_release(hash, toolkit->nvrtc);
    jb_file_add_release(hash, toolkit->nvrtc_builtins);
    jb_link_identify(toolkit, hash);
    jb_toolchain_nvcc.identify(toolkit, hash);
}

const jb_toolchain jb_toolchain_nvrtc = {identify, compile};
