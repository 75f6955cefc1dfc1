#include "compile/unit.h"

#include <string.h>

#include "base/code.h"
#include "compile/flags.h"
#include "compile/signature.h"

#define REDEFINITION                                                                               \
    "is redefined, so every point would build the same code; guard that definition with #ifndef"

static void write_defines(jb_text *unit, const jb_request *request)
{
    jb_code_add_line_mark(unit, "the spec's 'defines'", 1);
    JB_EACH (macro, request->defines) {
        jb_text_printf(unit, "#define %s ", macro->name);
        for (const char *at = macro->value; *at; at++)
            jb_text_append(unit, *at == '\n' ? " " : at, 1);
        jb_text_add(unit, "\n");
    }
}

static const jb_macro *redefined_by(const jb_request *request, const jb_directive *directive)
{
    size_t length = jb_name_length(directive->argument);
    if (jb_directive_is(directive, "define"))
        JB_EACH (macro, request->defines)
            if (strlen(macro->name) == length &&
                strncmp(macro->name, directive->argument, length) == 0)
                return macro;
    return NULL;
}

// With line information, both compilers copy the path into PTX without escaping its quotes.
static const char *path_for_lines(jb_arena *arena, const jb_request *request)
{
    char *path = jb_string_copy(arena, request->source.path);
    if (!strchr(path, '"'))
        return path;
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    JB_EACH (flag, flags)
        if (strcmp(flag->name, "-lineinfo") == 0 || strcmp(flag->name, "-G") == 0)
            for (char *quote; (quote = strchr(path, '"'));)
                *quote = '\'';
    return path;
}

// A #define of one of the spec's macros becomes an #error, which fires unless an #if skips it.
static void write_source(jb_text *unit, const jb_request *request)
{
    const char *copied = request->source.text;
    jb_code_add_line_mark(unit, path_for_lines(unit->arena, request), request->source.first_line);
    jb_directive directive = {.end = copied};
    while (request->defines.count > 0 && jb_code_next_directive(directive.end, &directive)) {
        const jb_macro *macro = redefined_by(request, &directive);
        if (!macro)
            continue;
        jb_text_append(unit, copied, (size_t)(directive.start - copied));
        jb_text_printf(unit, "#error \"%s, which the spec defines, " REDEFINITION "\"",
                       macro->name);
        for (copied = directive.start; copied < directive.end; copied++)
            jb_text_append(unit, "\n", *copied == '\n');
    }
    jb_text_add(unit, copied);
    jb_text_add(unit, "\n\n");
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

jb_unit jb_unit_assemble(jb_arena *arena, const jb_request *request)
{
    jb_text text = {.arena = arena};
    write_type_header(&text, request, "__half", "cuda_fp16.h");
    write_type_header(&text, request, "__nv_bfloat16", "cuda_bf16.h");
    write_defines(&text, request);
    write_source(&text, request);
    // Saying them again is an error exactly when a header has changed one.
    if (request->defines.count > 0) {
        jb_text_add(&text, "#pragma nv_diag_error 47\n");
        write_defines(&text, request);
    }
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
        binary->message = jb_string_printf(arena, "%.*s\n%s, which the spec defines, " REDEFINITION,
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
        if (!strstr(message, jb_string_printf(arena, "decltype(&%s)", *kernel)))
            continue;
        const char *name = jb_string_slice(arena, *kernel, strcspn(*kernel, "<")),
                   *colon = strrchr(name, ':');
        name = colon ? colon + 1 : name;
        const char *nearest =
            jb_string_nearest(name, list_function_names(arena, request->source.text));
        const char *advice = !nearest ? "check its spelling"
                             : strcmp(nearest, name) != 0
                                 ? jb_string_printf(arena, "did you mean '%s'?", nearest)
                                 : "give its namespace and every template argument, as in "
                                   "ns::reduce<float, 256>; an overloaded name cannot be used";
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
