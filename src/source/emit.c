// Copies an expansion, with spaces in place of the tokens that do not stay.
#include <stdlib.h>
#include <string.h>

#include "base/code.h"
#include "source/mirror.h"
#include "source/steps.h"

#define ON_DEVICE_TOO "__host__ __device__ "

typedef struct emitter {
    const jb_code_base *code;
    const jb_prepare_input *input;
    jb_text text, libraries;
    const char *copied;
    jb_map macros;                    // the latest line for each that the user has defined
    JB_LIST(const jb_line *) options; // those that define what a library tests
    bool may_lead;                    // nothing so far affects a library
    const jb_line *place;             // the latest #line
} emitter;

static void copy_up_to(emitter *e, const char *at)
{
    jb_text_append(&e->text, e->copied, (size_t)(at - e->copied));
    e->copied = at;
}

static void insert(emitter *e, const jb_token *before, const char *text)
{
    copy_up_to(e, before->at);
    jb_text_add(&e->text, text);
}

static void blank(emitter *e, const jb_token *token)
{
    copy_up_to(e, token->at);
    for (; e->copied < token->at + token->length; e->copied++)
        jb_text_add(&e->text, *e->copied == '\n' ? "\n" : " ");
}

static void replace(emitter *e, const jb_token *token, const char *text)
{
    insert(e, token, text);
    for (; e->copied < token->at + token->length; e->copied++)
        jb_text_append(&e->text, "\n", *e->copied == '\n');
}

static bool is_virtual(const jb_declaration *member)
{
    JB_EACH (token, member->tokens)
        if (jb_token_among(*token, "virtual override final"))
            return true;
    return false;
}

// Where a function's body or initialisers start, or else its last token.
static const jb_token *end_of_head(const jb_declaration *function)
{
    const jb_token *closing = jb_token_closing(function->head.parameters);
    JB_EACH (token, function->tokens)
        if (*token > closing && jb_token_among(*token, ": {"))
            return *token;
    return *JB_LAST(function->tokens);
}

// A class's table of virtual functions needs each to be defined, unless it is pure.
static void emit_hollow(emitter *e, const jb_token *token)
{
    const jb_declaration *member = token->owner;
    const jb_token *end = end_of_head(member), *start = member->head.first;
    if (member->head.template_parameters && member->head.name)
        start = member->head.name;
    if (token == start)
        insert(e, token, ON_DEVICE_TOO);
    if (token == end)
        replace(e, token,
                is_virtual(member) && !jb_token_is(token - 1, "0") ? "{ for (;;) asm(\"trap;\"); }"
                                                                   : ";");
    else if (token > end)
        blank(e, token);
}

// The `x` of `struct S {} x;` is a host variable.
static bool is_host_instance(const jb_prepare_input *input, const jb_token *token)
{
    const jb_declaration *type = token->owner;
    const jb_head *head = &type->head;
    const jb_token *closing = head->instance;
    if (!closing || head->kind != JB_DECLARES_TYPE || type->parent || input->default_device ||
        head->traits & (JB_WORD_DEVICE | JB_WORD_ALIAS | JB_WORD_CONST | JB_WORD_CONSTEXPR))
        return false;
    while (jb_token_among(closing - 1, "* &"))
        closing--;
    return token >= closing && token != *JB_LAST(type->tokens);
}

// NULL unless it is a host function that stays.
static const jb_token *place_for_qualifier(const jb_declaration *declaration)
{
    const jb_head *head = &declaration->head;
    if (head->kind != JB_DECLARES_FUNCTION || jb_declaration_is_device(declaration) ||
        head->defaulted)
        return NULL;
    return head->constexpr_word || !jb_declaration_is_for_traits(declaration) ? head->constexpr_word
                                                                              : head->name;
}

// Whether a name that stays would take the place of this one, which does not.
static bool hides_another(const jb_declaration *gone)
{
    const jb_head *head = &gone->head;
    if (head->kind == JB_DECLARES_FUNCTION || head->specialises || head->qualifier ||
        head->is_friend || !jb_token_is_name(head->name) ||
        !(head->name->symbol->used || head->name->symbol->used_as_member))
        return false;
    jb_arena scratch = {0};
    const char *own = jb_qualify(&scratch, gone->scope, "");
    bool hides = false, shares_scope = false;
    JB_EACH (each, head->name->symbol->declarations) {
        const char *other = jb_qualify(&scratch, (*each)->scope, "");
        bool is_inherited = gone->parent && (*each)->parent && (*each)->parent->head.name &&
                            (*each)->parent->head.name->symbol &&
                            (*each)->parent->head.name->symbol->is_base;
        hides |= (*each)->kept && (jb_string_starts(own, other) || is_inherited);
        shares_scope |= (*each)->kept && strcmp(own, other) == 0;
    }
    jb_arena_free(&scratch);
    return hides && !shares_scope;
}

// Code that names it is then refused, and does not silently get the other.
static void emit_placeholder(emitter *e, const jb_declaration *gone)
{
    if ((!gone->parent || gone->parent->kept) && hides_another(gone))
        insert(e, gone->tokens.items[0],
               jb_string_printf(e->code->arena, "template <class ...> struct %s;",
                                gone->head.name->symbol->name));
}

// NVRTC takes none on a lambda, which is device code if the function around it is.
static bool qualifies_lambda(const jb_token *token)
{
    if (!jb_token_among(token, "__device__ __host__"))
        return false;
    while (jb_token_among(token, "__device__ __host__"))
        token--;
    return jb_token_is(token, "]") && !jb_token_is(token - 1, "]");
}

static void emit_token(emitter *e, const jb_token *token)
{
    const jb_declaration *owner = token->owner;
    if (!owner)
        return;
    if (!owner->kept && token == owner->tokens.items[0])
        emit_placeholder(e, owner);
    if (!owner->kept && owner->hollow)
        emit_hollow(e, token);
    else if (!owner->kept || is_host_instance(e->input, token) || qualifies_lambda(token))
        blank(e, token);
    else if (token == place_for_qualifier(owner))
        insert(e, token, ON_DEVICE_TOO);
}

static jb_hash key_of(const jb_symbol *macro)
{
    return jb_hash_of_string(macro->name);
}

static void add_macro(emitter *e, const jb_line *line)
{
    jb_text_printf(&e->text, "#undef %s\n%.*s\n", line->macro->name, (int)(line->end - line->start),
                   line->start);
}

static bool is_current(const emitter *e, const jb_line *line)
{
    return line->kind == JB_LINE_DEFINE && jb_map_get(&e->macros, key_of(line->macro)) == line;
}

static void add_with_its_macros(emitter *e, const jb_symbol *macro, jb_strings *added)
{
    const jb_line *line = jb_map_get(&e->macros, key_of(macro));
    if (!line || jb_strings_find(*added, macro->name) >= 0)
        return;
    JB_PUSH(e->code->arena, *added, macro->name);
    add_macro(e, line);
    JB_EACH (token, line->body)
        if (token->symbol)
            add_with_its_macros(e, token->symbol, added);
}

// The code is expanded already, so the user's macros are defined only around the lines that need
// them: these `lines`, in place of `original`.
static void write_with_macros(emitter *e, const jb_line *original, const char *lines,
                              jb_strings added)
{
    jb_text_add(&e->text, lines);
    JB_EACH (name, added)
        if (strcmp(*name, "NDEBUG") != 0)
            jb_text_printf(&e->text, "#undef %s\n", *name);
    if (!e->place)
        return;
    char *path;
    long number = strtol(e->place->argument, &path, 10) & 0x3fffffff;
    for (const char *at = e->place->end; at < original->end; at++)
        number += *at == '\n';
    jb_text_printf(&e->text, "#line %ld%.*s", number, (int)(e->place->end - path), path);
}

// nvcc's preprocessor leaves the macros in it, though NVRTC's expands them.
static bool keep_pragma(emitter *e, const jb_line *line)
{
    jb_strings added = {0};
    size_t length;
    for (const char *at = line->argument + jb_name_length(line->argument);
         (at = jb_code_next_name(at, &length)) && at < line->end; at += length)
        if (jb_symbol_find(e->code, at, length))
            add_with_its_macros(e, jb_symbol_find(e->code, at, length), &added);
    if (added.count == 0)
        return true;
    write_with_macros(
        e, line,
        jb_string_printf(e->code->arena, "%.*s\n", (int)(line->end - line->start), line->start),
        added);
    return false;
}

static void emit_include(emitter *e, const jb_line *line, bool at_top)
{
    size_t length = jb_operand_length(line->argument);
    const char *name = jb_string_slice(e->code->arena, line->argument + 1, length ? length - 2 : 0),
               *lines = jb_library_lines(e->code, name);
    if (!*lines)
        return;
    e->may_lead &= at_top;
    if (e->may_lead) {
        jb_text_add(&e->libraries, lines);
        return;
    }
    jb_strings added = {0};
    JB_EACH (option, e->options)
        add_with_its_macros(e, (*option)->macro, &added);
    write_with_macros(e, line, lines, added);
}

// Says whether the line stays.
static bool obey(emitter *e, const jb_line *line, jb_device_code *prepared)
{
    jb_arena *arena = e->code->arena;
    const jb_token *next = e->code->tokens.items + line->next;
    const jb_declaration *owner = next->owner;
    switch (line->kind) {
    case JB_LINE_PLACE: e->place = line; return true;
    case JB_LINE_DEFINE:
        jb_map_put(arena, &e->macros, key_of(line->macro), (void *)line);
        if (jb_macro_configures_libraries(e->input->library_options, line->macro->name)) {
            JB_PUSH(arena, e->options, line);
            e->may_lead = false;
        }
        return false;
    case JB_LINE_UNDEFINE:
        jb_map_put(arena, &e->macros, key_of(line->macro), NULL);
        e->may_lead &= !jb_macro_configures_libraries(e->input->library_options, line->macro->name);
        return true;
    case JB_LINE_INCLUDE: emit_include(e, line, !owner || !owner->scope->parent); return false;
    case JB_LINE_BOUND_PRAGMA: return (!owner || owner->kept) && keep_pragma(e, line);
    case JB_LINE_PRAGMA:
        e->may_lead &= !jb_string_starts(line->argument, "pack");
        if (!jb_string_starts(line->argument, JB_MISSING_PRAGMA " "))
            return !jb_string_starts(line->argument, "GCC");
        const char *operand = line->argument + strlen(JB_MISSING_PRAGMA " ");
        jb_strings_add_once(arena, &prepared->missing,
                            jb_string_slice(arena, operand, jb_operand_length(operand)));
        return false;
    default: return true;
    }
}

void jb_code_base_emit(const jb_code_base *code, const jb_prepare_input *input,
                       jb_device_code *prepared)
{
    emitter e = {code,       input,           {.arena = code->arena}, {.arena = code->arena},
                 code->text, .may_lead = true};
    size_t next = 0;
    JB_EACH (line, code->lines) {
        while (next < line->next)
            emit_token(&e, &code->tokens.items[next++]);
        copy_up_to(&e, line->start);
        if (!obey(&e, line, prepared))
            replace(&e, &(jb_token){line->start, (size_t)(line->end - line->start)}, "");
    }
    while (next < code->tokens.count)
        emit_token(&e, &code->tokens.items[next++]);
    jb_text_printf(&e.text, "%s\n", e.copied);
    // The spec's own code may use them.
    JB_EACH (line, code->lines)
        if (is_current(&e, line) && (line->macro->used || line->macro->used_as_member))
            add_macro(&e, line);
    prepared->text = jb_text_string(&e.text);
    prepared->libraries = jb_text_string(&e.libraries);
}
