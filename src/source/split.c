// Gives each token to a declaration. An #else starts again from where its #if stood, so branches
// may each open the same function, or end the same constant.
#include "source/model.h"

enum { LONGEST_HEAD = 1024, DEEPEST_SCOPE = 256 };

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

typedef struct branching {
    position start, chosen;
    bool has_chosen;
} branching;

typedef struct splitter {
    jb_code_base *code;
    jb_unit_file *file; // NULL in a macro's body
    position at;
    JB_LIST(branching) branchings;
} splitter;

static void split_file(jb_code_base *code, jb_unit_file *file, jb_code_scope *scope);

static void own(splitter *s, jb_declaration *declaration, jb_token *token)
{
    token->owner = declaration;
    JB_PUSH(s->code->arena, declaration->tokens, token);
}

static jb_declaration *begin(splitter *s)
{
    jb_declaration *declaration = JB_NEW(s->code->arena, jb_declaration);
    *declaration = (jb_declaration){
        .scope = s->at.scope, .parent = s->at.scope->owner, .file = s->file, .in_macro = !s->file};
    if (declaration->parent)
        JB_PUSH(s->code->arena, declaration->parent->members, declaration);
    JB_PUSH(s->code->arena, s->code->declarations, declaration);
    return declaration;
}

static void add_name(splitter *s, jb_declaration *declaration, const jb_token *name)
{
    JB_PUSH(s->code->arena, name->symbol->declarations, declaration);
}

static void leave(splitter *s)
{
    s->at = (position){.scope = s->at.scope, .scopes = s->at.scopes};
}

static jb_head read_head(const splitter *s)
{
    return jb_head_read(s->code->arena, s->at.last, s->at.scope->owner);
}

// A qualifier in any branch counts.
static void set_head(jb_declaration *declaration, jb_head head)
{
    head.traits |= declaration->head.traits & (JB_WORD_DEVICE | JB_WORD_KERNEL);
    declaration->head = head;
}

static void finish(splitter *s)
{
    jb_declaration *declaration = s->at.current;
    if (!s->at.in_body && s->at.last)
        set_head(declaration, read_head(s));
    JB_EACH (name, declaration->head.names)
        add_name(s, declaration, *name);
    leave(s);
}

static void open_scope(splitter *s, const char *name, jb_declaration *owner)
{
    nested_scope *inner = JB_NEW(s->code->arena, nested_scope);
    if (!owner)
        leave(s);
    *inner = (nested_scope){{s->at.scope, name, owner}, s->at};
    s->at = (position){.scope = &inner->scope, .scopes = s->at.scopes + 1};
}

static void close_scope(splitter *s, jb_token *token)
{
    if (s->at.current)
        finish(s);
    if (s->at.scopes > 0)
        s->at = ((nested_scope *)s->at.scope)->outside;
    else if (s->file && !s->file->unbalanced)
        s->file->unbalanced = token;
    if (s->at.current)
        own(s, s->at.current, token);
}

static const char *name_namespace(splitter *s)
{
    const char *name = "";
    for (jb_token *token = s->at.last; token; token = token->before) {
        if (!jb_token_is_name(token))
            continue;
        token->symbol->is_namespace = true;
        if (!jb_token_is_macro(token))
            name = jb_string_printf(s->code->arena, "%s%s%s", token->symbol->name,
                                    *name ? "::" : "", name);
    }
    return name;
}

static void open_brace(splitter *s, jb_token *token)
{
    const jb_token *before = token->before;
    jb_declaration *declaration = s->at.current;
    bool may_nest = s->at.scopes < DEEPEST_SCOPE && before;
    jb_head head = s->at.head_length < LONGEST_HEAD ? read_head(s) : (jb_head){.assigned = true};
    bool is_linkage = head.traits == JB_WORD_EXTERN && before &&
                      (*before->at == '"' || (jb_token_is_macro(before) && !before->before));
    bool is_initializer = head.assigned || jb_token_is(before, "requires") ||
                          (head.initialises_members && !jb_token_among(before, "( { ..."));
    if (may_nest && !head.assigned && (head.traits & JB_WORD_NAMESPACE || is_linkage)) {
        open_scope(s, is_linkage ? "" : name_namespace(s), NULL);
    } else if (head.parameters && !is_initializer) {
        head.has_body = true;
        set_head(declaration, head);
        s->at.in_body = true;
        s->at.braces = 1;
    } else if (may_nest && head.has_body && !head.instance && !is_initializer &&
               !(head.traits & JB_WORD_ENUM)) {
        open_scope(s, head.name ? head.name->symbol->name : "", declaration);
    } else {
        s->at.in_enum = head.has_body && head.traits & JB_WORD_ENUM;
        s->at.braces = 1;
    }
}

static void read_in_braces(splitter *s, jb_token *token)
{
    if (s->at.in_enum && jb_token_is_name(token) &&
        (jb_token_among(token - 1, "{ ,") || token[-1].directive)) {
        add_name(s, s->at.current, token);
        s->at.current->names_unknown |= jb_token_is_macro(token);
    }
    s->at.braces += jb_token_is(token, "{") - jb_token_is(token, "}") +
                    (token->symbol ? token->symbol->braces : 0);
    if (s->at.braces > 0)
        return;
    s->at.braces = 0;
    s->at.in_enum = false;
    if (s->at.in_body)
        finish(s);
}

static void note_invocation(jb_token *name, const jb_token *end)
{
    bool given_qualifier = false;
    for (const jb_token *token = name + 1; token < end; token++)
        given_qualifier |=
            (jb_token_traits(token) & (JB_WORD_DEVICE | JB_WORD_COMPLETE)) == JB_WORD_DEVICE;
    for (const jb_token *token = name; token <= end; token++)
        if (jb_token_is_macro(token) && (token == name || !jb_token_is(token + 1, "("))) {
            token->symbol->invoked = true;
            token->symbol->given_qualifier |= given_qualifier;
        }
}

// A macro that gives whole declarations, or opens or closes a namespace. Returns its last token,
// or NULL if it is only the start of a declaration.
static jb_token *read_invocation(splitter *s, jb_token *name)
{
    bool called = name->symbol->traits & JB_WORD_CALLED && jb_token_is(name + 1, "(");
    jb_token *end = called ? jb_token_closing(name + 1) : name;
    unsigned traits = name->symbol->traits;
    int braces = name->symbol->braces;
    for (const jb_token *token = name + 1; token < end; token++) {
        if (token->directive)
            return NULL;
        traits |= jb_token_traits(token) & (JB_WORD_DEVICE | JB_WORD_KERNEL);
        if (jb_token_traits(token) & JB_WORD_COMPLETE)
            traits |= jb_token_traits(token);
    }
    bool scopes = braces < 0 || (braces > 0 && traits & (JB_WORD_NAMESPACE | JB_WORD_EXTERN) &&
                                 !(traits & JB_WORD_DEVICE));
    if (!end->length ||
        !(scopes || (braces == 0 && (traits & JB_WORD_COMPLETE || jb_token_is(end + 1, ";")))))
        return NULL;
    for (int i = 0; i > braces; i--)
        close_scope(s, name);
    jb_declaration *declaration = s->at.current ? s->at.current : begin(s);
    for (jb_token *token = name; token <= end; token++)
        own(s, declaration, token);
    if (!scopes) {
        declaration->head = (jb_head){JB_DECLARES_BY_MACRO, traits, name};
        note_invocation(name, end);
    } else if (s->at.current) {
        finish(s);
    }
    for (int i = 0; i < braces && s->at.scopes < DEEPEST_SCOPE; i++)
        open_scope(s, "", NULL);
    return end;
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
    s->at.current->head.traits |= jb_token_traits(token) & (JB_WORD_DEVICE | JB_WORD_KERNEL);
    if (jb_token_is(token, ";")) {
        finish(s);
    } else if (jb_token_is(token, "{")) {
        open_brace(s, token);
    } else if (jb_token_is(token, ":") &&
               jb_token_among(token->before, "public private protected")) {
        leave(s);
    } else if (token->symbol && token->symbol->braces > 0) {
        set_head(s->at.current, read_head(s));
        s->at.braces = token->symbol->braces;
        s->at.in_body = !(s->at.current->head.traits & (JB_WORD_CLASS | JB_WORD_ENUM));
        s->at.current->head.kind = s->at.in_body ? JB_DECLARES_FUNCTION : JB_DECLARES_TYPE;
        s->at.current->names_unknown = true;
    } else {
        s->at.brackets = nesting > 0;
    }
}

// Both began the same declaration, each in its own branch.
static void merge(splitter *s, jb_declaration *into, jb_declaration *from)
{
    if (!into || !from || into == from)
        return;
    JB_EACH (token, from->tokens)
        own(s, into, *token);
    JB_EACH (name, from->head.names)
        add_name(s, into, *name);
    into->head.traits |= from->head.traits & (JB_WORD_DEVICE | JB_WORD_KERNEL);
    from->head = (jb_head){0};
    from->tokens.count = 0;
}

static bool is_as_deep(position a, position b)
{
    return a.braces == b.braces && a.brackets == b.brackets && a.scopes == b.scopes &&
           !a.current == !b.current;
}

// What follows the #endif goes on from the first branch that opened or closed something.
static void end_branch(splitter *s, branching *around)
{
    position kept = s->at, other = around->chosen;
    if (around->has_chosen && (!is_as_deep(other, around->start) || is_as_deep(kept, other))) {
        kept = around->chosen;
        other = s->at;
    }
    if (around->has_chosen && other.current != around->start.current)
        merge(s, kept.current, other.current);
    if (around->has_chosen && kept.scopes > around->start.scopes && other.scopes == kept.scopes)
        merge(s, kept.scope->owner, other.scope->owner);
    around->chosen = kept;
    around->has_chosen = true;
}

static void read_directive(splitter *s, jb_token *token)
{
    jb_line *line = token->directive;
    jb_declaration *around = s->at.current ? s->at.current : s->at.scope->owner;
    if (line->kind == JB_LINE_IF) {
        JB_PUSH(s->code->arena, s->branchings, (branching){s->at});
    } else if ((line->kind == JB_LINE_ELSE || line->kind == JB_LINE_ENDIF) && s->branchings.count) {
        branching *last = JB_LAST(s->branchings);
        end_branch(s, last);
        s->at = line->kind == JB_LINE_ELSE ? last->start : last->chosen;
        s->branchings.count -= line->kind == JB_LINE_ENDIF;
    } else if (around && (line->kind == JB_LINE_PRAGMA || line->kind == JB_LINE_INCLUDE)) {
        own(s, around, token);
        around->names_unknown |= s->at.in_enum;
    } else if (line->file) {
        split_file(s->code, line->file, s->at.scope);
    }
}

static void split(splitter *s, jb_tokens tokens)
{
    for (jb_token *token = tokens.items, *end; token->length; token++) {
        if (token->directive) {
            read_directive(s, token);
        } else if (!s->at.current && jb_token_is_macro(token) &&
                   (end = read_invocation(s, token))) {
            token = end;
        } else if (s->at.braces == 0 && jb_token_is(token, "}")) {
            close_scope(s, token);
        } else {
            s->at.current = s->at.current ? s->at.current : begin(s);
            own(s, s->at.current, token);
            (s->at.braces > 0 ? read_in_braces : read_in_head)(s, token);
        }
    }
    const jb_declaration *open = s->at.current ? s->at.current : s->at.scope->owner;
    if (s->file && open && open->tokens.count > 0 && !s->file->unbalanced)
        s->file->unbalanced = open->tokens.items[0];
    if (s->at.current)
        finish(s);
}

static void split_file(jb_code_base *code, jb_unit_file *file, jb_code_scope *scope)
{
    if (file->is_split)
        return;
    file->is_split = true;
    split(&(splitter){code, file, {.scope = scope}}, file->tokens);
}

// One macro may define a kernel and the host function that launches it.
static bool split_invoked_macros(jb_code_base *code, jb_code_scope *scope)
{
    bool any = false;
    JB_EACH (macro, code->symbols)
        JB_EACH (definition, (*macro)->definitions) {
            if (!(*macro)->invoked || (*macro)->given_qualifier || (*definition)->dissected)
                continue;
            any = (*definition)->dissected = true;
            split(&(splitter){code, NULL, {.scope = scope}}, (*definition)->tokens);
        }
    return any;
}

void jb_code_base_split(jb_code_base *code)
{
    enum { DEEPEST_NESTING = 32 };
    jb_code_scope *global = JB_NEW(code->arena, jb_code_scope);
    global->name = "";
    JB_EACH (file, code->first_files)
        split_file(code, *file, global);
    split_file(code, code->files.items[0], global);
    for (int round = 0; round < DEEPEST_NESTING && split_invoked_macros(code, global);)
        round++;
}

jb_code_base *jb_code_base_read(jb_arena *arena, const jb_prepare_input *input)
{
    jb_code_base *code = JB_NEW(arena, jb_code_base);
    *code = (jb_code_base){.arena = arena, .input = input};
    jb_code_base_load(code);
    jb_macros_learn(code);
    jb_code_base_split(code);
    return code;
}
