// Gives each token to a declaration.
#include "source/model.h"

enum { LONGEST_HEAD = 1024 };

typedef struct position {
    jb_code_scope *scope;
    jb_declaration *current; // NULL between declarations
    jb_token *last;          // of its head
    int head_length, brackets, braces, scopes;
    bool in_body, in_enum;
} position;

// What to go back to when a class closes.
typedef struct nested_scope {
    jb_code_scope scope;
    position outside;
} nested_scope;

typedef struct splitter {
    jb_code_base *code;
    position at;
} splitter;

static void own(splitter *s, jb_token *token)
{
    token->owner = s->at.current;
    JB_PUSH(s->code->arena, s->at.current->tokens, token);
}

static jb_declaration *begin(splitter *s)
{
    jb_declaration *declaration = JB_NEW(s->code->arena, jb_declaration);
    *declaration = (jb_declaration){.scope = s->at.scope, .parent = s->at.scope->owner};
    if (declaration->parent)
        JB_PUSH(s->code->arena, declaration->parent->members, declaration);
    JB_PUSH(s->code->arena, s->code->declarations, declaration);
    return declaration;
}

static void add_name(splitter *s, const jb_token *name)
{
    JB_PUSH(s->code->arena, name->symbol->declarations, s->at.current);
}

static void leave(splitter *s)
{
    s->at = (position){.scope = s->at.scope, .scopes = s->at.scopes};
}

static jb_head read_head(const splitter *s)
{
    return jb_head_read(s->code->arena, s->at.last, s->at.scope->owner);
}

static void finish(splitter *s)
{
    if (!s->at.in_body && s->at.last)
        s->at.current->head = read_head(s);
    JB_EACH (name, s->at.current->head.names)
        add_name(s, *name);
    leave(s);
}

static void open_scope(splitter *s, const jb_token *brace, const char *name, jb_declaration *owner)
{
    nested_scope *inner = JB_NEW(s->code->arena, nested_scope);
    if (!owner)
        leave(s);
    *inner = (nested_scope){{s->at.scope, name, owner}, s->at};
    s->at = (position){.scope = &inner->scope, .scopes = s->at.scopes + 1};
    if (s->at.scopes > JB_DEEPEST_SCOPE)
        s->code->too_deep = brace;
}

static void close_scope(splitter *s, jb_token *token)
{
    if (s->at.current)
        finish(s);
    if (s->at.scopes > 0)
        s->at = ((nested_scope *)s->at.scope)->outside;
    else if (!s->code->unbalanced)
        s->code->unbalanced = token;
    if (s->at.current)
        own(s, token);
}

static const char *name_namespace(splitter *s)
{
    const char *name = "";
    for (jb_token *token = s->at.last; token; token = token->before) {
        if (!jb_token_is_name(token))
            continue;
        token->symbol->is_namespace = true;
        name = jb_string_printf(s->code->arena, "%s%s%s", token->symbol->name, *name ? "::" : "",
                                name);
    }
    return name;
}

static void open_brace(splitter *s, jb_token *token)
{
    const jb_token *before = token->before;
    jb_head head = s->at.head_length < LONGEST_HEAD ? read_head(s) : (jb_head){.assigned = true};
    bool is_linkage = head.traits == JB_WORD_EXTERN && before && *before->at == '"';
    bool is_initializer = head.assigned || jb_token_is(before, "requires") ||
                          (head.initialises_members && !jb_token_among(before, "( { ..."));
    if (!head.assigned && (head.traits & JB_WORD_NAMESPACE || is_linkage)) {
        open_scope(s, token, is_linkage ? "" : name_namespace(s), NULL);
    } else if (head.parameters && !is_initializer) {
        head.has_body = true;
        s->at.current->head = head;
        s->at.in_body = true;
        s->at.braces = 1;
    } else if (head.has_body && !head.instance && !is_initializer &&
               !(head.traits & JB_WORD_ENUM)) {
        open_scope(s, token, head.name ? head.name->symbol->name : "", s->at.current);
    } else {
        s->at.in_enum = head.has_body && head.traits & JB_WORD_ENUM;
        s->at.braces = 1;
    }
}

static void read_in_braces(splitter *s, jb_token *token)
{
    if (s->at.in_enum && jb_token_is_name(token) && jb_token_among(token - 1, "{ ,"))
        add_name(s, token);
    s->at.braces += jb_token_is(token, "{") - jb_token_is(token, "}");
    if (s->at.braces > 0)
        return;
    s->at.in_enum = false;
    if (s->at.in_body)
        finish(s);
}

static void read_in_head(splitter *s, jb_token *token)
{
    int nesting = jb_token_nesting(token);
    if (s->at.brackets > 0) {
        s->at.braces = jb_token_is(token, "{");
        s->at.brackets += s->at.braces ? 0 : nesting;
        return;
    }
    token->before = s->at.last;
    s->at.last = token;
    s->at.head_length++;
    if (jb_token_is(token, ";"))
        finish(s);
    else if (jb_token_is(token, "{"))
        open_brace(s, token);
    else if (jb_token_is(token, ":") && jb_token_among(token->before, "public private protected"))
        leave(s);
    else
        s->at.brackets = nesting > 0;
}

jb_code_base *jb_code_base_read(jb_arena *arena, const char *text)
{
    jb_code_base *code = jb_code_base_of(arena, text);
    splitter s = {code, {.scope = JB_CLONE(arena, &(jb_code_scope){.name = ""})}};
    for (jb_token *token = code->tokens.items; token->length && !code->too_deep; token++) {
        if (s.at.braces == 0 && jb_token_is(token, "}")) {
            close_scope(&s, token);
            continue;
        }
        s.at.current = s.at.current ? s.at.current : begin(&s);
        own(&s, token);
        (s.at.braces > 0 ? read_in_braces : read_in_head)(&s, token);
    }
    const jb_declaration *open = s.at.current ? s.at.current : s.at.scope->owner;
    if (open && !code->unbalanced)
        code->unbalanced = open->tokens.items[0];
    if (s.at.current)
        finish(&s);
    return code;
}
