#include "compile/nvrtc/expand.h"

#include <string.h>

#include "base/code.h"
#include "compile/flags.h"
#include "compile/nvcc/nvcc.h"
#include "compile/nvrtc/library.h"
#include "compile/unit.h"
#include "source/echo.h"

jb_macros jb_order_macros(jb_arena *arena, const jb_compile_order *order)
{
    const jb_request *request = &order->request;
    jb_defines all = jb_flags_defines(arena, jb_request_flags(arena, request));
    JB_EACH (macro, request->defines)
        JB_PUSH(arena, all, *macro);
    return jb_macros_survey(arena, &order->headers, all);
}

#define TEXT(value) #value
#define AS_HERE(name)                                                                              \
    {                                                                                              \
#name, TEXT(name)                                                                          \
    }

// For a machine whose nvcc cannot be asked: what any of them defines.
static jb_defines list_host_macros(jb_arena *arena, const jb_request *request,
                                   const jb_macros *macros)
{
    static const jb_macro always[] = {
        {"__NVCC__", "1"},
        AS_HERE(__GNUC__),
        AS_HERE(__GNUC_MINOR__),
        AS_HERE(__linux__),
        AS_HERE(__unix__),
        AS_HERE(__BYTE_ORDER__),
        AS_HERE(__ORDER_LITTLE_ENDIAN__),
        AS_HERE(__ORDER_BIG_ENDIAN__),
        AS_HERE(__SIZEOF_POINTER__),
        AS_HERE(__SIZEOF_LONG__),
        AS_HERE(__SIZEOF_INT128__),
#ifdef __x86_64__
        AS_HERE(__x86_64__),
#else
        AS_HERE(__aarch64__),
#endif
    };
    jb_defines host = {0};
    for (size_t i = 0; i < JB_COUNT(always); i++)
        if (i == 0 || jb_macros_find(macros, always[i].name, strlen(always[i].name)))
            JB_PUSH(arena, host, always[i]);
    jb_flags flags = jb_request_flags(arena, request);
    JB_EACH (flag, flags)
        if (jb_string_ends(flag->name, "-relaxed-constexpr"))
            JB_PUSH(arena, host, (jb_macro){"__CUDACC_RELAXED_CONSTEXPR__", "1"});
        else if (jb_string_ends(flag->name, "-extended-lambda"))
            JB_PUSH(arena, host, (jb_macro){"__CUDACC_EXTENDED_LAMBDA__", "1"});
    return host;
}

// Those that choose among messages would hide the echo.
static jb_strings for_preprocessing(jb_arena *arena, jb_strings options)
{
    jb_strings kept = {0};
    JB_EACH (option, options)
        if (!jb_patterns_match("-w --disable-warnings *-diag-* -Werror*", *option))
            JB_PUSH(arena, kept, *option);
    return kept;
}

// `literal` is a path as #line has it.
static int find_file(jb_arena *arena, const jb_headers *headers, const char *literal)
{
    for (size_t i = JB_FILE_SOURCE; i < headers->files.count; i++) {
        jb_text mark = {.arena = arena};
        jb_code_add_line_mark(&mark, headers->files.items[i].path, 1);
        if (strstr(mark.data, literal))
            return (int)i;
    }
    return JB_FILE_SOURCE;
}

static void add_computed(jb_arena *arena, jb_headers *headers, const jb_echo_answer *answer,
                         jb_source_file *computed, jb_binary *binary)
{
    size_t known = headers->files.count;
    jb_link link = jb_headers_add(headers, &(jb_snapshot){arena},
                                  find_file(arena, headers, answer->includer), answer->operand);
    JB_PUSH(arena, computed->links, link);
    while (known < headers->files.count)
        JB_PUSH(arena, binary->dependencies, headers->files.items[known++].path);
}

static bool echo(jb_arena *arena, jb_compile_order *order, jb_strings options, jb_dialect dialect,
                 jb_binary *binary, jb_error *error)
{
    enum { MOST_COMPUTED = 64 };
    const jb_request *request = &order->request;
    jb_mirror_options how = jb_unit_mirror_options(arena, request);
    how.with_host_types = true;
    jb_source_file computed = {0};
    for (;;) {
        jb_macros macros = jb_order_macros(arena, order);
        jb_defines host = dialect == JB_DIALECT_NVRTC ? (jb_defines){0}
                                                      : list_host_macros(arena, request, &macros);
        jb_echo unit =
            jb_echo_write(&macros, jb_mirror_make(arena, &order->headers, &how), host, &computed);
        jb_nvrtc_output output;
        if (!jb_nvrtc_run(arena,
                          &(jb_nvrtc_program){request->source.path, unit.unit,
                                              for_preprocessing(arena, options)},
                          &output, error))
            return false;
        jb_echo_answer answer = jb_echo_read(arena, &unit, output.log, &computed);
        binary->compile_ms += output.milliseconds;
        binary->log = answer.log;
        binary->expansion = answer.expansion;
        if (!answer.operand)
            return true;
        if (computed.links.count == MOST_COMPUTED)
            return JB_FAIL(error, JB_EXIT_FINDING,
                           "macros name more than %d headers, which is jitbench's limit for NVRTC",
                           MOST_COMPUTED);
        add_computed(arena, &order->headers, &answer, &computed, binary);
    }
}

void jb_nvrtc_expand(jb_arena *arena, jb_compile_order *order, jb_strings options,
                     jb_dialect dialect, jb_binary *binary)
{
    jb_macros macros = jb_order_macros(arena, order);
    bool asks =
        dialect == JB_DIALECT_ASKED || (dialect == JB_DIALECT_AUTO && jb_macros_need_host(&macros));
    if (asks && order->toolkit.nvcc) {
        jb_binary answer = {0};
        jb_nvcc_expand(arena, order, &answer);
        // Where nvcc cannot read the source, there is no meaning to keep, but for its own #error.
        if (answer.expansion || (answer.message && strstr(answer.message, "#error"))) {
            *binary = answer;
            return;
        }
    }
    jb_error error;
    if (!echo(arena, order, options, dialect, binary, &error)) {
        binary->outcome = JB_BUILD_REJECTED;
        binary->message = jb_string_copy(arena, error.message);
    } else if (!binary->expansion || strstr(binary->log, "): error")) {
        jb_binary_reject(arena, binary);
    }
    jb_unit_check_redefinitions(arena, &order->request, binary);
}
