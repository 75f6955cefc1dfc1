// Turns the launcher's integer expressions into the spec's.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "init/constants.h"
#include "init/draft.h"

enum { MOST_STEPS = 512 };

typedef struct translator {
    const jb_draft *draft;
    bool by_name; // what the spec has a name for keeps it
    int steps;
} translator;

static const char *translate(translator *t, jb_tokens tokens);

static const char *fold(const jb_draft *draft, const char *text)
{
    int64_t value;
    return jb_constant_evaluate(jb_tokens_read(draft->code, text, text + strlen(text)), &value)
               ? jb_string_printf(draft->arena, "%" PRId64, value)
               : text;
}

static const char *enclose(const translator *t, const char *text)
{
    return text && strpbrk(text, " -") ? jb_string_printf(t->draft->arena, "(%s)", text) : text;
}

static const char *find_bound_name(const translator *t, const jb_token *token)
{
    JB_EACH (binding, t->draft->bindings)
        if (t->by_name && binding->token->symbol == token->symbol &&
            binding->token->owner == token->owner)
            return binding->name;
    return NULL;
}

// The parts of `dim3(x, y)`, of `(x, y)` or of a name for one; else the expression itself.
static jb_stretches split_dimensions(translator *t, jb_tokens tokens)
{
    bool is_local;
    while (tokens.count == 1 && jb_token_is_name(tokens.items) &&
           !find_bound_name(t, tokens.items) && ++t->steps < MOST_STEPS)
        tokens = jb_name_meaning(t->draft->code, tokens.items, &is_local);
    if (tokens.count == 0)
        return (jb_stretches){0};
    jb_token *opening = tokens.items + jb_token_among(tokens.items, "dim3 make_uint3");
    if (jb_token_among(opening, "( {") && jb_token_closing(opening) == JB_LAST(tokens))
        return jb_list_split(t->draft->arena, opening);
    return (jb_stretches){JB_CLONE(t->draft->arena, &tokens), 1, 1};
}

// Each of these steps *at to the last token that it has read.
static const char *translate_component(translator *t, jb_token **at)
{
    jb_stretches parts = split_dimensions(t, (jb_tokens){*at, 1, 0});
    *at += 2;
    size_t index = (size_t)(*(*at)->at - 'x');
    if (parts.count == 0)
        return NULL;
    return index < parts.count ? translate(t, parts.items[index]) : "1";
}

static const char *translate_call(translator *t, jb_token **at)
{
    jb_arena *arena = t->draft->arena;
    const char *name = (*at)->symbol->name;
    jb_stretches arguments = jb_list_split(arena, *at + 1);
    *at = jb_token_closing(*at + 1);
    if (strcmp(name, "sizeof") == 0 && arguments.count == 1) {
        size_t size = jb_type_size(jb_variable_read(t->draft, arguments.items[0]).type);
        return size ? jb_string_printf(arena, "%zu", size) : NULL;
    }
    bool rounds_up = strcasestr(name, "div") &&
                     (strcasestr(name, "ceil") || strcasestr(name, "up") || tolower(*name) == 'c');
    const char *a = rounds_up && arguments.count == 2 ? translate(t, arguments.items[0]) : NULL,
               *b = a ? enclose(t, translate(t, arguments.items[1])) : NULL;
    return b ? jb_string_printf(arena, "(%s + %s - 1) / %s", enclose(t, a), b, b) : NULL;
}

static const char *translate_operand(translator *t, jb_token **at)
{
    bool is_local;
    while (jb_token_is(*at + 1, "::") && (*at)[2].symbol)
        *at += 2;
    jb_token *token = *at;
    if (isdigit((unsigned char)*token->at)) {
        char *rest;
        long long value = strtoll(token->at, &rest, 0);
        return rest + strspn(rest, "uUlL") == token->at + token->length
                   ? jb_string_printf(t->draft->arena, "%lld", value)
                   : NULL;
    }
    if (jb_token_among(token, "true false"))
        return jb_token_is(token, "true") ? "1" : "0";
    if (jb_token_is(token + 1, "("))
        return translate_call(t, at);
    if (jb_token_is(token + 1, ".") && jb_token_among(token + 2, "x y z"))
        return translate_component(t, at);
    const char *bound = find_bound_name(t, token);
    return bound ? bound : translate(t, jb_name_meaning(t->draft->code, token, &is_local));
}

static bool is_integer_type(const jb_token *token)
{
    return token->symbol && jb_patterns_match("int long unsigned signed size_t int*_t uint*_t uint",
                                              token->symbol->name);
}

// The last token of a cast to an integer at `token`, or NULL.
static jb_token *skip_cast(jb_token *token)
{
    bool is_named = jb_token_is(token, "static_cast") && jb_token_is(token + 1, "<");
    if (is_integer_type(token) && jb_token_is(token + 1, "("))
        return token;
    if (!is_named && !jb_token_is(token, "("))
        return NULL;
    jb_token *first = token + 1 + is_named, *end = first;
    while (is_integer_type(end))
        end++;
    return end > first && jb_token_is(end, is_named ? ">" : ")") ? end : NULL;
}

// NULL if a part of it is not understood.
static const char *translate(translator *t, jb_tokens tokens)
{
    jb_text text = {.arena = t->draft->arena};
    if (!tokens.items || tokens.count == 0)
        return NULL;
    for (jb_token *at = tokens.items; at <= JB_LAST(tokens); at++) {
        jb_token *cast = skip_cast(at);
        if (++t->steps > MOST_STEPS)
            return NULL;
        if (cast) {
            at = cast;
        } else if (at->symbol) {
            const char *operand = translate_operand(t, &at);
            if (!operand)
                return NULL;
            jb_text_add(&text, tokens.count == 1 ? operand : enclose(t, operand));
        } else if (jb_token_among(at, "( ) { }")) {
            jb_text_add(&text, jb_token_nesting(at) > 0 ? "(" : ")");
        } else if (jb_token_is(at, ">") && jb_token_is(at + 1, ">")) {
            jb_text_add(&text, " >> ");
            at++;
        } else if (jb_token_among(at, "+ - * / % <<")) {
            jb_text_printf(&text, " %.*s ", (int)at->length, at->at);
        } else {
            return NULL;
        }
    }
    return text.length ? fold(t->draft, jb_string_trim(text.arena, text.data)) : NULL;
}

const char *jb_draft_expression(const jb_draft *draft, jb_tokens tokens)
{
    return translate(&(translator){draft, true}, tokens);
}

bool jb_draft_constant(const jb_draft *draft, jb_tokens tokens, int64_t *value)
{
    const char *text = translate(&(translator){draft}, tokens);
    return text &&
           jb_constant_evaluate(jb_tokens_read(draft->code, text, text + strlen(text)), value);
}

jb_strings jb_draft_dimensions(const jb_draft *draft, jb_tokens tokens)
{
    translator t = {draft, true};
    jb_stretches parts = split_dimensions(&t, tokens);
    jb_strings dimensions = {0};
    JB_EACH (part, parts) {
        JB_PUSH(draft->arena, dimensions, translate(&t, *part));
        if (!*JB_LAST(dimensions) || dimensions.count > 3)
            return (jb_strings){0};
    }
    while (dimensions.count > 1 && strcmp(*JB_LAST(dimensions), "1") == 0)
        dimensions.count--;
    return dimensions;
}

bool jb_draft_evaluate(const jb_draft *draft, const char *expression, int64_t added, int64_t *value)
{
    jb_text text = {.arena = draft->arena};
    jb_tokens tokens = jb_tokens_read(draft->code, expression, expression + strlen(expression));
    JB_EACH (token, tokens) {
        const char *part = jb_string_slice(draft->arena, token->at, token->length);
        JB_EACH (size, draft->sizes)
            if (jb_token_is(token, size->name))
                part = jb_string_printf(draft->arena, "%" PRId64, size->value + added);
        JB_EACH (choice, draft->choices)
            if (choice->name && jb_token_is(token, choice->name))
                part = choice->value;
        jb_text_printf(&text, "%s ", part);
    }
    const char *all = jb_text_string(&text);
    return jb_constant_evaluate(jb_tokens_read(draft->code, all, all + text.length), value);
}
