// Reads a parameter's or a field's type, through typedefs and template parameters.
#include <string.h>

#include "init/draft.h"

enum { DEEPEST_ALIAS = 16 };

static const char decorations[] = "const volatile __restrict__ __restrict restrict "
                                  "__grid_constant__ register mutable struct class enum union "
                                  "typedef";

static const jb_choice *choice_of(const jb_draft *draft, const jb_token *token)
{
    JB_EACH (choice, draft->choices)
        if (token->symbol && choice->symbol == token->symbol)
            return choice;
    return NULL;
}

static bool encloses_kernel(const jb_draft *draft, const jb_code_scope *scope)
{
    const char *prefix = jb_qualify(draft->arena, scope, "");
    return jb_string_starts(draft->kernel->name, prefix);
}

// The last one that the kernel sees, or else any.
static const jb_declaration *find_declaration(const jb_draft *draft, const jb_token *name)
{
    const jb_declaration *found = NULL;
    JB_EACH (each, name->symbol->declarations) {
        const jb_head *head = &(*each)->head;
        bool is_forward = head->kind == JB_DECLARES_TYPE && !head->has_body;
        bool is_type = head->kind == JB_DECLARES_TYPE || head->kind == JB_DECLARES_ALIAS;
        if (!(is_type || head->traits & (JB_WORD_CONST | JB_WORD_CONSTEXPR | JB_WORD_ENUM)) ||
            (found && (is_forward || head->specialises)))
            continue;
        if (!found || (!(*each)->parent && encloses_kernel(draft, (*each)->scope)))
            found = *each;
    }
    return found;
}

// A name that was written inside a namespace must be qualified outside it.
static const char *spell_name(const jb_draft *draft, const jb_token *token)
{
    const jb_choice *choice = choice_of(draft, token);
    if (choice)
        return choice->spelling;
    const jb_token *last = token;
    while (last->symbol->is_namespace && jb_token_is(last + 1, "::") && jb_token_is_name(last + 2))
        last += 2;
    const jb_declaration *declaration = find_declaration(draft, last);
    if (!declaration || declaration->parent)
        return token->symbol->name;
    const char *whole = jb_qualify(draft->arena, declaration->scope, last->symbol->name),
               *written = jb_tokens_text(
                   draft->arena, (jb_tokens){(jb_token *)token, (size_t)(last - token) + 1, 0});
    size_t missing = jb_string_ends(whole, written) ? strlen(whole) - strlen(written) : 0;
    return jb_string_printf(draft->arena, "%.*s%s", (int)missing, whole, token->symbol->name);
}

const char *jb_draft_spell(const jb_draft *draft, jb_tokens tokens)
{
    jb_text text = {.arena = draft->arena};
    JB_EACH (token, tokens) {
        if ((token->symbol && token[-1].symbol) || jb_token_is(token - 1, ","))
            jb_text_separate(&text, " ");
        if (token->symbol && jb_token_is_name(token) && !jb_token_is(token - 1, "::"))
            jb_text_add(&text, spell_name(draft, token));
        else
            jb_text_append(&text, token->at, token->length);
    }
    return jb_text_string(&text);
}

// The tokens of the type itself. The rest gives the variable its name and its pointers.
static jb_tokens take_apart(const jb_draft *draft, jb_tokens tokens, jb_variable *variable)
{
    jb_tokens base = jb_tokens_start(draft->code);
    int angles = 0;
    JB_EACH (token, tokens) {
        const jb_token *previous = JB_LAST(base);
        bool is_outside = angles == 0;
        angles += jb_token_is(token, "<") - jb_token_is(token, ">");
        if (!is_outside) {
            JB_PUSH(draft->arena, base, *token);
        } else if (jb_token_among(token, "= : ; {")) {
            break;
        } else if (jb_token_traits(token) & JB_WORD_ATTRIBUTE && jb_token_is(token + 1, "(")) {
            token = jb_token_closing(token + 1);
        } else if (jb_token_among(token, "[ (")) {
            variable->pointers += jb_token_is(token, "[") ? variable->pointers == 0 : 2;
            token = jb_token_closing(token);
        } else if (jb_token_among(token, "* &")) {
            variable->pointers++;
        } else if (jb_token_among(token, decorations)) {
            variable->is_const |= jb_token_is(token, "const") && variable->pointers == 0;
        } else if (jb_token_is_name(token) && previous->length &&
                   !jb_token_among(previous, ":: typename")) {
            variable->name = token;
        } else {
            JB_PUSH(draft->arena, base, *token);
        }
    }
    jb_tokens_finish(draft->code, &base);
    return base;
}

// What `typedef X name;` or `using name = X;` stands for; no tokens if it is more than that.
static jb_tokens aliased(const jb_declaration *alias)
{
    jb_token *first = alias->head.first, *last = *JB_LAST(alias->tokens);
    if (alias->head.kind != JB_DECLARES_ALIAS || alias->head.template_parameters ||
        alias->head.names.count != 1 || alias->parent)
        return (jb_tokens){0};
    if (jb_token_is(first, "using") && (last - first < 4 || !jb_token_is(first + 2, "=")))
        return (jb_tokens){0};
    first += jb_token_is(first, "using") ? 3 : 0;
    return (jb_tokens){first, (size_t)(last - first), 0};
}

static jb_choices bind_arguments(const jb_draft *draft, const jb_declaration *record,
                                 const jb_token *name)
{
    jb_choices choices = {0};
    if (!record->head.template_parameters || !jb_token_is(name + 1, "<"))
        return choices;
    jb_stretches formals = jb_list_split(draft->arena, record->head.template_parameters),
                 actuals = jb_list_split(draft->arena, (jb_token *)name + 1);
    for (size_t i = 0; i < formals.count && i < actuals.count; i++) {
        jb_tokens actual = actuals.items[i];
        if (formals.items[i].count < 2 || actual.count == 0)
            continue;
        const jb_choice *outer = choice_of(draft, JB_LAST(actual));
        const char *spelling = jb_draft_spell(draft, actual);
        JB_PUSH(draft->arena, choices,
                (jb_choice){formals.items[i].items[1].symbol, NULL, outer ? outer->value : spelling,
                            spelling});
    }
    return choices;
}

static void resolve(const jb_draft *draft, jb_tokens base, jb_variable *variable, int depth)
{
    const jb_token *name = base.items;
    while (jb_token_is(name + (name->length > 0), "::") && name[2].length)
        name += 2;
    const jb_choice *choice = base.count == 1 ? choice_of(draft, name) : NULL;
    if (depth == 0 || !variable->spelling)
        variable->spelling = jb_draft_spell(draft, base);
    variable->type =
        jb_type_find(draft->arena, choice ? choice->value : jb_draft_spell(draft, base));
    variable->is_const |= choice && jb_string_starts(choice->spelling, "const ");
    if (choice && !variable->type.scalar && depth < DEEPEST_ALIAS) {
        const char *value = choice->value;
        resolve(draft,
                take_apart(draft, jb_tokens_read(draft->code, value, value + strlen(value)),
                           &(jb_variable){0}),
                variable, depth + 1);
        return;
    }
    const jb_declaration *declaration =
        jb_token_is_name(name) && !choice && !jb_token_is(base.items, "typename")
            ? find_declaration(draft, name)
            : NULL;
    if (!declaration || depth >= DEEPEST_ALIAS)
        return;
    jb_tokens meaning = aliased(declaration);
    variable->is_enum = declaration->head.traits & JB_WORD_ENUM;
    if (declaration->head.has_body && !variable->is_enum) {
        variable->record = declaration;
        variable->record_choices = bind_arguments(draft, declaration, name);
    }
    if (meaning.count == 0)
        return;
    jb_variable inner = {0};
    jb_tokens inner_base = take_apart(draft, meaning, &inner);
    variable->is_const = inner.pointers ? inner.is_const : variable->is_const || inner.is_const;
    variable->pointers += inner.pointers;
    variable->spelling = NULL;
    resolve(draft, inner_base, variable, depth + 1);
}

jb_variable jb_variable_read(const jb_draft *draft, jb_tokens tokens)
{
    jb_variable variable = {0};
    resolve(draft, take_apart(draft, tokens, &variable), &variable, 0);
    return variable;
}

const char *jb_draft_spell_types(const jb_draft *draft, jb_stretches parameters)
{
    jb_strings types = {0};
    JB_EACH (parameter, parameters) {
        jb_variable variable = {0};
        take_apart(draft, *parameter, &variable);
        jb_tokens type = jb_tokens_start(draft->code);
        for (const jb_token *token = parameter->items;
             token < parameter->items + parameter->count && !jb_token_is(token, "="); token++)
            if (token != variable.name &&
                !jb_token_among(token, "__restrict__ __restrict __grid_constant__") &&
                !(jb_token_is(token, "const") &&
                  (variable.pointers == 0 ||
                   (jb_token_is(token - 1, "*") && !jb_token_is(token + 1, "*")))))
                JB_PUSH(draft->arena, type, *token);
        jb_tokens_finish(draft->code, &type);
        JB_PUSH(draft->arena, types, jb_draft_spell(draft, type));
    }
    return types.count > 0 ? jb_strings_join(draft->arena, types, ", ") : "void";
}

bool jb_variable_is_plain(const jb_variable *variable)
{
    const jb_declaration *record = variable->record;
    if (!record)
        return true;
    JB_EACH (member, record->members)
        if (jb_declaration_is_constructor(*member) || (*member)->head.traits & JB_WORD_VIRTUAL ||
            ((*member)->head.kind == JB_DECLARES_VARIABLE &&
             jb_declaration_mentions(*member, ":")) ||
            jb_declaration_mentions(*member, "private protected union"))
            return false;
    return !jb_declaration_mentions(record, ": union");
}
