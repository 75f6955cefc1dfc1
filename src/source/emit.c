// Copies a file, with spaces in place of the tokens that do not stay.
#include <string.h>

#include "source/libraries.h"

#define ON_DEVICE_TOO "__host__ __device__ "

typedef struct emitter {
    const jb_code_base *code;
    jb_text text;
    const char *copied;
    bool in_macro;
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
        jb_text_add(&e->text, *e->copied != '\n' ? " " : e->in_macro ? "\\\n" : "\n");
}

static void replace(emitter *e, const jb_token *token, const char *text)
{
    insert(e, token, text);
    for (; e->copied < token->at + token->length; e->copied++)
        jb_text_append(&e->text, "\n", *e->copied == '\n');
}

static bool is_virtual(const jb_declaration *member)
{
    return !jb_declaration_is_constructor(member) && !member->head.is_operator &&
           (!member->head.is_destructor || member->head.traits & JB_WORD_VIRTUAL);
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
static bool is_host_instance(const jb_code_base *code, const jb_token *token)
{
    const jb_declaration *type = token->owner;
    const jb_head *head = &type->head;
    const jb_token *closing = head->instance;
    if (!closing || head->kind != JB_DECLARES_TYPE || type->parent || type->in_macro ||
        code->input->default_device ||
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

static void emit_token(emitter *e, const jb_token *token)
{
    const jb_declaration *owner = token->owner;
    if (!owner || e->code->input->device_only)
        return;
    if (!owner->kept && owner->hollow)
        emit_hollow(e, token);
    else if (!owner->kept || is_host_instance(e->code, token))
        blank(e, token);
    else if (token == place_for_qualifier(owner))
        insert(e, token, ON_DEVICE_TOO);
}

// NULL if the line stays as it is.
static const char *rewrite_include(const jb_code_base *code, const jb_line *line)
{
    jb_arena *arena = code->arena;
    if (line->header_kind == JB_HEADER_READ)
        return line->file->of_toolkit && code->input->keep_includes
                   ? NULL
                   : jb_string_printf(arena, "#include \"%s\"", line->file->path);
    if (line->header_kind == JB_HEADER_MISSING)
        return strchr(line->header, '"')
                   ? ""
                   : jb_string_printf(arena, "#pragma message(\"" JB_LEFT_OUT_MARK "<%s>\")",
                                      line->header);
    if (line->header_kind == JB_HEADER_AS_IS || code->input->keep_includes)
        return NULL;
    if (line->header_kind == JB_HEADER_CUB)
        return "#include <" JB_CUB_PARTS ">";
    return line->header_kind == JB_HEADER_THRUST && jb_code_base_uses(code, "thrust") ? NULL : "";
}

static void emit_directive(emitter *e, const jb_token *token)
{
    const jb_line *line = token->directive;
    const char *rewritten = token->owner && !token->owner->kept ? ""
                            : line->header                      ? rewrite_include(e->code, line)
                                                                : NULL;
    if (rewritten) {
        replace(e, token, rewritten);
    } else if (line->dissected) {
        e->in_macro = true;
        JB_EACH (inner, line->tokens)
            emit_token(e, inner);
        e->in_macro = false;
    }
}

const char *jb_file_emit(const jb_code_base *code, const jb_unit_file *file)
{
    emitter e = {code, {.arena = code->arena}, file->text};
    JB_EACH (token, file->tokens)
        if (token->at >= e.copied)
            (token->directive ? emit_directive : emit_token)(&e, token);
    jb_text_add(&e.text, e.copied);
    return jb_text_string(&e.text);
}
