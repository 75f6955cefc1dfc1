// Reads a declaration from the tokens outside its brackets; an opening bracket stands for all that
// it holds.
#include "source/model.h"

typedef struct reading {
    jb_arena *arena;
    jb_head head;
    jb_token **tokens; // ends with two NULLs
    bool is_member;
    jb_token *candidate; // the latest name
    jb_symbol *qualifier;
    jb_token *class_name;
    bool names_class, is_pointer;
} reading;

// Whether the token after a '>' shows that to be the start of >=.
static bool compares(jb_token **at)
{
    return jb_token_is(at[1], "=") && at[1]->at == (*at)->at + 1;
}

// Returns the closing '>'. A comparison may look like an opening one, so a specifier ends the list.
static jb_token **skip_angles(jb_token **at)
{
    enum { SPECIFIERS = JB_WORD_DEVICE | JB_WORD_CONSTEXPR | JB_WORD_STATIC | JB_WORD_CLASS };
    for (int depth = 0; at[1]; at++) {
        depth += jb_token_is(*at, "<") &&
                 (depth == 0 || jb_token_is_name(at[-1]) || jb_token_is(at[-1], "template"));
        if (!jb_token_is(*at, ">") || compares(at))
            continue;
        bool is_template_parameter =
            jb_token_is(at[1], "class") && at[2] &&
            (jb_token_among(at[2], ", > = ...") || jb_token_among(at[3], ", > ="));
        if (--depth == 0 || (jb_token_traits(at[1]) & SPECIFIERS && !is_template_parameter) ||
            jb_token_among(at[1], "void inline using __host__"))
            break;
    }
    return at;
}

static void take_name(reading *r)
{
    if (!r->candidate)
        return;
    JB_PUSH(r->arena, r->head.names, r->candidate);
    if (!r->head.name) {
        r->head.name = r->candidate;
        r->head.qualifier = r->qualifier;
    }
    if (r->head.has_body && !r->head.instance)
        r->head.instance = r->candidate;
    r->candidate = NULL;
}

// Tells `const int n(4);` from `const char *name(int);`.
static bool holds_parameters(jb_token *opening)
{
    const jb_token *closing = jb_token_closing(opening);
    for (const jb_token *token = opening + 1; token < closing; token++) {
        if (jb_token_traits(token) & (JB_WORD_TYPE | JB_WORD_CONST) && !jb_token_is(token - 1, "("))
            return true;
        if (token->symbol && (token[1].symbol || jb_token_is(token + 1, "&")))
            return true;
        if (!jb_token_is_name(token) && !jb_token_among(token, ":: , < >"))
            return token == opening + 1 && jb_token_traits(token) & JB_WORD_TYPE;
    }
    return closing == opening + 1;
}

static bool looks_like_attribute(const jb_token *name)
{
    return name->at[0] == '_' && name->at[1] == '_' && jb_string_ends(name->symbol->name, "__");
}

// As in `void (*name)(int)`.
static bool read_pointer_declarator(reading *r, jb_token **at)
{
    jb_token *token = *at + 1;
    while (jb_token_is_name(token) || jb_token_is(token, "::"))
        token++;
    if (!jb_token_among(token, "* &") || !jb_token_among(at[1], "( [") ||
        (token > *at + 1 && !jb_token_is(token - 1, "::")))
        return false;
    while (jb_token_among(token, "* & const"))
        token++;
    r->candidate = jb_token_is_name(token) ? token : NULL;
    r->is_pointer = true;
    take_name(r);
    return true;
}

static void read_parentheses(reading *r, jb_token **at)
{
    jb_token *before = (*at)->before;
    if (!before || jb_token_traits(before) & JB_WORD_ATTRIBUTE || r->is_pointer ||
        (before->symbol && looks_like_attribute(before)))
        return;
    if (read_pointer_declarator(r, at))
        return;
    bool is_constant = r->head.traits & (JB_WORD_CONST | JB_WORD_CONSTEXPR) && !r->is_member &&
                       jb_token_among(at[1], "; ,") && !holds_parameters(*at);
    if (!is_constant && !(r->head.traits & JB_WORD_ALIAS))
        r->head.parameters = *at;
    take_name(r);
}

static jb_token **read_operator(reading *r, jb_token **at)
{
    r->head.is_operator = true;
    r->head.name = *at;
    at += jb_token_is(at[1], "(");
    while (at[1] && !jb_token_is(at[1], "("))
        at++;
    r->head.parameters = r->head.traits & JB_WORD_ALIAS ? NULL : at[1];
    r->candidate = NULL;
    return at[1] ? at + 1 : at;
}

static void read_word(reading *r, jb_token **at)
{
    jb_token *token = *at;
    unsigned traits = jb_token_traits(token) & JB_WORD_OF_DECLARATION;
    r->head.traits |= traits;
    r->head.is_friend |= jb_token_is(token, "friend");
    if (traits & JB_WORD_CONSTEXPR)
        r->head.constexpr_word = token;
    if (traits & (JB_WORD_CLASS | JB_WORD_ENUM))
        r->names_class = true;
    if (jb_token_is(token, "template")) {
        r->head.instantiates = !jb_token_is(at[1], "<") && !r->head.template_parameters;
        r->head.specialises |= jb_token_is(at[1], "<") && jb_token_is(at[2], ">");
        r->head.template_parameters = jb_token_is(at[1], "<") ? at[1] : NULL;
    }
    bool is_attribute = jb_token_is(at[1], "(") && looks_like_attribute(token);
    if (!jb_token_is_name(token) || (is_attribute && (r->candidate || r->head.has_body)))
        return;
    r->head.is_destructor |= jb_token_is(token->before, "~");
    r->qualifier =
        jb_token_among(token->before, ":: ~") && r->candidate ? r->candidate->symbol : NULL;
    r->candidate = token;
}

// From the ':' or the '{' that follows a class's name.
static jb_token **read_class_rest(reading *r, jb_token **at)
{
    r->class_name = r->candidate;
    r->head.specialises |= jb_token_is((*at)->before, ">");
    take_name(r);
    for (; at[1] && !jb_token_is(*at, "{"); at++)
        if ((*at)->symbol && jb_token_is_name(*at))
            (*at)->symbol->is_base = true;
    r->head.has_body = true;
    r->names_class = false;
    return at;
}

// Up to the comma before the next declarator. One between template arguments is none.
static jb_token **skip_initializer(jb_token **at)
{
    for (; at[1]; at++) {
        jb_token **closing =
            jb_token_is(at[1], "<") && jb_token_is_name(*at) ? skip_angles(at + 1) : at;
        if (closing[1] && jb_token_is(*closing, ">"))
            at = closing;
        if (jb_token_is(at[1], ",") && jb_token_among(at[2] ? at[3] : NULL, "= ; , [ ( {"))
            break;
    }
    return at;
}

static jb_token **read_token(reading *r, jb_token **at)
{
    jb_token *token = *at;
    if (jb_token_is(token, "operator"))
        return read_operator(r, at);
    if (token->symbol) {
        read_word(r, at);
        return at;
    }
    if (jb_token_is(token, "<"))
        return skip_angles(at);
    if (jb_token_among(token, ": {") && r->names_class)
        return read_class_rest(r, at);
    if (jb_token_is(token, ":") && r->is_member) { // a bit-field's width
        take_name(r);
        return skip_initializer(at);
    }
    if (jb_token_is(token, "("))
        read_parentheses(r, at);
    else if (jb_token_is(token, "*"))
        r->head.traits &= ~(unsigned)JB_WORD_CONST;
    else if (jb_token_among(token, "= , ; {") ||
             (jb_token_is(token, "[") && !jb_token_is(token + 1, "[")))
        take_name(r);
    if (!jb_token_is(token, "="))
        return at;
    r->head.assigned = true;
    return skip_initializer(at);
}

static void read_function_rest(reading *r, jb_token **at)
{
    for (; *at; at++) {
        r->head.initialises_members |= jb_token_is(*at, ":");
        r->head.defaulted |= jb_token_is(*at, "=") && jb_token_among(at[1], "default delete");
        r->head.traits |= jb_token_traits(*at) & (JB_WORD_DEVICE | JB_WORD_KERNEL);
    }
}

// `Pair(T, T) -> Pair<T>;` has no return type.
static bool is_deduction_guide(const jb_head *head)
{
    const jb_token *after = jb_token_closing(head->parameters);
    return head->name && after->length && jb_token_is(after + 1, "->") &&
           after[2].symbol == head->name->symbol && !head->is_operator;
}

// As in `float (x)[4];`, or `ALIGNED(16) float x;` with a macro that is not known here.
static bool is_data_after_all(const jb_head *head)
{
    const jb_token *closing = jb_token_closing(head->parameters), *after = closing + 1;
    return closing->length && (jb_token_traits(after) & JB_WORD_TYPE ||
                               (jb_token_is(after, "[") && !jb_token_is(after + 1, "[")) ||
                               (jb_token_is_name(after) && jb_token_is_name(after + 1)));
}

static jb_declaration_kind choose_kind(const reading *r, const jb_token *last)
{
    const jb_head *head = &r->head;
    unsigned traits = head->traits;
    bool ends = jb_token_is(last, ";");
    if (head->first == last && ends)
        return JB_DECLARES_NOTHING;
    if (traits & JB_WORD_ASSERTION)
        return JB_DECLARES_ASSERTION;
    if (traits & JB_WORD_NAMESPACE && traits & JB_WORD_ALIAS)
        return JB_DECLARES_USING_NAMESPACE;
    if (head->parameters && ends && is_data_after_all(head))
        return JB_DECLARES_VARIABLE;
    if (head->parameters)
        return is_deduction_guide(head) ? JB_DECLARES_ALIAS : JB_DECLARES_FUNCTION;
    if (traits & (JB_WORD_ALIAS | JB_WORD_NAMESPACE))
        return head->has_body ? JB_DECLARES_TYPE : JB_DECLARES_ALIAS;
    if (head->has_body)
        return r->class_name || !head->instance || traits & JB_WORD_ENUM ? JB_DECLARES_TYPE
                                                                         : JB_DECLARES_VARIABLE;
    bool names_only_class = head->name && jb_token_traits(head->name->before) & JB_WORD_CLASS;
    return names_only_class || (r->names_class && (head->instantiates || head->template_parameters))
               ? JB_DECLARES_TYPE
               : JB_DECLARES_VARIABLE;
}

jb_head jb_head_read(jb_arena *arena, jb_token *last, bool is_member)
{
    size_t count = 0;
    for (const jb_token *token = last; token; token = token->before)
        count++;
    jb_arena scratch = {0};
    jb_token **tokens = JB_NEW_ARRAY(&scratch, jb_token *, count + 2), **at = tokens + count;
    for (jb_token *token = last; token; token = token->before)
        *--at = token;
    reading r = {arena, {.first = *tokens}, tokens, is_member};
    while (*at && !r.head.parameters)
        at = read_token(&r, at) + 1;
    read_function_rest(&r, at);
    r.head.kind = choose_kind(&r, last);
    jb_arena_free(&scratch);
    return r.head;
}
