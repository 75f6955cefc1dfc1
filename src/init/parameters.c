// Names and members come from reading the source; every size, offset and format from the compiler.
#include "init/parameters.h"

#include <string.h>

#include "binary/symbols.h"
#include "init/write.h"

enum { DEEPEST_FIELD = 6, MOST_FIELDS = 256 };

// One build's questions. Each has a build of its own, since the compiler may refuse any.
typedef struct inquiry {
    jb_request request;
    JB_LIST(struct question {
        jb_field *field;
        bool is_of_target;
    })
    questions;
    jb_field *root;
    jb_build *build;
} inquiry;

typedef struct reading {
    jb_arena *arena;
    jb_pool *pool;
    jb_request request;
    jb_draft draft;
    jb_choices template_arguments;
    JB_LIST(inquiry *) inquiries;
} reading;

jb_element jb_element_of(jb_scalar scalar)
{
    return scalar ? (jb_element){jb_scalar_name(scalar), scalar, jb_scalar_size(scalar)}
                  : (jb_element){0};
}

static inquiry *start_inquiry(reading *r, jb_field *root)
{
    JB_PUSH(r->arena, r->inquiries, JB_CLONE(r->arena, &((inquiry){r->request, .root = root})));
    return *JB_LAST(r->inquiries);
}

static void ask(reading *r, inquiry *own, const char *type, const char *path,
                struct question question)
{
    JB_PUSH(r->arena, own->request.layouts, (jb_layout_query){type, path});
    JB_PUSH(r->arena, own->questions, question);
}

// With the template's arguments in place of its parameters.
static const char *spell(const reading *r, const jb_variable *variable)
{
    jb_text text = {.arena = r->arena};
    for (const char *at = variable->spelling ? variable->spelling : ""; *at;) {
        size_t length = *at == '$' ? 1 + jb_name_length(at + 1) : 1;
        const char *part = jb_string_slice(r->arena, at, length);
        JB_EACH (choice, r->template_arguments)
            part = *at == '$' && jb_string_equal(choice->spelling, part) ? choice->value : part;
        jb_text_add(&text, part);
        at += length;
    }
    return text.data;
}

static bool read_members(reading *r, const jb_variable *whole, jb_field *field, const char *path,
                         inquiry *own, int depth);

// The field must stay where it is from now on.
static bool describe(reading *r, const jb_variable *variable, jb_field *field, const char *path,
                     inquiry *own, int depth)
{
    field->type = spell(r, variable);
    if (variable->pointers == 2)
        field->target = jb_element_of(variable->type.scalar);
    if (variable->pointers == 1 && variable->record && jb_variable_is_plain(variable) &&
        field->type)
        ask(r, start_inquiry(r, NULL), field->type, "", (struct question){field, true});
    if (variable->pointers > 0 || !variable->record)
        return true;
    return depth < DEEPEST_FIELD && read_members(r, variable, field, path, own, depth + 1);
}

static bool is_data(const jb_declaration *member)
{
    return member->head.kind == JB_DECLARES_VARIABLE && !(member->head.traits & JB_WORD_STATIC);
}

static bool read_member(reading *r, const jb_declaration *member, jb_field *whole, const char *path,
                        inquiry *own, int depth)
{
    const jb_head *head = &member->head;
    jb_variable variable = jb_variable_read(
        &r->draft, (jb_tokens){head->first, (size_t)(head->name - head->first) + 1, 0});
    int shared_pointers = variable.pointers - jb_token_is(head->name - 1, "*");
    JB_EACH (name, head->names) {
        jb_field *field = &whole->fields.items[whole->fields.count++];
        const char *own_path =
            jb_string_printf(r->arena, "%s%s%s", path, *path ? "." : "", (*name)->symbol->name);
        field->name = (*name)->symbol->name;
        variable.pointers = shared_pointers + jb_token_is(*name - 1, "*");
        ask(r, own, own->root->type, own_path, (struct question){field});
        if (own->questions.count > MOST_FIELDS ||
            !describe(r, &variable, field, own_path, own, depth))
            return false;
    }
    return true;
}

static bool read_members(reading *r, const jb_variable *whole, jb_field *field, const char *path,
                         inquiry *own, int depth)
{
    size_t count = 0;
    bool is_whole = !jb_declaration_mentions(whole->record, ": union");
    JB_EACH (member, whole->record->members) {
        const jb_head *head = &(*member)->head;
        is_whole &= !jb_declaration_mentions(*member, "union") &&
                    (!is_data(*member) ||
                     (head->name && !head->has_body && !jb_declaration_mentions(*member, ":")));
        count += is_data(*member) ? head->names.count : 0;
    }
    field->fields.items = JB_NEW_ARRAY(r->arena, jb_field, count);
    jb_choices outer = r->draft.choices;
    r->draft.choices = whole->record_choices;
    JB_EACH (member, whole->record->members)
        is_whole =
            is_whole && (!is_data(*member) || read_member(r, *member, field, path, own, depth));
    r->draft.choices = outer;
    return is_whole;
}

static void read_parameters(reading *r, const jb_kernel *compiled, jb_fields *parameters)
{
    jb_stretches declared = r->draft.kernel->parameters;
    JB_EACH (facts, compiled->parameters)
        JB_PUSH(r->arena, *parameters, (jb_field){.facts = *facts});
    // A pack stands for any number of them.
    for (size_t i = 0; i < declared.count && declared.count == parameters->count; i++) {
        jb_field *field = &parameters->items[i];
        jb_variable variable = jb_variable_read(&r->draft, declared.items[i]);
        field->name = variable.name ? variable.name->symbol->name : NULL;
        inquiry *own = start_inquiry(r, field);
        if (!describe(r, &variable, field, "", own, 0) || !field->type)
            own->questions.count = field->fields.count = 0;
    }
}

static bool take_answers(reading *r, const inquiry *own, jb_error *error)
{
    const jb_binary *binary;
    if (!jb_pool_wait(r->pool, own->build, &binary, error))
        return false;
    if (binary->outcome != JB_BUILD_OK && own->root)
        own->root->fields.count = 0;
    for (size_t i = 0; binary->outcome == JB_BUILD_OK && i < own->questions.count; i++) {
        struct question question = own->questions.items[i];
        jb_type_facts facts = binary->layouts.items[i];
        if (question.is_of_target)
            question.field->target =
                (jb_element){question.field->type, JB_SCALAR_NONE, (size_t)facts.size};
        else
            question.field->facts = facts;
    }
    return true;
}

static bool ask_compiler(reading *r, jb_error *error)
{
    JB_EACH (own, r->inquiries)
        (*own)->build = (*own)->questions.count ? jb_pool_submit(r->pool, &(*own)->request) : NULL;
    JB_EACH (own, r->inquiries)
        if ((*own)->build && !take_answers(r, *own, error))
            return false;
    return true;
}

static bool find_kernel(reading *r, jb_outline *outline, const char *symbol,
                        jb_source_kernel *kernel, jb_error *error)
{
    const char *signature =
                   jb_without_hidden_scopes(r->arena, jb_symbol_signature(r->arena, symbol)),
               *name = jb_signature_name(r->arena, signature);
    jb_kernel_outlines all = jb_kernels_list(outline->code);
    jb_stretches given = {0};
    jb_error as_overloaded;
    kernel->name = name;
    if (!jb_kernel_find(outline->code, outline->path, all, name, &outline->kernel, &given, error)) {
        kernel->name = strstr(signature, name);
        if (!jb_kernel_find(outline->code, outline->path, all, kernel->name, &outline->kernel,
                            &given, &as_overloaded))
            return false;
    }
    r->draft = jb_draft_start(outline, &(jb_use){0}, given, "as launched");
    r->template_arguments = r->draft.choices;
    return true;
}

static bool read_kernel(reading *r, const char *symbol, jb_strings variables,
                        jb_source_kernel *kernel, jb_error *error)
{
    jb_outline outline = {r->request.source.path, .flags = r->request.flags};
    const jb_binary *binary;
    if (!jb_source_read(r->arena, r->pool, &r->request, &outline.code, error) ||
        !find_kernel(r, &outline, symbol, kernel, error))
        return false;
    kernel->flags = r->request.flags = jb_outline_flags(&outline);
    jb_request building = r->request;
    JB_PUSH(r->arena, building.kernels, kernel->name);
    if (!jb_pool_wait(r->pool, jb_pool_submit(r->pool, &building), &binary, error))
        return false;
    if (binary->outcome != JB_BUILD_OK) {
        jb_error_set(error, JB_EXIT_FINDING, "%s does not build '%s':\n%.3000s", outline.path,
                     kernel->name, binary->message);
        return JB_HINT(error, "give the file's own flags with --flags or --compile-commands");
    }
    r->request.compiler = binary->built_by;
    read_parameters(r, binary->kernels.items, &kernel->parameters);
    JB_EACH (name, variables)
        JB_PUSH(r->arena, kernel->variables, (jb_field){*name});
    JB_EACH (variable, kernel->variables)
        ask(r, start_inquiry(r, NULL), jb_string_printf(r->arena, "decltype(%s)", variable->name),
            "", (struct question){variable});
    return ask_compiler(r, error);
}

bool jb_source_kernel_read(jb_arena *arena, const jb_request *request, const char *symbol,
                           jb_strings variables, jb_source_kernel *kernel, jb_error *error)
{
    jb_toolkit toolkit = jb_toolkit_find(arena);
    reading r = {arena, jb_pool_create(&(jb_pool_options){&toolkit}), *request};
    bool ok = read_kernel(&r, symbol, variables, kernel, error);
    jb_pool_destroy(r.pool);
    return ok;
}
