// nvcc, run as a child process. It leaves no files behind.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "binary/ptx.h"
#include "compile/link.h"
#include "compile/nvcc/command.h"
#include "compile/nvcc/glue.h"
#include "compile/nvcc/nvcc.h"
#include "source/expansion.h"
#include "source/words.h"

enum { LARGEST_OUTPUT = 1 << 30 };

static bool require_nvcc(jb_arena *arena, const jb_toolkit *toolkit, const jb_request *request,
                         jb_error *error)
{
    if (toolkit->nvcc)
        return true;
    jb_error_set(error, JB_EXIT_MACHINE, "%s needs nvcc, which was not found %s",
                 request->host ? "a host function" : "this build",
                 jb_string_printf(arena, "under %s%s", toolkit->root ? toolkit->root : "a toolkit",
                                  jb_environment_get("JITBENCH_TOOLKIT") ? "" : " or on PATH"));
    return JB_HINT(error, "set CUDA_HOME to a whole CUDA toolkit or, with CUDA 13, 'pip install "
                          "nvidia-cuda-nvcc' beside NVRTC");
}

static bool is_plain(const char *path)
{
    for (; *path; path++)
        if (!jb_is_name_part(*path) && !strchr("/.-+", *path))
            return false;
    return true;
}

// Under the scratch folder, which outlasts a killed worker only until the pool ends. nvcc puts the
// folder's real path in shell commands, so one with an unusual name cannot serve.
static bool create_work_folder(jb_arena *arena, const char *scratch, const char **folder,
                               jb_error *error)
{
    const char *parent =
        scratch && jb_folder_create(scratch, error) ? jb_path_real(arena, scratch) : NULL;
    parent = parent && is_plain(parent) ? parent : "/tmp";
    *folder = mkdtemp(jb_string_printf(arena, "%s/jitbench-nvcc-XXXXXX", parent));
    return *folder || JB_FAIL(error, JB_EXIT_MACHINE,
                              "cannot create a folder for nvcc in %s: %s; set TMPDIR to a path "
                              "without spaces or punctuation",
                              parent, strerror(errno));
}

// The linker has a line for each use of each.
static void name_undefined(jb_arena *arena, jb_binary *binary)
{
    enum { MOST_NAMED = 8 };
    static const char before[] = "undefined reference to `";
    jb_strings names = {0};
    const char *at = binary->log;
    while ((at = strstr(at, before)) && names.count < MOST_NAMED) {
        at += strlen(before);
        jb_strings_add_once(arena, &names, jb_string_slice(arena, at, strcspn(at, "'\n")));
    }
    if (names.count == 0)
        return;
    const char *list = jb_string_printable(arena, jb_strings_join(arena, names, ", "));
    binary->message = jb_string_printf(
        arena, "the host code uses what is defined elsewhere: %s%s; name each library under 'link'",
        list, at ? " and perhaps more" : "");
}

static bool explain_failure(jb_arena *arena, const jb_request *request,
                            const jb_program_result *result, jb_binary *binary, jb_error *error)
{
    const char *log = jb_string_trim(arena, binary->log);
    if (strstr(log, "host compiler properties") || strstr(log, "unsupported GNU version")) {
        jb_error_set(error, JB_EXIT_MACHINE, "nvcc cannot use the host compiler: %s", log);
        return JB_HINT(error, "install a g++ that this nvcc supports, or name one in NVCC_CCBIN");
    }
    if (strstr(log, "No space left on device"))
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "nvcc has no room for its temporary files; set TMPDIR\n%s", log);
    if (!*log)
        return JB_FAIL(error, JB_EXIT_FINDING, "nvcc %s", result->ending);
    jb_binary_reject(arena, binary);
    name_undefined(arena, binary);
    jb_unit_explain(arena, request, binary);
    return true;
}

// A host function's machine code is not read, so all of its library stands for it.
static bool hash_library(jb_binary *binary)
{
    jb_hash whole = jb_hash_of(binary->image.data, binary->image.size);
    JB_EACH (function, binary->kernels) {
        function->code_hash = whole;
        jb_hash_add_string(&function->code_hash, function->symbol);
    }
    return true;
}

static bool collect(jb_arena *arena, const char *folder, const char *image,
                    const jb_request *request, const jb_unit *unit, jb_binary *binary,
                    jb_error *error)
{
    jb_bytes ptx;
    if (!jb_file_read(arena, jb_path_join(arena, folder, JB_NVCC_STEM ".ptx"), LARGEST_OUTPUT, &ptx,
                      error) ||
        !jb_file_read(arena, image, LARGEST_OUTPUT, &binary->image, error))
        return JB_FAIL(error, JB_EXIT_FINDING, "nvcc produced no machine code with these flags");
    binary->compiler = jb_ptx_compiler_version(arena, ptx.data);
    binary->ptx = request->keep_ptx ? ptx.data : NULL;
    bool is_ptx = request->arch.ptx && !request->host;
    binary->image.size += is_ptx; // the driver reads up to the terminator
    return jb_glue_read(arena, request, unit, jb_ptx_kernels(arena, ptx.data), binary, error) &&
           (request->host ? hash_library(binary) : jb_binary_inspect(arena, binary, is_ptx, error));
}

// From the host compiler's own record of the files that it entered.
static bool list_dependencies(jb_arena *arena, const char *folder, jb_strings *paths,
                              jb_error *error)
{
    jb_strings listings = jb_folder_match(arena, folder, "*.ii");
    JB_EACH (listing, listings) {
        jb_bytes text;
        if (!jb_file_read(arena, *listing, LARGEST_OUTPUT, &text, error))
            return false;
        jb_strings entered = jb_listing_files(arena, text.data);
        JB_EACH (path, entered)
            if (!jb_string_starts(*path, folder))
                jb_strings_add_once(arena, paths, *path);
    }
    return true;
}

static bool run(jb_arena *arena, const jb_compile_order *order, const char *folder,
                jb_nvcc_goal goal, jb_mirror source, jb_nvcc_command *command, jb_binary *binary,
                jb_error *error)
{
    jb_program_result result;
    if (!jb_nvcc_command_make(arena, order, folder, goal, source, binary, command, error))
        return false;
    // The pool stops a worker that takes too long, and says so.
    command->program.seconds = 2 * jb_worker_patience();
    double start = jb_clock_seconds();
    if (!jb_program_run(arena, &command->program, &result, error))
        return false;
    binary->compile_ms = 1e3 * (jb_clock_seconds() - start);
    binary->log = jb_string_printable(arena, result.output);
    return result.succeeded ? list_dependencies(arena, folder, &binary->dependencies, error)
                            : explain_failure(arena, &order->request, &result, binary, error);
}

static bool build(jb_arena *arena, const jb_compile_order *order, const char *folder,
                  jb_binary *binary, jb_error *error)
{
    const jb_request *request = &order->request;
    jb_mirror_options how = jb_unit_mirror_options(arena, request);
    how.from_disk = order->headers.incomplete;
    how.shield_libraries = true;
    jb_mirror source = jb_mirror_make(arena, &order->headers, &how);
    jb_unit unit = jb_unit_assemble(arena, request, source.source);
    source.source = jb_glue_write(arena, request, &unit);
    jb_nvcc_command command;
    return run(arena, order, folder, request->host ? JB_NVCC_LIBRARY : JB_NVCC_KERNELS, source,
               &command, binary, error) &&
           (binary->outcome != JB_BUILD_OK ||
            collect(arena, folder, command.output, request, &unit, binary, error));
}

static bool expand(jb_arena *arena, const jb_compile_order *order, const char *folder,
                   jb_binary *binary, jb_error *error)
{
    jb_mirror_options how = jb_unit_mirror_options(arena, &order->request);
    how.from_disk = order->headers.incomplete;
    how.may_lack_headers = how.as_nvrtc = true;
    jb_mirror source = jb_mirror_make(arena, &order->headers, &how);
    jb_text text = {.arena = arena};
    jb_qualifiers_keep(&text);
    jb_text_add(&text, source.source);
    source.source = text.data;
    jb_nvcc_command command;
    jb_bytes listing;
    if (!run(arena, order, folder, JB_NVCC_LISTING, source, &command, binary, error))
        return false;
    if (binary->outcome != JB_BUILD_OK)
        return true;
    if (!jb_file_read(arena, command.output, LARGEST_OUTPUT, &listing, error))
        return false;
    binary->expansion = jb_expansion_of_listing(arena, listing.data, order->toolkit.include);
    return true;
}

typedef bool work_fn(jb_arena *arena, const jb_compile_order *order, const char *folder,
                     jb_binary *binary, jb_error *error);

static void work_in_folder(jb_arena *arena, const jb_compile_order *order, work_fn *work,
                           jb_binary *binary)
{
    jb_error error;
    const char *folder = NULL;
    binary->log = "";
    if (!require_nvcc(arena, &order->toolkit, &order->request, &error) ||
        !create_work_folder(arena, order->scratch, &folder, &error) ||
        !work(arena, order, folder, binary, &error)) {
        binary->outcome = error.code == JB_EXIT_MACHINE ? JB_BUILD_UNAVAILABLE : JB_BUILD_REJECTED;
        binary->message = jb_string_copy(arena, error.message);
    }
    if (folder && !jb_folder_remove(folder))
        jb_warn("cannot remove %s: %s", folder, strerror(errno));
    jb_unit_check_redefinitions(arena, &order->request, binary);
}

static void compile(jb_arena *arena, const jb_compile_order *order, jb_binary *binary)
{
    work_in_folder(arena, order, build, binary);
}

void jb_nvcc_expand(jb_arena *arena, const jb_compile_order *order, jb_binary *binary)
{
    work_in_folder(arena, order, expand, binary);
    binary->notes.count = 0; // they are of flags that NVRTC gets after all
}

// nvcc only drives other programs, which can be replaced apart from it.
static void identify(const jb_toolkit *toolkit, jb_hash *hash)
{
    static const char *const parts[] = {"nvcc", "nvcc.profile", "ptxas", "../nvvm/bin/cicc",
                                        "../nvvm/libdevice/libdevice.10.bc"};
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};
    if (!toolkit->nvcc)
        return;
    jb_arena arena = {0};
    const char *folder = jb_path_folder(&arena, jb_path_real(&arena, toolkit->nvcc));
    for (size_t i = 0; i < JB_COUNT(parts); i++)
        jb_file_add_release(hash, jb_path_join(&arena, folder, parts[i]));
    for (size_t i = 0; i < JB_COUNT(variables); i++) {
        // They count only for the host compiler that they name.
        const char *flags = jb_environment_get(variables[i]);
        if (flags && (strstr(flags, "-ccbin") || strstr(flags, "--compiler-bindir")))
            jb_hash_add_string(hash, flags);
    }
    jb_hash_add_string(hash, jb_environment_get("NVCC_CCBIN"));
    jb_link_identify(toolkit, hash);
    jb_file_add_release(hash, jb_path_find_program(&arena, "gcc"));
    jb_arena_free(&arena);
    // The host compiler also takes headers from the folders that these name.
    jb_hash_add_string(hash, jb_environment_get("CPATH"));
    jb_hash_add_string(hash, jb_environment_get("CPLUS_INCLUDE_PATH"));
}

const jb_toolchain jb_toolchain_nvcc = {identify, compile};
