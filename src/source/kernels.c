#include "source/kernels.h"

#include <string.h>

#include "base/file.h"

// Not in >=, nor in a shift within a launch's configuration.
static bool closes_angle(const jb_token *token, const jb_token *opening)
{
    if (!jb_token_is(token, ">") || token->at[1] == '=')
        return false;
    if (!jb_token_is(opening, "<<<"))
        return true;
    const char *first = token->at - (token->at[-1] == '>');
    return strspn(first, ">") != 2 || first[-1] == '>';
}

jb_stretches jb_list_split(jb_arena *arena, jb_token *opening)
{
    jb_stretches parts = {0};
    jb_token *start = opening + 1, *token = start;
    bool is_angled = jb_token_among(opening, "< <<<");
    for (int brackets = 0, angles = 0; token->length; token++) {
        brackets += jb_token_nesting(token);
        if (brackets == 0)
            angles += (jb_token_is(token, "<") && token[-1].symbol) - closes_angle(token, opening);
        if (brackets < 0 || (is_angled && angles < 0) || jb_token_is(token, ";"))
            break;
        if (brackets == 0 && angles <= 0 && jb_token_is(token, ",")) {
            JB_PUSH(arena, parts, (jb_tokens){start, (size_t)(token - start), 0});
            start = token + 1;
        }
    }
    if (token > start && !(!is_angled && token == opening + 2 && jb_token_is(start, "void")))
        JB_PUSH(arena, parts, (jb_tokens){start, (size_t)(token - start), 0});
    return parts;
}

const char *jb_tokens_text(jb_arena *arena, jb_tokens tokens)
{
    jb_text text = {.arena = arena};
    JB_EACH (token, tokens) {
        bool spaced = jb_token_is(token - 1, ",") || jb_token_is(token, "=") ||
                      jb_token_is(token - 1, "=") ||
                      ((token[-1].symbol || jb_token_is(token - 1, ">")) &&
                       (token->symbol || jb_token_among(token, "* &")));
        jb_text_printf(&text, "%s%.*s", spaced && text.length ? " " : "", (int)token->length,
                       token->at);
    }
    return jb_string_printable(arena, jb_text_string(&text));
}

bool jb_declaration_mentions(const jb_declaration *declaration, const char *words)
{
    JB_EACH (token, declaration->tokens)
        if (jb_token_among(*token, words))
            return true;
    return false;
}

static const char *name_kernel(jb_arena *arena, const jb_declaration *kernel)
{
    const jb_token *name = kernel->head.name, *first = name;
    while (jb_token_is(first - 1, "::") && jb_token_is_name(first - 2))
        first -= 2;
    return jb_qualify(
        arena, kernel->scope,
        jb_tokens_text(arena, (jb_tokens){(jb_token *)first, (size_t)(name - first) + 1, 0}));
}

static bool is_defined_function(const jb_head *head)
{
    return head->kind == JB_DECLARES_FUNCTION && head->has_body && head->parameters &&
           jb_token_is_name(head->name) && !head->specialises;
}

static jb_kernel_outline outline(jb_arena *arena, const jb_declaration *function)
{
    const jb_head *head = &function->head;
    jb_kernel_outline kernel = {name_kernel(arena, function), function,
                                .parameters = jb_list_split(arena, head->parameters),
                                .is_launcher = !(head->traits & JB_WORD_KERNEL)};
    if (head->template_parameters)
        kernel.template_parameters = jb_list_split(arena, head->template_parameters);
    return kernel;
}

jb_kernel_outlines jb_kernels_list(const jb_code_base *code)
{
    jb_kernel_outlines kernels = {0};
    JB_EACH (each, code->declarations)
        if ((*each)->head.traits & JB_WORD_KERNEL && is_defined_function(&(*each)->head))
            JB_PUSH(code->arena, kernels, outline(code->arena, *each));
    return kernels;
}

static const char *const libraries[] = {"cublasLt", "cublas",   "cufft",
                                        "cudnn",    "cusolver", "cusparse"};

static bool is_free_host_function(const jb_declaration *declaration)
{
    return is_defined_function(&declaration->head) && !declaration->parent &&
           !declaration->head.qualifier && !jb_declaration_is_device(declaration);
}

typedef struct reach {
    bool launches, uploads;
    jb_strings libraries;
    int functions; // that have been read
} reach;

static void note_library(jb_arena *arena, const char *function, reach *found)
{
    for (size_t i = 0; i < JB_COUNT(libraries); i++) {
        if (jb_string_starts(function, libraries[i])) {
            jb_strings_add_once(arena, &found->libraries, libraries[i]);
            return;
        }
    }
}

static void follow_calls(jb_arena *arena, const jb_declaration *function, reach *found)
{
    enum { MOST_FUNCTIONS = 32 };
    if (++found->functions > MOST_FUNCTIONS)
        return;
    JB_EACH (each, function->tokens) {
        const jb_token *token = *each;
        found->launches |=
            jb_token_among(token, "<<< cudaLaunchKernelEx cudaLaunchCooperativeKernel thrust") ||
            (jb_token_is_name(token) && jb_token_is(token - 1, "::") &&
             jb_token_is(token - 2, "cub") && jb_string_starts(token->symbol->name, "Device"));
        found->uploads |= jb_token_is(token, "cudaMemcpyHostToDevice");
        if (!jb_token_is_name(token) || !jb_token_among(token + 1, "( <") ||
            token->symbol == function->head.name->symbol)
            continue;
        bool is_own = false;
        JB_EACH (called, token->symbol->declarations) {
            is_own |= (*called)->head.has_body;
            if (is_free_host_function(*called))
                follow_calls(arena, *called, found);
        }
        if (!is_own)
            note_library(arena, token->symbol->name, found);
    }
}

static bool takes_pointer(const jb_kernel_outline *function)
{
    JB_EACH (parameter, function->parameters)
        JB_EACH (token, *parameter)
            if (jb_token_is(token, "*"))
                return true;
    return false;
}

// The libraries' headers have inline wrappers, which are expanded like the user's code.
static bool is_librarys_own(const jb_code_base *code, const jb_declaration *function)
{
    const jb_token *name = function->head.name;
    const char *place = jb_path_name(jb_token_place(code, name));
    for (size_t i = 0; i < JB_COUNT(libraries) && strstr(place, ".h:"); i++)
        if (jb_string_starts(name->symbol->name, libraries[i]) &&
            jb_string_starts(place, libraries[i]))
            return true;
    return false;
}

// One that uploads is most likely given the host's memory.
jb_kernel_outlines jb_launchers_list(const jb_code_base *code)
{
    jb_kernel_outlines launchers = {0};
    JB_EACH (each, code->declarations) {
        if (!is_free_host_function(*each) || jb_token_is((*each)->head.name, "main"))
            continue;
        jb_kernel_outline function = outline(code->arena, *each);
        reach found = {0};
        if (takes_pointer(&function))
            follow_calls(code->arena, *each, &found);
        if ((found.launches || found.libraries.count > 0) && !found.uploads &&
            !is_librarys_own(code, *each))
            JB_PUSH(code->arena, launchers, function);
    }
    return launchers;
}

jb_strings jb_launcher_libraries(const jb_code_base *code, const jb_kernel_outline *launcher)
{
    reach found = {0};
    follow_calls(code->arena, launcher->declaration, &found);
    return found.libraries;
}

static const char *join(jb_arena *arena, jb_stretches parts)
{
    jb_strings texts = {0};
    JB_EACH (part, parts)
        JB_PUSH(arena, texts, jb_tokens_text(arena, *part));
    return jb_strings_join(arena, texts, ", ");
}

const char *jb_kernel_describe(jb_arena *arena, const jb_kernel_outline *kernel)
{
    bool is_template = kernel->template_parameters.count > 0;
    return jb_string_printf(arena, "%s%s%s%s(%s)", kernel->name, is_template ? "<" : "",
                            join(arena, kernel->template_parameters), is_template ? ">" : "",
                            join(arena, kernel->parameters));
}

// With no regard to spaces or to the parameters' names.
static bool has_parameters(const jb_kernel_outline *kernel, jb_stretches types)
{
    for (size_t i = 0; i < types.count && types.count == kernel->parameters.count; i++) {
        jb_tokens own = kernel->parameters.items[i], given = types.items[i];
        for (size_t at = 0; at < given.count; at++)
            if (at == own.count || own.items[at].length != given.items[at].length ||
                memcmp(own.items[at].at, given.items[at].at, own.items[at].length) != 0)
                return false;
    }
    return types.count == kernel->parameters.count;
}

bool jb_kernel_find(jb_code_base *code, const char *path, jb_kernel_outlines kernels,
                    const char *wanted, const jb_kernel_outline **found, jb_stretches *given,
                    jb_error *error)
{
    jb_arena *arena = code->arena;
    const char *rest = wanted + strcspn(wanted, "<("),
               *name =
                   jb_string_trim(arena, jb_string_slice(arena, wanted, (size_t)(rest - wanted)));
    jb_tokens tokens = jb_tokens_read(code, rest, rest + strlen(rest));
    jb_token *after = tokens.items;
    if (*rest == '<')
        *given = jb_list_split(arena, after);
    if (given->count > 0)
        after = JB_LAST(*given)->items + JB_LAST(*given)->count;
    after += jb_token_is(after, ">");
    jb_strings names = {0}, matches = {0};
    JB_EACH (kernel, kernels)
        JB_PUSH(arena, names, kernel->name);
    bool is_whole = jb_strings_find(names, name) >= 0;
    JB_EACH (kernel, kernels) {
        bool has_name = is_whole
                            ? jb_string_equal(kernel->name, name)
                            : jb_string_ends(kernel->name, jb_string_printf(arena, "::%s", name));
        if (!has_name ||
            (jb_token_is(after, "(") && !has_parameters(kernel, jb_list_split(arena, after))))
            continue;
        *found = kernel;
        JB_PUSH(arena, matches, jb_kernel_describe(arena, kernel));
    }
    if (matches.count == 0) {
        jb_error_set(error, JB_EXIT_USAGE, "%s has no kernel '%s'", path, wanted);
        return jb_hint_nearest(error, name, names);
    }
    if (matches.count == 1)
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "'%s' names %zu kernels in %s: %s", name, matches.count,
                 path, jb_strings_join(arena, matches, "; "));
    if (is_whole)
        return JB_HINT(error, "it is overloaded, so give its parameters too: --kernel '%s(%s)'",
                       name, join(arena, (*found)->parameters));
    return JB_HINT(error, "give its namespace too");
}
