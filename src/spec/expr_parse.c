#include <ctype.h>
#include <string.h>

#include "base/code.h"
#include "spec/expr.h"
#include "spec/number.h"

const char *const jb_device_fact_names[JB_FACT_COUNT + 1] = {"device.sm_count", "device.l2_bytes",
                                                             "device.max_shared", "device.cc"};

typedef struct parser {
    jb_arena *arena;
    jb_expr *expr;
    const char *at;
    int nesting;
    jb_error *error;
} parser;

enum { LOOSEST = 1, NOT_LEVEL = 3, EQUALITY_LEVEL = 5, RELATION_LEVEL = 6 };

// Longer spellings come before their prefixes.
static const struct infix {
    const char *spelling;
    jb_operator op;
    int level;
} infixes[] = {
    {"||", JB_OP_OR, 1},          {"or", JB_OP_OR, 1},      {"&&", JB_OP_AND, 2},
    {"and", JB_OP_AND, 2},        {"|", JB_OP_BIT_OR, 3},   {"&", JB_OP_BIT_AND, 4},
    {"==", JB_OP_EQUAL, 5},       {"!=", JB_OP_UNEQUAL, 5}, {"<<", JB_OP_SHIFT_LEFT, 7},
    {">>", JB_OP_SHIFT_RIGHT, 7}, {"<=", JB_OP_AT_MOST, 6}, {">=", JB_OP_AT_LEAST, 6},
    {"<", JB_OP_LESS, 6},         {">", JB_OP_GREATER, 6},  {"+", JB_OP_ADD, 8},
    {"-", JB_OP_SUBTRACT, 8},     {"*", JB_OP_MULTIPLY, 9}, {"/", JB_OP_DIVIDE, 9},
    {"%", JB_OP_REMAINDER, 9},
};

// What other languages have, and what to write here.
static const struct {
    const char *spelling, *advice;
} foreign[] = {
    {"//", "write '/': it truncates on integers"},
    {"**", "write pow(a, b), or 1 << b for a power of two"},
    {"^", "write pow(a, b), or 1 << b for a power of two"},
    {"$", "expressions use bare names: write n, not $n"},
    {"~", "write -1 - x for the complement, or cdiv(n, 32) * 32 to round up"},
    {"'", "group digits with '_', as in 1_000_000"},
    {"if", "write condition ? a : b"},
    {"in", "write a == 1 || a == 2"},
    {"[", "expressions cannot index; pass 'buffer + elements' for an offset"},
    {",", "write a list as [a, b], and numbers without commas: 1000 or 1Ki"},
};

static const struct function {
    const char *name;
    jb_operator op;
    int operands;
} functions[] = {
    {"cdiv", JB_OP_CDIV, 2}, {"min", JB_OP_MIN, 2},     {"max", JB_OP_MAX, 2},
    {"abs", JB_OP_ABS, 1},   {"floor", JB_OP_FLOOR, 1}, {"pow", JB_OP_POW, 2},
    {"sqrt", JB_OP_SQRT, 1}, {"log2", JB_OP_LOG2, 1},
};

static jb_place here(parser *in)
{
    while (isspace((unsigned char)*in->at))
        in->at++;
    jb_place place = in->expr->place;
    place.column += (int)(in->at - in->expr->text);
    return place;
}

static bool sees(parser *in, const char *spelling)
{
    here(in);
    return jb_string_starts(in->at, spelling) &&
           !(jb_is_name_part(*spelling) && jb_is_name_part(in->at[strlen(spelling)]));
}

static bool takes(parser *in, const char *spelling)
{
    bool seen = sees(in, spelling);
    in->at += seen ? strlen(spelling) : 0;
    return seen;
}

static const char *foreign_advice(parser *in)
{
    for (size_t i = 0; i < JB_COUNT(foreign); i++)
        if (sees(in, foreign[i].spelling))
            return foreign[i].advice;
    if (sees(in, "=") && !sees(in, "=="))
        return "write '==' to compare";
    const char *before = in->at;
    while (before > in->expr->text && before[-1] == ' ')
        before--;
    if (before > in->expr->text && before[-1] == '%' && !*in->at)
        return "'%' is the remainder here; write 0.01 for a tolerance, and 50 for a carveout";
    if (before > in->expr->text && before[-1] == ')' &&
        (jb_is_name_part(*in->at) || *in->at == '('))
        return "write '*' to multiply; there are no casts, so write 1.0 * n for a double";
    return "expressions are C's, over numbers and the names of axes, lets and args";
}

static jb_term *refuse(parser *in, const char *wanted)
{
    jb_place place = here(in);
    if (*in->at)
        jb_error_set_at(in->error, place, "expected %s at '%.20s' in the expression '%s'", wanted,
                        in->at, in->expr->text);
    else
        jb_error_set_at(in->error, place, "expected %s at the end of the expression '%s'", wanted,
                        in->expr->text);
    jb_error_hint(in->error, "%s", foreign_advice(in));
    return NULL;
}

static bool infer_type(jb_term *term)
{
    bool real[JB_COUNT(term->operands)] = {0};
    for (size_t i = 0; i < JB_COUNT(real) && term->operands[i]; i++)
        real[i] = infer_type(term->operands[i]);
    switch (term->op) {
    case JB_OP_NAME: break;
    case JB_OP_CONSTANT: term->real = term->value.kind == JB_VALUE_REAL; break;
    case JB_OP_CHOOSE: term->real = real[1] || real[2]; break;
    case JB_OP_POW:
    case JB_OP_SQRT:
    case JB_OP_LOG2: term->real = true; break;
    case JB_OP_NEGATE:
    case JB_OP_ABS:
    case JB_OP_FLOOR:
    case JB_OP_ADD:
    case JB_OP_SUBTRACT:
    case JB_OP_MULTIPLY:
    case JB_OP_DIVIDE:
    case JB_OP_MIN:
    case JB_OP_MAX: term->real = real[0] || real[1]; break;
    default: term->real = false;
    }
    return term->real;
}

void jb_expr_infer_types(const jb_expr *expr)
{
    infer_type(expr->root);
}

// Each parse function returns NULL after setting the error.
static jb_term *make(parser *in, jb_term term)
{
    for (size_t i = 0; i < JB_COUNT(term.operands) && term.operands[i]; i++)
        if (term.operands[i]->height >= term.height)
            term.height = term.operands[i]->height + 1;
    if (term.height > JB_EXPR_MOST_HEIGHT) {
        jb_error_set_at(in->error, term.place, "the expression chains more than %d operations",
                        JB_EXPR_MOST_HEIGHT);
        jb_error_hint(in->error, "group them with parentheses");
        return NULL;
    }
    jb_term *made = JB_CLONE(in->arena, &term);
    in->expr->term_count++;
    if (term.op == JB_OP_NAME)
        JB_PUSH(in->arena, in->expr->names, made);
    return made;
}

static jb_term *parse_choice(parser *in);
static jb_term *parse_infix(parser *in, int level);

static bool descend(parser *in)
{
    return ++in->nesting <= JB_EXPR_MOST_NESTING ||
           JB_REFUSE(in->error, here(in), "name its parts under 'let'",
                     "the expression is nested more than %d levels deep", JB_EXPR_MOST_NESTING);
}

static jb_term *parse_nested(parser *in, int level)
{
    jb_term *term = !descend(in) ? NULL : level ? parse_infix(in, level) : parse_choice(in);
    in->nesting--;
    return term;
}

static jb_term *parse_sizeof(parser *in, jb_place place)
{
    jb_place inner = here(in);
    const char *end = strchr(in->at, ')');
    if (!end)
        return refuse(in, "a type and ')'");
    const char *name =
        jb_string_trim(in->arena, jb_string_slice(in->arena, in->at, (size_t)(end - in->at)));
    in->at = end + 1;
    name += *name == '$';
    jb_term *type =
        make(in, (jb_term){jb_is_name(name) ? JB_OP_NAME : JB_OP_CONSTANT, .may_be_sources = true,
                           .value = jb_value_word(name), .place = inner});
    return make(in, (jb_term){JB_OP_SIZEOF, .place = place, .operands = {type}});
}

static jb_term *refuse_function(parser *in, const char *name, jb_place place)
{
    jb_strings names = {0};
    for (size_t i = 0; i < JB_COUNT(functions); i++)
        JB_PUSH(in->arena, names, functions[i].name);
    JB_PUSH(in->arena, names, "sizeof");
    jb_error_set_at(in->error, place, "there is no function '%s'", name);
    if (strstr(name, "ceil"))
        jb_error_hint(in->error, "integer '/' truncates before any rounding; write cdiv(a, b)");
    else if (strcmp(name, "dim3") == 0)
        jb_error_hint(in->error, "write a list, as in [16, 16]");
    else
        jb_hint_nearest(in->error, name, names);
    return NULL;
}

static jb_term *parse_call(parser *in, const char *name, jb_place place)
{
    if (strcmp(name, "sizeof") == 0)
        return parse_sizeof(in, place);
    const struct function *function = functions;
    while (strcmp(function->name, name) != 0)
        if (++function == functions + JB_COUNT(functions))
            return refuse_function(in, name, place);

    jb_term *term = parse_nested(in, 0);
    if (term && function->operands == 1) {
        term = make(in, (jb_term){function->op, .place = place, .operands = {term}});
    } else if (term) {
        bool takes_more = function->op == JB_OP_MIN || function->op == JB_OP_MAX;
        do {
            jb_term *next =
                takes(in, ",") ? parse_nested(in, 0) : refuse(in, "',' and a second argument");
            term = next
                       ? make(in, (jb_term){function->op, .place = place, .operands = {term, next}})
                       : NULL;
        } while (term && takes_more && sees(in, ","));
    }
    return !term || takes(in, ")") ? term : refuse(in, "')'");
}

static jb_term *parse_name(parser *in, jb_place place)
{
    size_t length = jb_name_length(in->at);
    bool is_fact = jb_string_starts(in->at, "device.");
    length += is_fact ? 1 + jb_name_length(in->at + length + 1) : 0;
    const char *name = jb_string_slice(in->arena, in->at, length);
    in->at += length;
    if (is_fact) {
        jb_strings facts = jb_strings_of(jb_device_fact_names);
        int fact = jb_strings_find(facts, name);
        if (fact >= 0)
            return make(in, (jb_term){JB_OP_DEVICE, .slot = fact, .value = jb_value_word(name),
                                      .place = place});
        jb_error_set_at(in->error, place, "there is no device fact '%s'", name);
        jb_hint_nearest(in->error, name, facts);
        return NULL;
    }
    if (takes(in, "("))
        return parse_call(in, name, place);
    jb_term term = {.place = place, .value.kind = JB_VALUE_NULL};
    if (jb_strings_find(jb_strings_of((const char *[]){"null", "NULL", "nullptr", NULL}), name) <
            0 &&
        !jb_literal_parse(name, place, &term.value, in->error))
        return NULL;
    term.op = term.value.kind == JB_VALUE_WORD ? JB_OP_NAME : JB_OP_CONSTANT;
    return make(in, term);
}

static jb_term *parse_word(parser *in, jb_place place)
{
    const char *start = in->at + 1, *end = strchr(start, *in->at);
    if (!end)
        return refuse(in, "a closing quote for the word");
    in->at = end + 1;
    // An axis reads "4" as a number, so it must be one here too.
    const char *text = jb_string_slice(in->arena, start, (size_t)(end - start));
    jb_term term = {.place = place};
    if (!jb_literal_parse(text, place, &term.value, in->error))
        term.value = jb_value_word(text);
    return make(in, term);
}

static jb_term *parse_prefix(parser *in, jb_operator op, int level, jb_place place)
{
    jb_term *operand = parse_nested(in, level);
    return operand ? make(in, (jb_term){op, .place = place, .operands = {operand}}) : NULL;
}

// An integer that only 64 unsigned bits or 128 can hold.
static bool takes_wide(parser *in, jb_value *value)
{
    bool is_hexadecimal = in->at[0] == '0' && tolower((unsigned char)in->at[1]) == 'x', negative;
    size_t length = is_hexadecimal ? 2 + strspn(in->at + 2, "0123456789abcdefABCDEF_")
                                   : strspn(in->at, "0123456789_");
    const char *end = in->at + length + strspn(in->at + length, "uUlL");
    if (jb_is_name_part(*end) || *end == '.' || (*in->at == '0' && !is_hexadecimal))
        return false;
    jb_text digits = {.arena = in->arena};
    for (size_t i = 0; i < length; i++)
        jb_text_append(&digits, in->at + i, in->at[i] != '_');
    jb_wide size;
    *value = (jb_value){.kind = JB_VALUE_WIDE, .word = jb_text_string(&digits)};
    if (!jb_value_to_wide(*value, &negative, &size) || size <= INT64_MAX)
        return false;
    in->at = end;
    return true;
}

static jb_term *parse_operand(parser *in)
{
    enum { TIGHTEST = 10 };
    jb_place place = here(in);
    if (takes(in, "(")) {
        jb_term *inner = parse_nested(in, 0);
        return !inner || takes(in, ")") ? inner : refuse(in, "')'");
    }
    if (takes(in, "not")) // as in Python, `not a == b` negates the comparison
        return parse_prefix(in, JB_OP_NOT, NOT_LEVEL, place);
    if (takes(in, "!"))
        return parse_prefix(in, JB_OP_NOT, TIGHTEST, place);
    if (takes(in, "-"))
        return parse_prefix(in, JB_OP_NEGATE, TIGHTEST, place);
    if (takes(in, "+"))
        return parse_nested(in, TIGHTEST);
    if (*in->at == '"' || *in->at == '\'')
        return parse_word(in, place);
    if (jb_is_name_start(*in->at))
        return parse_name(in, place);
    jb_term special = {.place = place, .value.kind = JB_VALUE_REAL};
    if (*in->at == '.' && jb_word_to_special(in->at, &special.value.real)) { // YAML's .inf
        in->at += strlen(in->at);
        return make(in, special);
    }
    if (!isdigit((unsigned char)in->at[*in->at == '.']))
        return refuse(in, "a number or a name");
    jb_term number = {.place = place};
    return takes_wide(in, &number.value) || jb_number_scan(&in->at, place, &number.value, in->error)
               ? make(in, number)
               : NULL;
}

static const struct infix *peek_infix(parser *in)
{
    if (sees(in, "//") || sees(in, "**"))
        return NULL;
    for (size_t i = 0; i < JB_COUNT(infixes); i++)
        if (sees(in, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

static jb_term *parse_infix(parser *in, int level)
{
    jb_term *left = parse_operand(in);
    int previous_level = 0;
    for (const struct infix *infix; left && (infix = peek_infix(in)) && infix->level >= level;) {
        jb_place place = here(in);
        if (infix->level == previous_level &&
            (infix->level == EQUALITY_LEVEL || infix->level == RELATION_LEVEL)) {
            jb_error_set_at(in->error, place, "comparisons do not chain in '%s'", in->expr->text);
            jb_error_hint(in->error, "write a <= b && b <= c");
            return NULL;
        }
        in->at += strlen(infix->spelling);
        previous_level = infix->level;
        jb_term *right = parse_infix(in, infix->level + 1);
        left = right ? make(in, (jb_term){infix->op, .place = place, .operands = {left, right}})
                     : NULL;
    }
    return left;
}

static jb_term *parse_choice(parser *in)
{
    jb_term *condition = parse_infix(in, LOOSEST);
    jb_place place = here(in);
    if (!condition || !takes(in, "?"))
        return condition;
    jb_term *yes = parse_nested(in, 0);
    jb_term *no = !yes ? NULL : takes(in, ":") ? parse_nested(in, 0) : refuse(in, "':'");
    return no ? make(in, (jb_term){JB_OP_CHOOSE, .place = place, .operands = {condition, yes, no}})
              : NULL;
}

bool jb_expr_parse(jb_arena *arena, const char *text, jb_place place, jb_expr **expr,
                   jb_error *error)
{
    *expr = JB_NEW(arena, jb_expr);
    **expr = (jb_expr){.text = text, .place = place};
    parser in = {.arena = arena, .expr = *expr, .at = text, .error = error};
    jb_term *root = parse_choice(&in);
    (*expr)->root = root && *in.at ? refuse(&in, "an operator") : root;
    if ((*expr)->root)
        infer_type((*expr)->root);
    return (*expr)->root != NULL;
}

jb_expr *jb_expr_of_cpp(jb_arena *arena, const char *text, jb_place place)
{
    jb_expr *expr = JB_NEW(arena, jb_expr);
    *expr = (jb_expr){.text = text, .place = place};
    parser in = {.arena = arena, .expr = expr};
    size_t length;
    for (const char *at = text; (at = jb_code_next_name(at, &length)); at += length)
        make(&in,
             (jb_term){JB_OP_NAME, .may_be_sources = true, .offset = (size_t)(at - text),
                       .value = jb_value_word(jb_string_slice(arena, at, length)), .place = place});
    expr->root = make(&in, (jb_term){JB_OP_CPP, .place = place});
    return expr;
}
