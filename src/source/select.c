// Device code stays, with every type and constant that has a name that it uses. Where a doubt could
// change a kernel without an error, as with a specialisation or a class's layout, more stays.
#include <string.h>

#include "source/steps.h"

typedef struct selection {
    jb_code_base *code;
    const jb_prepare_input *input;
    JB_LIST(jb_symbol *) pending;
} selection;

static void keep(selection *s, jb_declaration *declaration);

static void use_symbol(selection *s, jb_symbol *symbol)
{
    if (!symbol->used)
        JB_PUSH(s->code->arena, s->pending, symbol);
    symbol->used = true;
}

static bool is_lambdas_auto(const jb_token *token)
{
    enum { LONGEST_LIST = 32 };
    if (!jb_token_is(token, "auto"))
        return false;
    for (int i = 0; i < LONGEST_LIST && token->length && !jb_token_among(token, "( ; { )"); i++)
        token--;
    return jb_token_is(token, "(") && jb_token_is(token - 1, "]");
}

// As in a.name or Class::name, or where a member or an enumerator gets its name.
static bool names_member(const jb_token *token)
{
    const jb_declaration *owner = token->owner;
    if (jb_token_among(token - 1, ". ->") &&
        !(owner && owner->head.parameters && jb_token_is(token - 1, "->") &&
          jb_token_among(token - 2, ") const noexcept")))
        return true;
    if (jb_token_is(token - 1, "::") && jb_token_is_name(token - 2) &&
        !token[-2].symbol->is_namespace) {
        JB_EACH (each, token[-2].symbol->declarations)
            if ((*each)->head.kind == JB_DECLARES_TYPE)
                return true;
    }
    if (!owner || owner->head.is_friend)
        return false;
    if (owner->head.traits & JB_WORD_ENUM && owner->head.kind == JB_DECLARES_TYPE)
        return jb_token_among(token - 1, "{ ,") && jb_token_among(token + 1, "= , }");
    return owner->parent && token == owner->head.name && !jb_token_is(token - 1, "::") &&
           owner->head.kind != JB_DECLARES_TYPE;
}

// A member may be defined outside its class.
static void use_member(selection *s, jb_symbol *symbol)
{
    if (!symbol->used_as_member)
        JB_PUSH(s->code->arena, s->pending, symbol);
    symbol->used_as_member = true;
}

static void use_token(selection *s, const jb_token *token)
{
    if (!token->symbol)
        return;
    s->code->has_generic_lambda |= token->owner && is_lambdas_auto(token);
    token->symbol->used_in_std |= jb_token_follows_std(token);
    token->symbol->used_as_template |= jb_token_is(token + 1, "<") && !jb_token_is(token - 1, "::");
    (names_member(token) ? use_member : use_symbol)(s, token->symbol);
}

static void use_tokens(selection *s, jb_tokens tokens)
{
    JB_EACH (token, tokens)
        use_token(s, token);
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

// These decide a class's layout, how it is passed, or what a trait says of it.
static bool shapes_its_class(const jb_declaration *member)
{
    const jb_token *owner = member->parent->head.name;
    JB_EACH (token, member->tokens)
        if (jb_token_among(*token, "override final"))
            return true;
    const jb_symbol *name = member->head.name ? member->head.name->symbol : NULL;
    return member->head.traits & JB_WORD_VIRTUAL || member->head.is_destructor ||
           (name && name->is_sought_member) || copies_its_class(member) ||
           (jb_declaration_is_constructor(member) && owner->symbol && owner->symbol->is_base);
}

static void keep_hollow(selection *s, jb_declaration *member)
{
    const jb_token *end = jb_token_closing(member->head.parameters);
    bool head_needs_host = member->needs_host && member->needs_host < end;
    member->hollow = !head_needs_host || member->head.traits & JB_WORD_VIRTUAL;
    JB_EACH (token, member->tokens)
        if (member->hollow && *token < end)
            use_token(s, *token);
}

static void select_member(selection *s, jb_declaration *member)
{
    const jb_head *head = &member->head;
    bool takes_room = (head->kind == JB_DECLARES_VARIABLE || head->instance) &&
                      !(head->traits & (JB_WORD_STATIC | JB_WORD_ALIAS));
    if (jb_declaration_is_device(member) || takes_room || can_stay(member))
        keep(s, member);
    else if (head->kind == JB_DECLARES_FUNCTION && head->parameters && shapes_its_class(member))
        keep_hollow(s, member);
}

static bool names_parameter(const jb_token *token)
{
    return jb_token_is_name(token) && jb_token_among(token + 1, ", ) [") &&
           (jb_token_traits(token - 1) & JB_WORD_TYPE ||
            jb_token_among(token - 1, "* & __restrict__") || jb_token_is_name(token - 1));
}

// A function's parameters hide whatever else has their names, which may be stale host code.
static void mark_parameters(const jb_declaration *function)
{
    jb_token *token = function->head.parameters;
    if (!token || function->head.kind != JB_DECLARES_FUNCTION)
        return;
    for (const jb_token *end = jb_token_closing(token);
         ++token < end && !jb_token_among(token, "= ( [ <");)
        if (names_parameter(token))
            token->symbol->parameter = token;
}

// So do its own numbers.
static bool names_local(const jb_declaration *function, const jb_token *token)
{
    return function->head.kind == JB_DECLARES_FUNCTION && jb_token_is_name(token) &&
           jb_token_is(token + 1, "=") &&
           jb_token_among(token - 1, "int long unsigned float double auto");
}

static bool is_parameter(const jb_token *token)
{
    const jb_token *declared = token->symbol ? token->symbol->parameter : NULL;
    return declared && declared->owner == token->owner && token >= declared &&
           !jb_token_among(token - 1, ":: . -> struct") && !jb_token_is(token + 1, "::");
}

static void keep(selection *s, jb_declaration *declaration)
{
    if (declaration->kept)
        return;
    declaration->kept = true;
    mark_parameters(declaration);
    JB_EACH (token, declaration->tokens) {
        if (s->input->only_wanted && names_local(declaration, *token))
            (*token)->symbol->parameter = *token;
        if (!is_parameter(*token))
            use_token(s, *token);
    }
    JB_EACH (member, declaration->members)
        select_member(s, *member);
}

// A constexpr overload that cannot stay is still declared, so that no other is chosen in its place.
static void select_outside_class(selection *s, jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    if (jb_declaration_is_device(declaration) || can_stay(declaration))
        keep(s, declaration);
    else if (head->kind == JB_DECLARES_FUNCTION && head->constexpr_word && head->parameters &&
             !head->qualifier && !head->specialises && head->name->symbol->declarations.count > 1)
        keep_hollow(s, declaration);
}

// Only the code below the source still has macros to expand.
static void follow_uses(selection *s)
{
    while (s->pending.count > 0) {
        const jb_symbol *symbol = s->pending.items[--s->pending.count];
        JB_EACH (definition, symbol->definitions)
            use_tokens(s, (*definition)->body);
        JB_EACH (each, symbol->declarations)
            if (!(*each)->parent && (symbol->used || (*each)->head.qualifier))
                select_outside_class(s, *each);
    }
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
            use_symbol(s, name);
        name->used_in_std |= name->used;
    }
}

static bool is_namespace_alias(const jb_symbol *symbol)
{
    JB_EACH (each, symbol->declarations)
        if ((*each)->head.kind == JB_DECLARES_ALIAS)
            return true;
    return false;
}

static bool opens_known_namespace(const jb_declaration *declaration)
{
    const jb_token *name = declaration->head.first;
    while (name->length && !jb_token_is_name(name))
        name++;
    if (jb_token_is(name, "std"))
        return !jb_token_is(name + 1, "::");
    return name->length &&
           (name->symbol->is_namespace || is_namespace_alias(name->symbol) ||
            jb_token_among(name, "cooperative_groups nvcuda wmma cub cuda cute cutlass"));
}

// Such as cub::NumericTraits<Mine>, which only the library names.
static bool specialises_library(const jb_declaration *declaration)
{
    static const char libraries[] =
        "cub cub::* cuda cuda::* thrust thrust::* cute cute::* cutlass cutlass::*";
    if (!must_specialise(declaration))
        return false;
    for (const jb_code_scope *scope = declaration->scope; scope; scope = scope->parent)
        if (jb_patterns_match(libraries, scope->name))
            return true;
    JB_EACH (token, declaration->tokens)
        if (*token < declaration->head.name &&
            jb_token_among(*token, "cub cuda thrust cute cutlass"))
            return true;
    return false;
}

// An operator or an assertion that is about the user's classes matters only if one of them stays.
static bool awaits_class(const jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    if (!head->is_operator && head->kind != JB_DECLARES_ASSERTION)
        return false;
    if (head->kind == JB_DECLARES_ALIAS)
        return false;
    const jb_token *end = head->parameters && head->is_operator ? jb_token_closing(head->parameters)
                                                                : *JB_LAST(declaration->tokens);
    bool names_class = false;
    for (const jb_token *token = head->is_operator ? head->name : head->first; token < end;
         token++) {
        bool is_parameters_name = head->is_operator && names_parameter(token);
        if (!jb_token_is_name(token) || is_parameters_name)
            continue;
        JB_EACH (each, token->symbol->declarations) {
            bool is_class = (*each)->head.kind == JB_DECLARES_TYPE && !(*each)->parent;
            if (is_class && (*each)->kept)
                return false;
            names_class |= is_class;
        }
    }
    return names_class;
}

static bool is_root(const jb_prepare_input *input, const jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    bool nameless = head->is_operator || head->names.count == 0;
    if (head->kind == JB_DECLARES_NOTHING || input->as_written)
        return true;
    if (input->only_wanted && awaits_class(declaration))
        return false;
    if (jb_declaration_is_device(declaration))
        return !input->only_wanted || head->kind != JB_DECLARES_FUNCTION || nameless;
    switch (head->kind) {
    case JB_DECLARES_USING_NAMESPACE: return opens_known_namespace(declaration);
    case JB_DECLARES_ASSERTION: return !declaration->needs_host;
    default:
        return (head->is_operator && can_stay(declaration)) || specialises_library(declaration);
    }
}

static bool lies_in(const jb_declaration *declaration, const char *namespace)
{
    for (const jb_code_scope *scope = declaration->scope; scope; scope = scope->parent)
        if (jb_string_ends(scope->name, namespace))
            return !declaration->parent;
    return false;
}

static bool has_name_of(const jb_declaration *declaration, const jb_token *name)
{
    const jb_token *own = declaration->head.name;
    if (!jb_token_is(name, "operator"))
        return true;
    return jb_token_is(own, "operator") && own[1].length == name[1].length &&
           *own[1].at == *name[1].at;
}

// `using space::name;` goes with the last thing of that name in the user's own namespace.
static bool imports_nothing(const jb_code_base *code, const jb_declaration *import)
{
    const jb_token *name = import->head.name;
    if (import->parent || !jb_token_is(import->head.first, "using") || import->head.assigned ||
        !name || !jb_token_is(name - 1, "::") || !jb_token_is_name(name - 2) ||
        !name[-2].symbol->is_namespace || import->head.kind != JB_DECLARES_ALIAS)
        return false;
    bool is_operator = jb_token_is(name, "operator"), was_there = false;
    jb_declaration **all =
        is_operator ? code->declarations.items : name->symbol->declarations.items;
    size_t count = is_operator ? code->declarations.count : name->symbol->declarations.count;
    for (size_t i = 0; i < count && all[i] != import; i++) {
        if (!has_name_of(all[i], name) || !lies_in(all[i], name[-2].symbol->name))
            continue;
        if (all[i]->kept || all[i]->hollow)
            return false;
        was_there = true;
    }
    return was_there || is_operator;
}

void jb_code_base_select(jb_code_base *code, const jb_prepare_input *input)
{
    selection s = {code, input};
    const char *wanted = input->wanted ? input->wanted : "";
    use_tokens(&s, jb_tokens_read(code, wanted, wanted + strlen(wanted)));
    JB_EACH (line, code->lines)
        if (jb_string_starts(line->argument, "unroll") && line->kind == JB_LINE_BOUND_PRAGMA)
            use_tokens(&s, jb_tokens_read(code, line->argument + strlen("unroll"), line->end));
    for (bool grew = true; grew;) {
        follow_uses(&s);
        grew = false;
        JB_EACH (each, code->declarations)
            if (!(*each)->parent && !(*each)->kept && is_root(input, *each)) {
                keep(&s, *each);
                grew = true;
            }
    }
    use_std_specialisations(&s);
    follow_uses(&s);
    JB_EACH (each, code->declarations)
        (*each)->kept = (*each)->kept && !imports_nothing(code, *each);
}
