// Guesses template arguments: from the kernel's launcher, then from defaults and names.
#include <inttypes.h>
#include <string.h>

#include "binary/symbols.h"
#include "init/draft.h"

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

// Whether the text means the same outside the function that it stands in.
static bool is_global(jb_tokens tokens, const jb_draft *draft)
{
    JB_EACH (token, tokens) {
        if (!jb_token_is_name(token) || jb_token_is(token - 1, "::") ||
            token->symbol->is_namespace ||
            jb_token_among(token, "cub cuda std cute cutlass true false"))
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

// Puts in what the launcher's own names stand for. False if one is not known.
static bool resolve_locals(const jb_draft *draft, jb_tokens tokens, jb_tokens *resolved, int *steps)
{
    enum { MOST_STEPS = 256 };
    JB_EACH (token, tokens) {
        bool is_local = false;
        jb_tokens meaning = jb_token_is_name(token) ? jb_name_meaning(draft->code, token, &is_local)
                                                    : (jb_tokens){0};
        if (++*steps > MOST_STEPS ||
            (is_local && (meaning.count == 0 || !resolve_locals(draft, meaning, resolved, steps))))
            return false;
        if (!is_local)
            JB_PUSH(draft->arena, *resolved, *token);
    }
    return true;
}

// NULL if the tokens tell nothing.
static const char *value_of(const jb_draft *draft, parameter formal, jb_tokens tokens)
{
    jb_tokens resolved = jb_tokens_start(draft->code);
    bool is_resolved = resolve_locals(draft, tokens, &resolved, &(int){0});
    jb_tokens_finish(draft->code, &resolved);
    int64_t value;
    if (formal.is_type || !names_constant(resolved) || !jb_draft_constant(draft, tokens, &value))
        return is_resolved && is_global(resolved, draft) ? jb_draft_spell(draft, resolved) : NULL;
    if (formal.is_bool)
        return value ? "true" : "false";
    return jb_string_printf(draft->arena, "%" PRId64, value);
}

// A demangled name has 4u for 4, and &(f(int)) for f.
static const char *spell_given(const jb_draft *draft, jb_tokens tokens)
{
    int64_t value;
    if (tokens.count == 1 && !jb_token_is_name(tokens.items) &&
        jb_draft_constant(draft, tokens, &value))
        return jb_string_printf(draft->arena, "%" PRId64, value);
    const char *text = jb_tokens_text(draft->arena, tokens);
    if (!jb_string_starts(text, "&(") || !jb_string_ends(text, "))"))
        return text;
    return jb_signature_name(draft->arena,
                             jb_string_slice(draft->arena, text + 2, strlen(text) - 3));
}

static const char *guess_by_name(const jb_draft *draft, parameter formal, jb_tokens tokens)
{
    const char *name = formal.name ? formal.name->symbol->name : "";
    if (formal.is_type || formal.is_bool)
        return formal.is_type ? "float" : "false";
    jb_variable variable = jb_variable_read(draft, tokens);
    if (!variable.type.scalar)
        return jb_string_printf(draft->arena, "(%s)0", variable.spelling);
    if (strcasestr(name, "block") || strcasestr(name, "threads"))
        return "128";
    return strcasestr(name, "tile") || jb_patterns_match("B[MNK]", name) ? "16" : "4";
}

// Sets *origin. NULL if the compiler knows it as a default, and so all that follow.
static const char *choose_value(jb_draft *draft, size_t position, const char **origin)
{
    jb_tokens declared = draft->kernel->template_parameters.items[position];
    parameter formal = read_parameter(declared);
    jb_stretches used = draft->use.template_arguments;
    const char *value =
        position < used.count ? value_of(draft, formal, used.items[position]) : NULL;
    *origin = "as the file uses it";
    if (value)
        return value;
    draft->has_guess |= position < used.count || formal.fallback.count == 0;
    *origin = "its default";
    if (formal.fallback.count > 0)
        return formal.name ? value_of(draft, formal, formal.fallback) : NULL;
    *origin = "a guess";
    return guess_by_name(draft, formal, declared);
}

static const char *add_choice(jb_draft *draft, size_t position, const char *value,
                              const char *origin)
{
    const jb_token *name = read_parameter(draft->kernel->template_parameters.items[position]).name;
    jb_choice choice = {name ? name->symbol : NULL,
                        jb_draft_name(draft, name ? name->symbol->name : "unnamed"), value};
    choice.spelling = jb_string_printf(draft->arena, "$%s", choice.name);
    JB_PUSH(draft->arena, draft->choices, choice);
    if (position < draft->use.template_arguments.count)
        jb_draft_bind(draft, draft->use.template_arguments.items[position], choice.name);
    jb_text_printf(&draft->params, "  %s: [%s] # %s\n", choice.name,
                   jb_yaml_scalar(draft->arena, value), origin);
    return choice.spelling;
}

static bool is_pack(jb_tokens formal)
{
    JB_EACH (token, formal)
        if (jb_token_is(token, "..."))
            return true;
    return false;
}

// Where another kernel has its name, its parameters tell them apart.
static const char *list_parameter_types(const jb_draft *draft)
{
    const jb_declaration *own = draft->kernel->declaration;
    jb_stretches parameters = draft->kernel->parameters;
    bool is_overloaded = false;
    JB_EACH (each, own->head.name->symbol->declarations) {
        const jb_head *head = &(*each)->head;
        if (*each == own || head->kind != JB_DECLARES_FUNCTION || !head->parameters ||
            head->specialises || head->qualifier || head->instantiates ||
            !jb_string_equal(jb_qualify(draft->arena, (*each)->scope, ""),
                             jb_qualify(draft->arena, own->scope, "")))
            continue;
        const char *its =
            jb_draft_spell_types(draft, jb_list_split(draft->arena, head->parameters));
        is_overloaded |=
            head->has_body || !jb_string_equal(its, jb_draft_spell_types(draft, parameters));
    }
    return is_overloaded && !draft->hides_types
               ? jb_string_printf(draft->arena, "(%s)", jb_draft_spell_types(draft, parameters))
               : "";
}

static const char *spell_out(const jb_draft *draft, const char *at)
{
    jb_text text = {.arena = draft->arena};
    for (size_t length; *at; at += length) {
        length = *at == '$' ? 1 + jb_name_length(at + 1) : 1;
        const char *part = jb_string_slice(draft->arena, at, length), *value = part;
        JB_EACH (choice, draft->choices)
            if (strcmp(choice->spelling, part) == 0)
                value = choice->value;
        jb_text_add(&text, value);
    }
    return jb_text_string(&text);
}

void jb_draft_choose(jb_draft *draft, jb_stretches given, const char *origin)
{
    enum { LONGEST_PARAM = 80 };
    jb_stretches formals = draft->kernel->template_parameters;
    jb_strings arguments = {0};
    for (size_t i = 0; i < formals.count || i < given.count; i++) {
        draft->hides_types |= i >= formals.count || is_pack(formals.items[i]);
        const char *value = i < given.count ? spell_given(draft, given.items[i]) : NULL,
                   *own_origin = origin;
        draft->has_guess |= draft->hides_types && !value;
        if (!value && !draft->hides_types)
            value = choose_value(draft, i, &own_origin);
        if (!value)
            break;
        // Then the parameters' types are left to the compiler.
        draft->hides_types |= strlen(value) > LONGEST_PARAM;
        JB_PUSH(draft->arena, arguments,
                draft->hides_types ? value : add_choice(draft, i, value, own_origin));
    }
    const char *list =
        jb_string_printf(draft->arena, "<%s>", jb_strings_join(draft->arena, arguments, ", "));
    draft->name = jb_string_printf(draft->arena, "%s%s%s", draft->kernel->name,
                                   formals.count ? list : "", list_parameter_types(draft));
    draft->spelled_out = spell_out(draft, draft->name);
}
