// Turns parameters into sizes, values and buffers.
#include <string.h>

#include "init/draft.h"

enum { DEEPEST_FIELD = 4, MOST_FIELDS = 256 };

// Stands for the product of the sizes until all of them are known.
#define COUNT "\x01"

static bool is_size(const jb_variable *variable, const char *name)
{
    static const char *const others[] = {"seed", "offset", "flag", "mode",  "iter", "round",
                                         "mask", "shift",  "pad",  "start", "step", "radius"};
    for (size_t i = 0; i < JB_COUNT(others); i++)
        if (strcasestr(name, others[i]))
            return false;
    return !variable->is_enum && !jb_scalar_is_floating(variable->type.scalar) &&
           variable->type.scalar && jb_scalar_size(variable->type.scalar) >= 4;
}

static const char *add_number(jb_draft *draft, const jb_variable *variable, const char *wanted)
{
    const char *name = jb_draft_name(draft, wanted);
    bool is_one = jb_scalar_is_floating(variable->type.scalar) || strcasestr(name, "iter") ||
                  strcasestr(name, "round") || strcasestr(name, "step");
    if (is_size(variable, name))
        JB_PUSH(draft->arena, draft->sizes, name);
    else
        jb_text_printf(&draft->lets, "  %s: %d # a guess, for the %s\n", name, is_one,
                       variable->spelling);
    return name;
}

// Every mention in the body is `name[...] =`.
static bool is_only_written(const jb_draft *draft, const jb_token *name)
{
    bool written = false;
    JB_EACH (each, draft->kernel->declaration->tokens) {
        jb_token *token = *each;
        if (token->symbol != name->symbol || token == name)
            continue;
        if (!jb_token_is(token + 1, "["))
            return false;
        const jb_token *closing = jb_token_closing(token + 1);
        if (!closing->length || !jb_token_is(closing + 1, "="))
            return false;
        written = true;
    }
    return written;
}

// Outputs are compared field by field, which takes a plain struct.
static bool can_be_checked(const jb_variable *variable)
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

static const char *add_buffer(jb_draft *draft, const jb_variable *variable, const char *wanted)
{
    const char *name = jb_draft_name(draft, wanted);
    bool is_void = jb_string_equal(variable->spelling, "void"),
         is_output = variable->name && is_only_written(draft, variable->name);
    const char *role = variable->is_const          ? "in"
                       : !can_be_checked(variable) ? "scratch"
                       : is_output                 ? "out"
                                                   : "inout",
               *why = variable->is_const          ? "it is const"
                      : !can_be_checked(variable) ? "not const, but too complex a type to check"
                      : is_output                 ? "not const, and only written"
                                                  : "not const; 'out' if it is never read";
    jb_text_printf(&draft->args,
                   "  - {name: %s, type: %s, count: " COUNT ", role: %s} # guessed: %s%s\n", name,
                   is_void ? "u8" : jb_yaml_scalar(draft->arena, variable->spelling), role, why,
                   is_void ? "; void * hides its type" : "");
    return name;
}

static const char *add_tensor_map(jb_draft *draft, const char *wanted)
{
    const char *name = jb_draft_name(draft, wanted),
               *buffer = jb_draft_name(draft, jb_string_printf(draft->arena, "%s_data", wanted));
    jb_text_printf(
        &draft->args,
        "  - {name: %s, type: float, count: 1024 * 1024, role: inout} # all a guess\n"
        "  - {name: %s, tensor_map: {of: %s, dims: [1024, 1024], box: [32, 32]}} # too\n",
        buffer, name, buffer);
    return name;
}

static const char *write_value(jb_draft *draft, const jb_variable *variable, const char *name,
                               int depth);

static void write_fields(jb_draft *draft, const jb_declaration *member, jb_text *fields, int depth)
{
    const jb_head *head = &member->head;
    jb_token *first = head->first, *name = head->name;
    if (head->kind != JB_DECLARES_VARIABLE || head->traits & JB_WORD_STATIC || head->has_body ||
        !name || jb_declaration_mentions(member, ": ( ["))
        return;
    jb_variable variable =
        jb_variable_read(draft, (jb_tokens){first, (size_t)(name - first) + 1, 0});
    int shared_pointers = variable.pointers - jb_token_is(name - 1, "*");
    JB_EACH (each, head->names) {
        variable.name = NULL;
        variable.pointers = shared_pointers + jb_token_is(*each - 1, "*");
        const char *field = (*each)->symbol->name,
                   *value = ++draft->fields_read < MOST_FIELDS
                                ? write_value(draft, &variable, field, depth + 1)
                                : NULL;
        if (!value)
            continue;
        jb_text_separate(fields, ", ");
        jb_text_printf(fields, "%s: %s", field, value);
    }
}

// NULL if no field can be set.
static const char *write_struct(jb_draft *draft, const jb_variable *variable, int depth)
{
    const jb_declaration *record = variable->record;
    jb_choices outer = draft->choices;
    draft->choices = variable->record_choices;
    jb_text fields = {.arena = draft->arena};
    bool is_public = jb_declaration_mentions(record, "struct union");
    JB_EACH (member, record->members) {
        if (jb_declaration_mentions(*member, "public private protected"))
            is_public = jb_declaration_mentions(*member, "public");
        else if (is_public && depth < DEEPEST_FIELD)
            write_fields(draft, *member, &fields, depth);
    }
    draft->choices = outer;
    return fields.length ? jb_string_printf(draft->arena, "{%s}", fields.data) : NULL;
}

static const char *write_value(jb_draft *draft, const jb_variable *variable, const char *name,
                               int depth)
{
    static const char *const ones[] = {"[1]", "[1, 1]", "[1, 1, 1]", "[1, 1, 1, 1]"};
    int lanes = jb_string_equal(variable->spelling, "dim3") ? 3 : variable->type.lanes;
    if (variable->pointers > 0)
        return variable->pointers == 1 ? add_buffer(draft, variable, name) : "null";
    if (variable->record)
        return write_struct(draft, variable, depth);
    if (lanes > 1)
        return ones[lanes - 1];
    return depth == 0 || variable->type.scalar || variable->is_enum
               ? add_number(draft, variable, name)
               : NULL;
}

static const char *add_parameter(jb_draft *draft, jb_tokens tokens, size_t index)
{
    jb_variable variable = jb_variable_read(draft, tokens);
    const char *wanted = variable.name ? variable.name->symbol->name
                                       : jb_string_printf(draft->arena, "arg%zu", index + 1);
    if (variable.pointers == 0 && jb_string_equal(variable.spelling, "CUtensorMap"))
        return add_tensor_map(draft, wanted);
    const char *value = write_value(draft, &variable, wanted, 0);
    if (variable.pointers > 1)
        jb_text_printf(&draft->args,
                       "  # %s is passed as null: a spec cannot build what it points to\n", wanted);
    if (value && *value != '{' && *value != '[')
        return value;
    const char *name = jb_draft_name(draft, wanted);
    jb_text_printf(&draft->args, "  - {name: %s, type: %s, value: %s} # %s\n", name,
                   jb_yaml_scalar(draft->arena, variable.spelling), value ? value : "0",
                   value ? "a guess; what it leaves out is 0" : "it has no field to set");
    return name;
}

void jb_draft_arguments(jb_draft *draft)
{
    enum { MOST_FACTORS = 6 };
    jb_stretches parameters = draft->kernel->parameters;
    for (size_t i = 0; i < parameters.count; i++) {
        const char *passed = add_parameter(draft, parameters.items[i], i);
        JB_PUSH(draft->arena, draft->pass, passed);
    }
    if (draft->sizes.count == 0)
        JB_PUSH(draft->arena, draft->sizes, jb_draft_name(draft, "n"));
    jb_strings factors = draft->sizes;
    factors.count = factors.count < MOST_FACTORS ? factors.count : MOST_FACTORS;
    draft->count = jb_strings_join(draft->arena, factors, " * ");
    // One size may be the side of a square.
    if (factors.count == 1 && jb_draft_uses_axis(draft, "y"))
        draft->count = jb_string_printf(draft->arena, "%s * %s", draft->count, draft->count);
    jb_text args = {.arena = draft->arena};
    for (const char *at = jb_text_string(&draft->args); *at; at++)
        if (*at == *COUNT)
            jb_text_add(&args, draft->count);
        else
            jb_text_append(&args, at, 1);
    draft->args = args;
}
