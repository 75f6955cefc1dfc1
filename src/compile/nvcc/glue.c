#include "compile/nvcc/glue.h"

#include <string.h>

#include "base/code.h"
#include "base/embedded.h"
#include "binary/symbols.h"
#include "compile/signature.h"

static bool is_host_function(const jb_request *request, size_t index)
{
    return jb_strings_find(request->functions, request->kernels.items[index]) >= 0;
}

// The call is by name, so that nvcc refuses a kernel.
static void write_host_entry(jb_text *text, const jb_request *request, size_t index)
{
    jb_kernel_name function = jb_kernel_name_read(text->arena, request->kernels.items[index]);
    jb_code_add_line_mark(text, request->calls_gpu ? "the spec's 'call'" : "the spec's 'host'", 1);
    jb_text_printf(
        text,
        "template <class JB_R, class... JB_P, int... JB_I> void jitbench_invoke%zu(JB_R "
        "(*)(JB_P...), "
        "void **jb_bytes, jitbench_indices<JB_I...>) {\n"
        "(void)%s(jitbench_parameter<JB_P>::jb_at(jb_bytes[JB_I])...);\n}\n"
        "JITBENCH_EXPORT void " JB_HOST_ENTRY "%zu(void **jb_bytes) {\n"
        "%s jb_function = 0;\n"
        "jitbench_invoke%zu(jb_function, jb_bytes, jitbench_indices_of(jb_function));\n}\n",
        index, function.name, index, function.type, index);
}

const char *jb_glue_write(jb_arena *arena, const jb_request *request, const jb_unit *unit)
{
    jb_text text = {.arena = arena};
    jb_text_add(&text, unit->text);
    jb_code_add_line_mark(&text, "jitbench's glue", 1);
    jb_text_add(&text, jb_embedded_text("compile/nvcc/glue.cuh"));
    if (unit->signature)
        jb_text_printf(&text, "void *jitbench_keep_signature = (void *)%s;\n", unit->signature);
    if (request->host)
        jb_text_add(&text, jb_embedded_text("compile/nvcc/runtime.cuh"));
    for (size_t i = 0; i < request->kernels.count; i++) {
        if (is_host_function(request, i)) {
            write_host_entry(&text, request, i);
            continue;
        }
        jb_kernel_name kernel = jb_kernel_name_read(arena, request->kernels.items[i]);
        jb_code_add_line_mark(&text, "the spec's 'kernel'", 1);
        jb_text_printf(&text,
                       "void *jitbench_keep%zu[] = {(void *)(%s)&%s,\n"
                       "    (void *)jitbench_name<%zu, jitbench_at<%s, &%s > >};\n",
                       i, kernel.type, kernel.name, i, kernel.type, kernel.name);
    }

    return jb_text_string(&text);
}

static const char *find_starting(jb_strings symbols, const char *prefix)
{
    JB_EACH (symbol, symbols)
        if (jb_string_starts(*symbol, prefix))
            return *symbol;
    return "";
}

// The kernel in "void jitbench_name<0, jitbench_at<TYPE, &(KERNEL)> >()", or NULL.
static const char *read_marker(jb_arena *arena, const char *marker)
{
    const char *at = strstr(marker, "jitbench_at<");
    for (int depth = -1; at && *at && (depth != 0 || !jb_string_starts(at, ", &")); at++)
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    if (!at || !*at || !jb_string_ends(at, "> >()"))
        return NULL;
    at += strlen(", &");
    size_t length = strlen(at) - strlen("> >()");
    bool wrapped = length > 2 && at[0] == '(' && at[length - 1] == ')';
    return jb_string_slice(arena, at + wrapped, wrapped ? length - 2 : length);
}

// For a symbol that is too long to demangle: those that hold the kernel's last identifier.
static jb_strings match_identifier(jb_arena *arena, jb_strings symbols, const char *kernel)
{
    const char *name = jb_string_slice(arena, kernel, strcspn(kernel, "<( ")),
               *colon = strrchr(name, ':');
    name = colon ? colon + 1 : name;
    const char *mangled = jb_string_printf(arena, "%zu%s", strlen(name), name);
    jb_strings found = {0};
    JB_EACH (symbol, symbols)
        if ((strstr(*symbol, mangled) || strcmp(*symbol, name) == 0) &&
            !strstr(*symbol, "jitbench_"))
            JB_PUSH(arena, found, *symbol);
    return found;
}

static bool find_symbol(jb_arena *arena, jb_strings symbols, size_t index, jb_kernel *kernel,
                        jb_error *error)
{
    const char *marker = find_starting(symbols,
                                       jb_string_printf(arena, "_Z13jitbench_nameILi%zuE", index)),
               *signature = read_marker(arena, jb_symbol_signature(arena, marker));
    jb_strings found = signature ? jb_symbols_match(arena, symbols, signature)
                                 : match_identifier(arena, symbols, kernel->name);
    if (found.count == 0)
        return JB_FAIL(error, JB_EXIT_FINDING, "'%s' is not a __global__ function with a body",
                       kernel->name);
    kernel->symbol = found.items[0];
    return found.count == 1 ||
           JB_FAIL(error, JB_EXIT_FINDING, "cannot tell which of nvcc's kernels '%s' is: %s",
                   kernel->name, jb_strings_join(arena, found, ", "));
}

bool jb_glue_read(jb_arena *arena, const jb_request *request, const jb_unit *unit,
                  jb_strings symbols, jb_binary *binary, jb_error *error)
{
    for (size_t i = 0; i < request->kernels.count; i++) {
        jb_kernel kernel = {.name = request->kernels.items[i],
                            .symbol = jb_string_printf(arena, JB_HOST_ENTRY "%zu", i),
                            .resources = jb_resources_unknown};
        if (!is_host_function(request, i) && !find_symbol(arena, symbols, i, &kernel, error))
            return false;
        JB_PUSH(arena, binary->kernels, kernel);
    }
    return !unit->signature || jb_signature_read(arena, find_starting(symbols, JB_SIGNATURE_SYMBOL),
                                                 request, binary, error);
}
