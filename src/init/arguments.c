// Turns parameters into sizes, values and buffers.
#include <inttypes.h>
#include <string.h>

#include "binary/symbols.h"
#include "init/draft.h"
#include "spec/spec.h"

enum { DEEPEST_FIELD = 4, MOST_FIELDS = 256 };

// A buffer's line is written last, once all the sizes are known.
typedef struct pending_buffer {
    jb_variable variable;
    const char *name;
    jb_tokens passed;
} pending_buffer;

typedef struct reading {
    jb_draft *draft;
    JB_LIST(pending_buffer) buffers;
    jb_tokens passed; // by the launcher, for the parameter that is being read
    size_t fields_read;
} reading;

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

static const char *add_number(reading *r, const jb_variable *variable, const char *wanted)
{
    jb_draft *draft = r->draft;
    const char *name = jb_draft_name(draft, wanted);
    int64_t value = 0;
    bool is_known = jb_draft_constant(draft, r->passed, &value) && value >= 0 && value <= INT32_MAX;
    if (is_size(variable, name) && (!is_known || value > 0)) {
        JB_PUSH(draft->arena, draft->sizes,
                (jb_size){name, variable->name ? variable->name->symbol : NULL, value, is_known});
        jb_draft_bind(draft, r->passed, name);
        return name;
    }
    bool is_one = jb_scalar_is_floating(variable->type.scalar) || strcasestr(name, "iter") ||
                  strcasestr(name, "round") || strcasestr(name, "step");
    jb_text_printf(&draft->lets, "  %s: %" PRId64 " # %s, for the %s\n", name,
                   is_known ? value : is_one, is_known ? "as the file launches it" : "a guess",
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

static const char *add_buffer(reading *r, const jb_variable *variable, const char *wanted)
{
    JB_PUSH(r->draft->arena, r->buffers,
            (pending_buffer){*variable, jb_draft_name(r->draft, wanted), r->passed});
    return JB_LAST(r->buffers)->name;
}

// With the reason for it.
static const char *choose_role(const jb_draft *draft, const jb_variable *variable)
{
    if (variable->is_const)
        return "in} # const";
    if (!jb_variable_is_plain(variable))
        return "scratch} # too complex a type to check";
    if (variable->name && is_only_written(draft, variable->name))
        return "out} # only written";
    return "inout} # a guess: 'out' if it is never read";
}

static void write_buffer(const jb_draft *draft, const pending_buffer *own, jb_text *lines)
{
    const jb_variable *variable = &own->variable;
    bool is_void = jb_string_equal(variable->spelling, "void");
    jb_count count = jb_draft_count(draft, variable, own->name, own->passed);
    jb_text_printf(lines, "  - {name: %s, type: %s, count: %s, role: %s; the count is %s%s\n",
                   own->name, is_void ? "u8" : jb_yaml_scalar(draft->arena, variable->spelling),
                   count.count, choose_role(draft, variable), count.origin,
                   is_void ? "; the type is UNKNOWN" : "");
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

static const char *write_value(reading *r, const jb_variable *variable, const char *name,
                               int depth);

static void write_fields(reading *r, const jb_declaration *member, jb_text *fields, int depth)
{
    jb_draft *draft = r->draft;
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
                   *value = ++r->fields_read < MOST_FIELDS
                                ? write_value(r, &variable, field, depth + 1)
                                : NULL;
        if (!value)
            continue;
        jb_text_separate(fields, ", ");
        jb_text_printf(fields, "%s: %s", field, value);
    }
}

// NULL if no field can be set.
static const char *write_struct(reading *r, const jb_variable *variable, int depth)
{
    jb_draft *draft = r->draft;
    const jb_declaration *record = variable->record;
    jb_choices outer = draft->choices;
    draft->choices = variable->record_choices;
    r->passed = (jb_tokens){0};
    jb_text fields = {.arena = draft->arena};
    bool is_public = jb_declaration_mentions(record, "struct union");
    JB_EACH (member, record->members) {
        if (jb_declaration_mentions(*member, "public private protected"))
            is_public = jb_declaration_mentions(*member, "public");
        else if (is_public && depth < DEEPEST_FIELD)
            write_fields(r, *member, &fields, depth);
    }
    draft->choices = outer;
    return fields.length ? jb_string_printf(draft->arena, "{%s}", fields.data) : NULL;
}

static const char *write_value(reading *r, const jb_variable *variable, const char *name, int depth)
{
    static const char *const ones[] = {"[1]", "[1, 1]", "[1, 1, 1]", "[1, 1, 1, 1]"};
    int lanes = jb_string_equal(variable->spelling, "dim3") ? 3 : variable->type.lanes;
    if (variable->pointers > 0)
        return variable->pointers == 1 ? add_buffer(r, variable, name) : "null";
    if (variable->record)
        return write_struct(r, variable, depth);
    if (lanes > 1)
        return ones[lanes - 1];
    return depth == 0 || variable->type.scalar || variable->is_enum ? add_number(r, variable, name)
                                                                    : NULL;
}

static const char *add_parameter(reading *r, const jb_variable *variable, bool is_opaque)
{
    jb_draft *draft = r->draft;
    const char *wanted = variable->name
                             ? variable->name->symbol->name
                             : jb_string_printf(draft->arena, "arg%zu", draft->pass.count + 1);
    if (draft->kernel->is_launcher && variable->pointers == 0 &&
        jb_patterns_match("cudaStream_t CUstream", variable->spelling))
        return JB_STREAM_WORD;
    if (variable->pointers == 0 &&
        jb_patterns_match("CUtensorMap CUtensorMap_st", variable->spelling))
        return add_tensor_map(draft, wanted);
    const char *value = is_opaque ? NULL : write_value(r, variable, wanted, 0);
    if (variable->pointers > 1)
        jb_text_printf(&draft->args, "  # %s is passed as null: what it points to is UNKNOWN\n",
                       wanted);
    if (value && *value != '{' && *value != '[')
        return value;
    const char *name = jb_draft_name(draft, wanted), *remark = "a guess; what it leaves out is 0";
    if (!value)
        remark = variable->record && variable->record->members.count == 0
                     ? "it has no field to set"
                     : "UNKNOWN, so all its bytes are 0";
    jb_text_printf(&draft->args, "  - {name: %s, type: %s, value: %s} # %s\n", name,
                   jb_yaml_scalar(draft->arena, variable->spelling), value ? value : "{}", remark);
    return name;
}

// The parameters' types, as the kernel's symbol has them.
static jb_stretches demangle_types(const jb_draft *draft, const jb_kernel *compiled)
{
    const char *plain =
        jb_without_hidden_scopes(draft->arena, jb_symbol_signature(draft->arena, compiled->symbol));
    jb_tokens tokens = jb_tokens_read(draft->code, plain, plain + strlen(plain));
    JB_EACH (token, tokens)
        if (jb_token_is(token, "(") && jb_token_closing(token) == JB_LAST(tokens))
            return jb_list_split(draft->arena, token);
    return (jb_stretches){0};
}

// Keeps what was read only where the compiler agrees. Says whether it is a struct.
static bool correct(const jb_draft *draft, jb_variable *variable, const jb_type_facts *facts,
                    jb_tokens type)
{
    bool is_struct = !facts->pointer && !facts->scalar;
    bool has_lanes =
        facts->scalar && !facts->pointer && facts->size != (int64_t)jb_scalar_size(facts->scalar);
    bool agrees = facts->scalar && variable->type.scalar == facts->scalar &&
                  variable->pointers == facts->pointer;
    if (agrees)
        return false;
    const char *spelling = facts->scalar ? jb_scalar_name(facts->scalar) : "void";
    if (is_struct || has_lanes)
        spelling = type.count > 0 ? jb_variable_read(draft, type).spelling : variable->spelling;
    *variable = (jb_variable){variable->name, spelling ? spelling : "void",
                              jb_type_find(draft->arena, spelling ? spelling : "void"),
                              .pointers = facts->pointer, .is_const = facts->to_const};
    return is_struct || (has_lanes && !variable->type.scalar);
}

// Those that the launcher does not give are chosen so that their product stays near a million.
static void choose_sizes(jb_draft *draft)
{
    static const int64_t values[] = {1 << 20, 1024, 128, 32, 16, 8};
    enum { MOST_FACTORS = 6 };
    if (draft->sizes.count == 0)
        JB_PUSH(draft->arena, draft->sizes, (jb_size){jb_draft_name(draft, "n")});
    jb_strings factors = {0};
    JB_EACH (size, draft->sizes)
        if (factors.count < MOST_FACTORS)
            JB_PUSH(draft->arena, factors, size->name);
    // One size may be the side of a square.
    if (factors.count == 1 && jb_draft_uses_axis(draft, "y"))
        JB_PUSH(draft->arena, factors, draft->sizes.items->name);
    draft->elements = jb_strings_join(draft->arena, factors, " * ");
    JB_EACH (size, draft->sizes)
        size->value =
            size->from_launch ? size->value : values[factors.count > 0 ? factors.count - 1 : 0];
}

void jb_draft_arguments(jb_draft *draft, const jb_kernel *compiled)
{
    reading r = {draft};
    jb_stretches declared = draft->kernel->parameters, passed = draft->use.arguments,
                 types = compiled ? demangle_types(draft, compiled) : (jb_stretches){0};
    size_t count = compiled ? compiled->parameters.count : declared.count;
    for (size_t i = 0; i < count; i++) {
        jb_variable variable =
            i < declared.count ? jb_variable_read(draft, declared.items[i]) : (jb_variable){0};
        bool is_opaque = compiled && correct(draft, &variable, &compiled->parameters.items[i],
                                             i < types.count ? types.items[i] : (jb_tokens){0});
        r.passed = i < passed.count ? passed.items[i] : (jb_tokens){0};
        const char *name = add_parameter(&r, &variable, is_opaque);
        JB_PUSH(draft->arena, draft->pass, name);
    }
    choose_sizes(draft);
    jb_text lines = {.arena = draft->arena};
    JB_EACH (own, r.buffers)
        write_buffer(draft, own, &lines);
    jb_text_add(&lines, jb_text_string(&draft->args));
    draft->args = lines;
}
