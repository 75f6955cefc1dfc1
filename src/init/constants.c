#include "init/constants.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_STEPS = 256 };

typedef struct evaluator {
    const jb_token *at, *end;
    int steps;
    bool known;
} evaluator;

// The tokens are split after each '>', so ">>" is two.
static const struct operation {
    const char *first, *second;
    int precedence;
    char code;
} operations[] = {
    {">", ">", 1, 'r'},  {"<<", NULL, 1, 's'}, {"+", NULL, 2, '+'}, {"-", NULL, 2, '-'},
    {"*", NULL, 3, '*'}, {"/", NULL, 3, '/'},  {"%", NULL, 3, '%'},
};

// It wraps where C would overflow.
static int64_t apply(char code, int64_t a, int64_t b)
{
    // clang-format off
    switch (code) {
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

static int64_t read_operand(evaluator *e)
{
    if (e->at >= e->end || ++e->steps > MOST_STEPS)
        return e->known = false;
    if (accept(e, "-"))
        return apply('-', 0, read_operand(e));
    if (accept(e, "(")) {
        int64_t value = read_expression(e, 0);
        e->known &= accept(e, ")");
        return value;
    }
    const jb_token *token = e->at++;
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

bool jb_constant_evaluate(jb_tokens tokens, int64_t *value)
{
    if (tokens.count == 0)
        return false;
    evaluator e = {tokens.items, tokens.items + tokens.count, 0, true};
    *value = read_expression(&e, 0);
    return e.known && e.at == e.end;
}
