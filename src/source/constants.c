#include "source/constants.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_STEPS = 256 };

typedef struct evaluator {
    const jb_code_base *code;
    const jb_token *at, *end;
    int steps;
    bool known;
} evaluator;

// The tokens are split after each '>', so ">=" and ">>" are two.
static const struct operation {
    const char *first, *second;
    int precedence;
    char code;
} operations[] = {
    {"||", NULL, 1, 'o'}, {"&&", NULL, 2, 'a'}, {"|", NULL, 3, '|'}, {"&", NULL, 4, '&'},
    {"==", NULL, 5, '='}, {"!=", NULL, 5, '!'}, {">", "=", 6, 'g'},  {">", ">", 7, 'r'},
    {">", NULL, 6, '>'},  {"<=", NULL, 6, 'l'}, {"<", NULL, 6, '<'}, {"<<", NULL, 7, 's'},
    {"+", NULL, 8, '+'},  {"-", NULL, 8, '-'},  {"*", NULL, 9, '*'}, {"/", NULL, 9, '/'},
    {"%", NULL, 9, '%'},
};

// It wraps where C would overflow.
static int64_t apply(char code, int64_t a, int64_t b)
{
    // clang-format off
    switch (code) {
    case 'o': return a || b;
    case 'a': return a && b;
    case '|': return a | b;
    case '&': return a & b;
    case '=': return a == b;
    case '!': return a != b;
    case 'g': return a >= b;
    case '>': return a > b;
    case 'l': return a <= b;
    case '<': return a < b;
    case 'r': return a >> (b & 63);
    case 's': return (int64_t)((uint64_t)a << (b & 63));
    case '+': return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-': return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*': return (int64_t)((uint64_t)a * (uint64_t)b);
    case '/': return b > 0 ? a / b : 0;
    default: return b > 0 ? a % b : 0;
    }
    // clang-format on
}

static bool accept(evaluator *e, const char *text)
{
    bool found = e->at < e->end && jb_token_is(e->at, text);
    e->at += found;
    return found;
}

static int64_t read_expression(evaluator *e, int precedence);

static int64_t read_name(evaluator *e, const jb_token *name)
{
    const jb_tokens all = e->code ? e->code->files.items[0]->tokens : (jb_tokens){0};
    JB_EACH (token, all) {
        if (token->symbol != name->symbol || !jb_token_is(token + 1, "=") || !token[-1].symbol)
            continue;
        evaluator inner = {e->code, token + 2, all.items + all.count, e->steps, true};
        int64_t value = read_expression(&inner, 0);
        e->steps = inner.steps;
        e->known &= inner.known && jb_token_among(inner.at, "; , }");
        return value;
    }
    e->known = false;
    return 0;
}

static int64_t read_operand(evaluator *e)
{
    if (e->at >= e->end || ++e->steps > MOST_STEPS)
        return e->known = false;
    if (accept(e, "!"))
        return !read_operand(e);
    if (accept(e, "-"))
        return apply('-', 0, read_operand(e));
    if (accept(e, "(")) {
        int64_t value = read_expression(e, 0);
        e->known &= accept(e, ")");
        return value;
    }
    while (e->end - e->at > 2 && jb_token_is(e->at + 1, "::"))
        e->at += 2;
    const jb_token *token = e->at++;
    if (jb_token_among(token, "true false"))
        return jb_token_is(token, "true");
    if (jb_token_is_name(token))
        return read_name(e, token);
    char *rest = NULL;
    int64_t value = isdigit((unsigned char)*token->at) ? strtoll(token->at, &rest, 0) : 0;
    e->known &= rest && *rest != '.' && *rest != '\'' && tolower((unsigned char)*rest) != 'e';
    return value;
}

static const struct operation *find_operation(const evaluator *e)
{
    for (const struct operation *each = operations; each < operations + JB_COUNT(operations);
         each++)
        if (e->at < e->end && jb_token_is(e->at, each->first) &&
            (!each->second || jb_token_is(e->at + 1, each->second)))
            return each;
    return NULL;
}

static int64_t read_expression(evaluator *e, int precedence)
{
    int64_t value = read_operand(e);
    for (const struct operation *next;
         (next = find_operation(e)) && next->precedence > precedence;) {
        e->at += next->second ? 2 : 1;
        value = apply(next->code, value, read_expression(e, next->precedence));
    }
    return value;
}

int64_t jb_constant_evaluate(jb_tokens tokens, const jb_code_base *code, bool *known)
{
    *known = false;
    if (tokens.count == 0)
        return 0;
    evaluator e = {code, tokens.items, tokens.items + tokens.count, 0, true};
    int64_t value = read_expression(&e, 0);
    *known = e.known && e.at == e.end;
    return value;
}
