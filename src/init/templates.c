// Guesses template arguments: from where the file uses the kernel, then from defaults and names.
#include <inttypes.h>
#include <string.h>

#include "init/draft.h"
#include "source/constants.h"
#include "source/libraries.h"

typedef struct parameter {
    const jb_token *name; // NULL if it has none
    jb_tokens fallback;   // its default
    bool is_type, is_bool;
} parameter;

static parameter read_parameter(jb_tokens tokens)
{
    jb_token *end = tokens.items + tokens.count, *at = tokens.items;
    for (int angles = 0; at < end && (angles > 0 || !jb_token_is(at, "=")); at++)
        angles += jb_token_is(at, "<") - jb_token_is(at, ">");
    return (parameter){
        .name = at - tokens.items > 1 && jb_token_is_name(at - 1) && !jb_token_is(at - 2, "::")
                    ? at - 1
                    : NULL,
        .fallback = {at + (at < end), (size_t)(end - at) - (at < end), 0},
        .is_type = jb_token_among(tokens.items, "class typename") && at - tokens.items <= 3,
        .is_bool = jb_token_is(tokens.items + jb_token_is(tokens.items, "const"), "bool"),
    };
}

// The longest list of arguments that the file gives the kernel, and the first of those.
static jb_stretches find_use(const jb_draft *draft)
{
    jb_stretches best = {0};
    JB_EACH (token, draft->code->files.items[0]->tokens) {
        if (token->symbol != draft->kernel->declaration->head.name->symbol ||
            !jb_token_is(token + 1, "<"))
            continue;
        jb_stretches arguments = jb_list_split(draft->arena, token + 1);
        best = arguments.count > best.count ? arguments : best;
    }
    return best;
}

// Whether the text means the same outside the function that it stands in.
static bool is_global(jb_tokens tokens, const jb_draft *draft)
{
    JB_EACH (token, tokens) {
        if (!jb_token_is_name(token) || jb_token_is(token - 1, "::") ||
            token->symbol->is_namespace || jb_token_among(token, "cub cuda std"))
            continue;
        bool is_declared = false;
        JB_EACH (each, token->symbol->declarations)
            is_declared |= !(*each)->parent;
        if (!is_declared && !jb_type_find(draft->arena, token->symbol->name).scalar)
            return false;
    }
    return tokens.count > 0;
}

static bool names_constant(jb_tokens tokens)
{
    const jb_token *last = tokens.items + tokens.count - 1;
    if (tokens.count > 0 && jb_token_is_name(last))
        JB_EACH (each, last->symbol->declarations)
            if ((*each)->head.traits & JB_WORD_ENUM)
                return false;
    return true;
}

// NULL if the tokens tell nothing.
static const char *value_of(const jb_draft *draft, parameter formal, jb_tokens tokens)
{
    bool known = false;
    int64_t value = formal.is_type || !names_constant(tokens)
                        ? 0
                        : jb_constant_evaluate(tokens, draft->code, &known);
    if (known)
        return formal.is_bool ? (value ? "true" : "false")
                              : jb_string_printf(draft->arena, "%" PRId64, value);
    return is_global(tokens, draft) ? jb_draft_spell(draft, tokens) : NULL;
}

static const char *guess_by_name(const jb_draft *draft, parameter formal, jb_tokens tokens)
{
    const char *name = formal.name ? formal.name->symbol->name : "";
    if (formal.is_type || formal.is_bool)
        return formal.is_type ? "float" : "false";
    jb_variable variable = jb_variable_read(draft, tokens);
    if (!variable.type.scalar)
        return jb_string_printf(draft->arena, "(%s)0", variable.spelling);
    return strcasestr(name, "block") || strcasestr(name, "threads")        ? "128"
           : strcasestr(name, "tile") || jb_patterns_match("B[MNK]", name) ? "16"
                                                                           : "4";
}

const char *jb_draft_choose(jb_draft *draft, jb_stretches given)
{
    jb_stretches formals = draft->kernel->template_parameters,
                 used = given.count > 0 ? given : find_use(draft);
    jb_strings arguments = {0};
    for (size_t i = 0; i < formals.count; i++) {
        parameter formal = read_parameter(formals.items[i]);
        const char *value = i < given.count  ? jb_tokens_text(draft->arena, given.items[i])
                            : i < used.count ? value_of(draft, formal, used.items[i])
                                             : NULL,
                   *origin = i < given.count ? "as given" : "guessed from where the file uses it";
        if (!value && formal.name && (value = value_of(draft, formal, formal.fallback)))
            origin = "its default";
        if (!value && formal.fallback.count > 0)
            break; // the compiler knows it, and all that follow
        if (!value) {
            value = guess_by_name(draft, formal, formals.items[i]);
            origin = "a guess";
        }
        jb_choice choice = {
            formal.name ? formal.name->symbol : NULL,
            jb_draft_name(draft, formal.name ? formal.name->symbol->name : "unnamed"), value};
        choice.spelling = jb_string_printf(draft->arena, "$%s", choice.name);
        JB_PUSH(draft->arena, draft->choices, choice);
        JB_PUSH(draft->arena, arguments, choice.spelling);
        jb_text_printf(&draft->params, "  %s: [%s] # %s\n", choice.name,
                       jb_yaml_scalar(draft->arena, value), origin);
    }
    return formals.count == 0 ? draft->kernel->name
                              : jb_string_printf(draft->arena, "%s<%s>", draft->kernel->name,
                                                 jb_strings_join(draft->arena, arguments, ", "));
}
