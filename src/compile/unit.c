#include "compile/unit.h"

#include <string.h>

#include "base/code.h"
#include "compile/flags.h"
#include "compile/signature.h"

jb_mirror_options jb_unit_mirror_options(jb_arena *arena, const jb_request *request)
{
    jb_mirror_options options = {request->defines};
    jb_flags flags = jb_request_flags(arena, request);
    // With line information, both compilers copy paths into PTX without escaping their quotes.
    JB_EACH (flag, flags)
        options.plain_paths |=
            strcmp(flag->name, "-lineinfo") == 0 || strcmp(flag->name, "-G") == 0;
    return options;
}

// A source that is generic in its type cannot know which headers the spec's types need.
static void write_type_header(jb_text *unit, const jb_request *request, const char *type,
                              const char *header)
{
    bool named = false;
    JB_EACH (kernel, request->kernels)
        named |= strstr(*kernel, type) != NULL;
    JB_EACH (macro, request->defines)
        named |= strstr(macro->value, type) != NULL;
    if (named && !strstr(request->source.text, header))
        jb_text_printf(unit, "#include <%s>\n", header);
}

jb_unit jb_unit_assemble(jb_arena *arena, const jb_request *request, const char *source)
{
    jb_text text = {.arena = arena};
    write_type_header(&text, request, "__half", "cuda_fp16.h");
    write_type_header(&text, request, "__nv_bfloat16", "cuda_bf16.h");
    write_type_header(&text, request, "__nv_fp8", "cuda_fp8.h");
    jb_text_add(&text, source);
    if (request->appendix)
        jb_text_add(&text, request->appendix);
    const char *signature = request->source.folder ? jb_signature_write(&text, request) : NULL;
    return (jb_unit){jb_text_string(&text), signature};
}

void jb_unit_check_redefinitions(jb_arena *arena, const jb_request *request, jb_binary *binary)
{
    JB_EACH (macro, request->defines) {
        const char *found = strstr(
            binary->log, jb_string_printf(arena, "redefinition of macro \"%s\"", macro->name));
        found = found
                    ? found
                    : strstr(binary->log, jb_string_printf(arena, "\"%s\" redefined", macro->name));
        if (!found)
            continue;
        while (found > binary->log && found[-1] != '\n')
            found--;
        binary->outcome = JB_BUILD_REJECTED;
        binary->message = jb_string_printf(arena, "%.*s\n%s" JB_REDEFINITION,
                                           (int)strcspn(found, "\n"), found, macro->name);
        return;
    }
}

// Names that are followed by a parenthesis or stand alone in one, as kernels do in KERNEL(name).
static jb_strings list_function_names(jb_arena *arena, const char *text)
{
    jb_strings names = {0};
    size_t length;
    for (const char *at = text; (at = jb_code_next_name(at, &length)); at += length)
        if (at[length + strspn(at + length, " \n")] == '(' ||
            (at > text && at[-1] == '(' && at[length] == ')'))
            JB_PUSH(arena, names, jb_string_slice(arena, at, length));
    return names;
}

static const char *advise_on_kernel(jb_arena *arena, const jb_request *request, const char *message)
{
    JB_EACH (kernel, request->kernels) {
        if (!strstr(message, jb_kernel_name_read(arena, *kernel).type))
            continue;
        const char *name = jb_string_slice(arena, *kernel, strcspn(*kernel, "<(")),
                   *colon = strrchr(name, ':');
        name = colon ? colon + 1 : name;
        const char *nearest =
            jb_string_nearest(name, list_function_names(arena, request->source.text));
        const char *advice = "check its spelling";
        if (jb_string_equal(nearest, name))
            advice =
                "give its namespace and every template argument, as in ns::reduce<float, 256>; if "
                "it is overloaded, add its parameters' types, as in scale(float *, int)";
        else if (nearest)
            advice = jb_string_printf(arena, "did you mean '%s'?", nearest);
        return jb_string_printf(arena, "%s: error: '%s' names no single kernel here; %s",
                                request->source.path, *kernel, advice);
    }
    return NULL;
}

void jb_unit_explain(jb_arena *arena, const jb_request *request, jb_binary *binary)
{
    // Errors below the source only follow from earlier ones, unless they are the first.
    const char *knock_on = strstr(binary->message, "\nthe spec's '");
    if (knock_on)
        binary->message =
            jb_string_slice(arena, binary->message, (size_t)(knock_on - binary->message));
    const char *advice = jb_string_starts(binary->message, "the spec's 'kernel'")
                             ? advise_on_kernel(arena, request, binary->message)
                             : NULL;
    if (advice)
        binary->message = jb_string_printf(arena, "%s\n%.*s", advice,
                                           (int)strcspn(binary->message, "\n"), binary->message);
}
