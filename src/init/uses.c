#include "init/uses.h"

static jb_token *end_of(jb_stretches parts, jb_token *opening)
{
    return parts.count ? JB_LAST(parts)->items + JB_LAST(parts)->count : opening + 1;
}

static jb_use read_use(jb_arena *arena, jb_token *name)
{
    jb_use use = {name};
    jb_token *at = name + 1;
    if (jb_token_is(at, "<")) {
        use.template_arguments = jb_list_split(arena, at);
        at = end_of(use.template_arguments, at);
        at += at->length > 0;
    }
    if (jb_token_is(at, "<<<")) {
        use.configuration = jb_list_split(arena, at);
        for (at = end_of(use.configuration, at); jb_token_is(at, ">");)
            at++;
    }
    if (jb_token_is(at, "("))
        use.arguments = jb_list_split(arena, at);
    return use;
}

// Another namespace may have a function of the same name.
static bool may_name(jb_arena *arena, const jb_token *name, const jb_declaration *function)
{
    const char *whole = jb_qualify(arena, function->scope, "");
    if (jb_token_is(name - 1, "::") && jb_token_is_name(name - 2))
        return !name[-2].symbol->is_namespace ||
               jb_string_ends(whole, jb_string_printf(arena, "%s::", name[-2].symbol->name));
    const char *here = jb_qualify(arena, name->owner->scope, "");
    JB_EACH (other, name->symbol->declarations) {
        const char *its = jb_qualify(arena, (*other)->scope, "");
        if (jb_string_starts(here, its) && !jb_string_starts(whole, its))
            return false;
    }
    return true;
}

jb_uses jb_uses_find(const jb_code_base *code, const jb_declaration *function)
{
    enum { MOST_USES = 64 };
    jb_uses launches = {0}, others = {0};
    size_t parameters = jb_list_split(code->arena, function->head.parameters).count;
    JB_EACH (token, code->tokens) {
        if (token->symbol != function->head.name->symbol || !token->owner ||
            token->owner == function || launches.count + others.count == MOST_USES ||
            (token == token->owner->head.name && !token->owner->head.instantiates) ||
            !may_name(code->arena, token, function))
            continue;
        jb_use use = read_use(code->arena, token);
        if (use.configuration.count >= 2 &&
            (use.arguments.count <= parameters || jb_declaration_mentions(function, "...")))
            JB_PUSH(code->arena, launches, use);
        else
            JB_PUSH(code->arena, others, use);
    }
    JB_EACH (use, others)
        JB_PUSH(code->arena, launches, *use);
    return launches;
}

// From `start` to the comma or the semicolon that ends it.
static jb_tokens read_initializer(jb_token *start)
{
    jb_token *end = start;
    for (int depth = 0, angles = 0; end->length && !jb_token_is(end, ";"); end++) {
        depth += jb_token_nesting(end);
        angles += (jb_token_is(end, "<") && jb_token_is_name(end - 1)) -
                  (angles > 0 && jb_token_is(end, ">"));
        if (depth < 0 || (depth == 0 && angles == 0 && jb_token_is(end, ",")))
            break;
    }
    return (jb_tokens){start, (size_t)(end - start), 0};
}

// As in `int n = 4`, `dim3 grid(2, 2)` or `n = 4`; no tokens for anything else.
static jb_tokens read_definition(jb_token *name)
{
    if (jb_token_is(name + 1, "="))
        return read_initializer(name + 2);
    if (jb_token_among(name + 1, "( {") && name[-1].symbol && !jb_token_is(name - 1, "return"))
        return read_initializer(name + 1);
    return (jb_tokens){0};
}

static bool is_changed_at(const jb_token *name)
{
    const jb_token *after = name + 1;
    if (jb_token_is(after, ".") && after[1].length)
        after += 2;
    bool steps = jb_token_among(after, "+ -") && after[1].length && *after->at == *after[1].at;
    return steps || (jb_token_among(after, "+ - * / <<") && jb_token_is(after + 1, "=")) ||
           (after != name + 1 && jb_token_is(after, "=")) ||
           (jb_token_is(name - 1, "&") && jb_token_among(name - 2, "( ,"));
}

// The position of the part that declares the symbol, or -1.
static int find_declared(jb_stretches parts, const jb_symbol *symbol)
{
    JB_EACH (part, parts)
        JB_EACH (token, *part)
            if (token->symbol == symbol && token > part->items &&
                (token == JB_LAST(*part) || jb_token_among(token + 1, "= [")))
                return (int)(part - parts.items);
    return -1;
}

static jb_tokens ask_callers(const jb_code_base *code, const jb_declaration *function,
                             bool of_template, size_t position)
{
    jb_uses uses = jb_uses_find(code, function);
    JB_EACH (use, uses) {
        jb_stretches given = of_template ? use->template_arguments : use->arguments;
        if (position < given.count)
            return given.items[position];
    }
    return (jb_tokens){0};
}

// Sets *found if it is a parameter of the function, or of its template.
static jb_tokens read_parameter(const jb_code_base *code, const jb_declaration *function,
                                const jb_symbol *symbol, bool *found)
{
    const jb_head *head = &function->head;
    for (int of_template = 0; of_template < 2 && head->parameters; of_template++) {
        jb_token *opening = of_template ? head->template_parameters : head->parameters;
        jb_stretches formals = opening ? jb_list_split(code->arena, opening) : (jb_stretches){0};
        int position = find_declared(formals, symbol);
        *found = position >= 0;
        if (!*found)
            continue;
        jb_tokens given = {0};
        if (jb_token_is_name(head->name))
            given = ask_callers(code, function, of_template, (size_t)position);
        JB_EACH (token, formals.items[position])
            if (given.count == 0 && jb_token_is(token, "="))
                given =
                    (jb_tokens){token + 1, (size_t)(JB_LAST(formals.items[position]) - token), 0};
        return given;
    }
    return (jb_tokens){0};
}

jb_tokens jb_name_meaning(const jb_code_base *code, const jb_token *token, bool *is_local)
{
    const jb_declaration *function = token->owner;
    *is_local = function && function->head.parameters && !jb_token_is(token - 1, "::");
    if (*is_local) {
        const jb_token *body = jb_token_closing(function->head.parameters);
        for (jb_token *at = (jb_token *)token - 1; at > body; at--) {
            if (at->symbol != token->symbol || jb_token_among(at - 1, ". -> ::"))
                continue;
            jb_tokens definition = read_definition(at);
            bool holds_token = token >= definition.items && token < at + 2 + definition.count;
            if (is_changed_at(at) || (definition.count > 0 && !holds_token))
                return definition;
        }
        jb_tokens given = read_parameter(code, function, token->symbol, is_local);
        if (*is_local)
            return given;
    }
    const char *here = jb_qualify(code->arena, function ? function->scope : NULL, "");
    jb_tokens meaning = {0};
    JB_EACH (each, token->symbol->declarations) {
        bool is_seen = jb_string_starts(here, jb_qualify(code->arena, (*each)->scope, ""));
        if ((*each)->head.kind == JB_DECLARES_FUNCTION || (!is_seen && meaning.count > 0))
            continue;
        JB_EACH (name, (*each)->tokens)
            if ((*name)->symbol == token->symbol && read_definition(*name).count > 0)
                meaning = read_definition(*name);
    }
    return meaning;
}
