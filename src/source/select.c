// Device code stays, with every type and constant that has a name that it uses. Where a doubt could
// change a kernel without an error, as with a specialisation or a class's layout, more stays.
#include <string.h>

#include "source/libraries.h"

typedef struct use {
    jb_symbol *symbol;
    unsigned where;
} use;

typedef struct selection {
    jb_code_base *code;
    JB_LIST(use) pending;
} selection;

static void keep(selection *s, jb_declaration *declaration, unsigned where);

static void use_symbol(selection *s, jb_symbol *symbol, unsigned where)
{
    if (symbol->uses & where)
        return;
    symbol->uses |= where;
    JB_PUSH(s->code->arena, s->pending, (use){symbol, where});
}

static void use_tokens(selection *s, jb_tokens tokens);

static bool is_lambdas_auto(const jb_token *token)
{
    enum { LONGEST_LIST = 32 };
    if (!jb_token_is(token, "auto"))
        return false;
    for (int i = 0; i < LONGEST_LIST && token->length && !jb_token_among(token, "( ; { )"); i++)
        token--;
    return jb_token_is(token, "(") && jb_token_is(token - 1, "]");
}

static void use_token(selection *s, const jb_token *token, unsigned where)
{
    jb_unit_file *included = token->directive ? token->directive->file : NULL;
    if (included && !included->is_used) {
        included->is_used = true;
        use_tokens(s, included->tokens);
    }
    s->code->pastes |= jb_token_is(token, "##");
    if (!token->symbol)
        return;
    s->code->has_generic_lambda |= token->owner && is_lambdas_auto(token);
    token->symbol->used_in_std |= jb_token_follows_std(token);
    token->symbol->used_as_template |= jb_token_is(token + 1, "<") && !jb_token_is(token - 1, "::");
    use_symbol(s, token->symbol, where);
}

static void use_tokens(selection *s, jb_tokens tokens)
{
    JB_EACH (token, tokens)
        use_token(s, token, JB_USED_IN_CODE);
}

// Leaving one out would let the general template take its place unnoticed.
static bool must_specialise(const jb_declaration *declaration)
{
    if (!declaration->head.specialises || declaration->host)
        return false;
    JB_EACH (token, declaration->tokens) {
        if (*token == declaration->needs_host)
            return false;
        if (jb_token_among(*token, "{ ="))
            break;
    }
    return true;
}

static bool can_stay(const jb_declaration *declaration)
{
    return (!declaration->host && !declaration->needs_host) || must_specialise(declaration);
}

static bool copies_its_class(const jb_declaration *member)
{
    const jb_token *owner = member->parent->head.name, *first = member->head.parameters;
    bool assigns = member->head.is_operator && jb_token_is(member->head.name + 1, "=");
    if (!owner || !first || !(assigns || jb_declaration_is_constructor(member)))
        return false;
    first += 1 + jb_token_is(first + 1, "const");
    return first->symbol == owner->symbol;
}

// These decide a class's layout, or how it is passed.
static bool shapes_its_class(const jb_declaration *member)
{
    const jb_token *owner = member->parent->head.name;
    JB_EACH (token, member->tokens)
        if (jb_token_among(*token, "override final"))
            return true;
    return member->head.traits & JB_WORD_VIRTUAL || member->head.is_destructor ||
           copies_its_class(member) ||
           (jb_declaration_is_constructor(member) && owner->symbol && owner->symbol->is_base);
}

static void keep_hollow(selection *s, jb_declaration *member)
{
    const jb_token *end = jb_token_closing(member->head.parameters);
    bool head_needs_host = member->needs_host && member->needs_host < end;
    member->hollow = !head_needs_host || member->head.traits & JB_WORD_VIRTUAL;
    JB_EACH (token, member->tokens)
        if (member->hollow && *token < end)
            use_token(s, *token, JB_USED_IN_CODE);
}

static void select_member(selection *s, jb_declaration *member)
{
    const jb_head *head = &member->head;
    bool takes_room = (head->kind == JB_DECLARES_VARIABLE || head->instance) &&
                      !(head->traits & (JB_WORD_STATIC | JB_WORD_ALIAS));
    if (head->kind == JB_DECLARES_BY_MACRO)
        keep(s, member, JB_USED_IN_CLASS);
    else if (jb_declaration_is_device(member) || takes_room || can_stay(member))
        keep(s, member, JB_USED_IN_CODE);
    else if (head->kind == JB_DECLARES_FUNCTION && head->parameters && shapes_its_class(member))
        keep_hollow(s, member);
}

static bool names_parameter(const jb_token *token)
{
    return jb_token_is_name(token) && !jb_token_is_macro(token) &&
           jb_token_among(token + 1, ", ) [") &&
           (jb_token_traits(token - 1) & JB_WORD_TYPE ||
            jb_token_among(token - 1, "* & __restrict__") ||
            (jb_token_is_name(token - 1) && !jb_token_is_macro(token - 1)));
}

// A function's parameters hide whatever else has their names, which may be stale host code.
static void mark_parameters(const jb_declaration *function)
{
    jb_token *token = function->head.parameters;
    if (!token || function->in_macro || function->head.kind != JB_DECLARES_FUNCTION)
        return;
    for (const jb_token *end = jb_token_closing(token);
         ++token < end && !token->directive && !jb_token_among(token, "= ( [ <");)
        if (names_parameter(token))
            token->symbol->parameter = token;
}

static bool is_parameter(const jb_token *token)
{
    const jb_token *declared = token->symbol ? token->symbol->parameter : NULL;
    return declared && declared->owner == token->owner && token >= declared &&
           !jb_token_among(token - 1, ":: . -> struct") && !jb_token_is(token + 1, "::");
}

// `where` is the declaration's place, which matters only for a macro's invocation.
static void keep(selection *s, jb_declaration *declaration, unsigned where)
{
    bool was_kept = declaration->kept, invokes = declaration->head.kind == JB_DECLARES_BY_MACRO;
    declaration->kept = true;
    if (was_kept && !invokes)
        return;
    mark_parameters(declaration);
    JB_EACH (token, declaration->tokens)
        if (!is_parameter(*token))
            use_token(s, *token, invokes && jb_token_is_macro(*token) ? where : JB_USED_IN_CODE);
    JB_EACH (member, declaration->members)
        select_member(s, *member);
}

static bool stays_in_macro(const jb_declaration *declaration, unsigned where)
{
    bool is_field = where == JB_USED_IN_CLASS && declaration->head.kind != JB_DECLARES_FUNCTION;
    return is_field || jb_declaration_is_device(declaration) || can_stay(declaration);
}

// Inside a function, a macro's body is statements, whatever it was taken for.
static void use_macro(selection *s, const jb_line *definition, unsigned where)
{
    const jb_declaration *previous = NULL;
    JB_EACH (token, definition->tokens) {
        jb_declaration *owner = token->owner;
        if (!owner || where == JB_USED_IN_CODE)
            use_token(s, token, definition->dissected ? where : JB_USED_IN_CODE);
        if (owner && where == JB_USED_IN_CODE)
            owner->kept = true;
        else if (owner && owner != previous && !owner->parent && stays_in_macro(owner, where))
            keep(s, owner, where);
        previous = owner;
    }
}

static void follow_uses(selection *s)
{
    while (s->pending.count > 0) {
        use next = s->pending.items[--s->pending.count];
        JB_EACH (definition, next.symbol->definitions)
            use_macro(s, *definition, next.where);
        JB_EACH (each, next.symbol->declarations)
            if (!(*each)->parent && !(*each)->in_macro &&
                (jb_declaration_is_device(*each) || can_stay(*each)))
                keep(s, *each, JB_USED_AT_TOP);
    }
}

// Whether ## could make the name from pieces that are in use.
static bool can_be_pasted(const jb_code_base *code, const char *name)
{
    enum { LONGEST = 96 };
    bool starts[LONGEST + 1] = {true};
    size_t length = strlen(name);
    for (size_t from = 0; from < length && length <= LONGEST; from++)
        for (size_t to = from + 1; starts[from] && to <= length; to++) {
            const jb_symbol *piece = jb_symbol_find(code, name + from, to - from);
            starts[to] |= piece && (piece->uses || piece->parameter);
        }
    return length <= LONGEST && starts[length];
}

static bool use_pasted_names(selection *s)
{
    JB_EACH (each, s->code->symbols) {
        jb_symbol *symbol = *each;
        bool declares = symbol->traits & JB_WORD_COMPLETE && symbol->invoked;
        if (!symbol->uses && (symbol->declarations.count || symbol->definitions.count) &&
            can_be_pasted(s->code, symbol->name))
            use_symbol(s, symbol, declares ? JB_USED_AT_TOP : JB_USED_IN_CODE);
    }
    return s->pending.count > 0;
}

// A specialised std::is_integral also answers for std::is_integral_v.
static void use_std_specialisations(selection *s)
{
    jb_code_base *code = s->code;
    JB_EACH (each, code->declarations) {
        if (!jb_declaration_is_in_std(*each) || !(*each)->head.name->symbol)
            continue;
        jb_symbol *name = (*each)->head.name->symbol;
        if (jb_code_base_uses(code, jb_string_printf(code->arena, "%s_v", name->name)) ||
            jb_code_base_uses(code, jb_string_printf(code->arena, "%s_t", name->name)))
            use_symbol(s, name, JB_USED_IN_CODE);
        name->used_in_std |= name->uses != 0;
    }
}

static bool opens_known_namespace(const jb_code_base *code, const jb_declaration *declaration)
{
    const jb_token *name = declaration->head.first;
    while (name->length && !jb_token_is_name(name))
        name++;
    if (jb_token_is(name, "std"))
        return !jb_token_is(name + 1, "::");
    return name->length &&
           (name->symbol->is_namespace || !code->lacks_libraries || jb_token_is_macro(name) ||
            jb_token_among(name, "cooperative_groups cg nvcuda cub cuda"));
}

// Such as cub::NumericTraits<Mine>, which only the library names.
static bool specialises_library(const jb_declaration *declaration)
{
    static const char libraries[] = "cub cub::* cuda cuda::* thrust thrust::*";
    if (!must_specialise(declaration))
        return false;
    for (const jb_code_scope *scope = declaration->scope; scope; scope = scope->parent)
        if (jb_patterns_match(libraries, scope->name))
            return true;
    JB_EACH (token, declaration->tokens)
        if (*token < declaration->head.name && jb_token_among(*token, "cub cuda thrust"))
            return true;
    return false;
}

static bool is_root(const jb_code_base *code, const jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    bool nameless = head->is_operator || declaration->names_unknown || head->names.count == 0;
    if (head->kind == JB_DECLARES_NOTHING || code->input->device_only)
        return true;
    if (jb_declaration_is_device(declaration))
        return !code->input->only_wanted || head->kind != JB_DECLARES_FUNCTION || nameless;
    if (declaration->file && declaration->file->of_toolkit)
        return false;
    switch (head->kind) {
    case JB_DECLARES_USING_NAMESPACE: return opens_known_namespace(code, declaration);
    case JB_DECLARES_BY_MACRO:
        return !declaration->needs_host && head->first->symbol && head->first->symbol->invoked &&
               head->traits & JB_WORD_INHERITED & ~(unsigned)(JB_WORD_STATIC | JB_WORD_EXTERN);
    case JB_DECLARES_ASSERTION: return !declaration->needs_host;
    default:
        return ((head->is_operator || declaration->names_unknown) && can_stay(declaration)) ||
               specialises_library(declaration);
    }
}

void jb_code_base_select(jb_code_base *code)
{
    enum { MOST_PASTES = 8 };
    selection s = {code};
    const char *wanted = code->input->wanted ? code->input->wanted : "";
    use_tokens(&s, jb_tokens_read(code, wanted, wanted + strlen(wanted)));
    JB_EACH (each, code->declarations)
        if (!(*each)->parent && !(*each)->in_macro && is_root(code, *each))
            keep(&s, *each, JB_USED_AT_TOP);
    follow_uses(&s);
    use_std_specialisations(&s);
    follow_uses(&s);
    for (int round = 0; code->pastes && round < MOST_PASTES && use_pasted_names(&s); round++)
        follow_uses(&s);
}

bool jb_code_base_uses(const jb_code_base *code, const char *name)
{
    const jb_symbol *symbol = jb_symbol_find(code, name, strlen(name));
    return symbol && symbol->uses;
}
