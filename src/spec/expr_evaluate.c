#include <math.h>

#include "spec/expr.h"
#include "spec/type.h"

typedef struct evaluation {
    const jb_expr *expr;
    jb_environment *environment;
    jb_error *error;
} evaluation;

static const char avoid_it[] = "change the expression, or leave such points out with 'where'";

static bool refuse(const evaluation *run, const jb_term *term, const char *cause, const char *fix)
{
    jb_error_set_at(run->error, term->place, "%s in '%s'", cause, run->expr->text);
    jb_expr_hint_values(run->expr, run->environment, run->error);
    return JB_HINT(run->error, "%s", fix);
}

static bool refuse_operand(const evaluation *run, const jb_term *term, jb_value operand,
                           const char *wanted)
{
    jb_arena *arena = run->environment->arena;
    if (operand.kind == JB_VALUE_WIDE)
        return refuse(
            run, term,
            jb_string_printf(arena, "'%s' is too large for 64 bits with a sign", operand.word),
            "pass it as it is, or compute with it in {cpp: ...}");
    return refuse(run, term,
                  jb_string_printf(arena, "%s%s%s stands where %s is needed",
                                   operand.kind == JB_VALUE_WORD ? "the word '" : "",
                                   jb_value_text(arena, operand),
                                   operand.kind == JB_VALUE_WORD ? "'" : "", wanted),
                  operand.kind == JB_VALUE_WORD
                      ? "compare a word, as in mode == \"on\"; a switch takes true and false"
                  : operand.kind == JB_VALUE_REAL
                      ? "round it with floor()"
                      : "a buffer can only be passed, or offset with + or -");
}

static bool compare(jb_operator op, int order)
{
    switch (op) {
    case JB_OP_LESS: return order < 0;
    case JB_OP_AT_MOST: return order <= 0;
    case JB_OP_GREATER: return order > 0;
    default: return order >= 0;
    }
}

static bool divide(const evaluation *run, const jb_term *term, int64_t a, int64_t b,
                   int64_t *result)
{
    if (b == 0)
        return refuse(run, term, "division by zero", avoid_it);
    if (a == INT64_MIN && b == -1)
        return refuse(run, term, "overflow beyond 64 bits", avoid_it);
    *result = term->op == JB_OP_REMAINDER ? a % b : a / b;
    *result += term->op == JB_OP_CDIV && a % b != 0 && (a < 0) == (b < 0);
    return true;
}

static bool apply_to_integers(const evaluation *run, const jb_term *term, int64_t a, int64_t b,
                              jb_value *value)
{
    *value = jb_value_int(0);
    int64_t *result = &value->integer;
    bool overflow = false;
    switch (term->op) {
    case JB_OP_ADD: overflow = __builtin_add_overflow(a, b, result); break;
    case JB_OP_SUBTRACT: overflow = __builtin_sub_overflow(a, b, result); break;
    case JB_OP_MULTIPLY: overflow = __builtin_mul_overflow(a, b, result); break;
    case JB_OP_NEGATE: overflow = __builtin_mul_overflow(a, -1, result); break;
    case JB_OP_ABS: overflow = __builtin_mul_overflow(a, a < 0 ? -1 : 1, result); break;
    case JB_OP_DIVIDE:
    case JB_OP_REMAINDER:
    case JB_OP_CDIV: return divide(run, term, a, b, result);
    case JB_OP_SHIFT_LEFT:
    case JB_OP_SHIFT_RIGHT:
        if (b < 0 || b > 63)
            return refuse(run, term, "a shift by less than 0 or more than 63", avoid_it);
        if (term->op == JB_OP_SHIFT_LEFT)
            overflow = __builtin_mul_overflow(a, UINT64_C(1) << b, result);
        else
            *result = a >> b;
        break;
    case JB_OP_BIT_AND: *result = a & b; break;
    case JB_OP_BIT_OR: *result = a | b; break;
    case JB_OP_MIN: *result = a < b ? a : b; break;
    case JB_OP_MAX: *result = a > b ? a : b; break;
    case JB_OP_FLOOR: *result = a; break;
    default: *result = compare(term->op, (a > b) - (a < b));
    }
    return !overflow || refuse(run, term, "overflow beyond 64 bits", avoid_it);
}

static bool apply_to_reals(const evaluation *run, const jb_term *term, double a, double b,
                           jb_value *value)
{
    double result;
    switch (term->op) {
    case JB_OP_ADD: result = a + b; break;
    case JB_OP_SUBTRACT: result = a - b; break;
    case JB_OP_MULTIPLY: result = a * b; break;
    case JB_OP_DIVIDE:
        if (b == 0)
            return refuse(run, term, "division by zero", avoid_it);
        result = a / b;
        break;
    case JB_OP_NEGATE: result = -a; break;
    case JB_OP_ABS: result = fabs(a); break;
    case JB_OP_MIN: result = fmin(a, b); break;
    case JB_OP_MAX: result = fmax(a, b); break;
    case JB_OP_FLOOR: result = floor(a); break;
    case JB_OP_POW: result = pow(a, b); break;
    case JB_OP_SQRT: result = sqrt(a); break;
    case JB_OP_LOG2: result = log2(a); break;
    default: *value = jb_value_int(compare(term->op, (a > b) - (a < b))); return true;
    }
    *value = jb_value_real(result);
    return isfinite(result) || (isinf(result) && (isinf(a) || isinf(b))) ||
           refuse(run, term, "overflow, or a result that is not a number,", avoid_it);
}

static bool needs_integers(jb_operator op)
{
    return op == JB_OP_REMAINDER || op == JB_OP_SHIFT_LEFT || op == JB_OP_SHIFT_RIGHT ||
           op == JB_OP_BIT_AND || op == JB_OP_BIT_OR || op == JB_OP_CDIV;
}

static bool apply_to_numbers(const evaluation *run, const jb_term *term, jb_value a, jb_value b,
                             jb_value *value)
{
    if (!jb_value_is_number(a) || !jb_value_is_number(b))
        return refuse_operand(run, term, jb_value_is_number(a) ? b : a, "a number");
    bool real = a.kind == JB_VALUE_REAL || b.kind == JB_VALUE_REAL || term->op == JB_OP_POW ||
                term->op == JB_OP_SQRT || term->op == JB_OP_LOG2;
    if (real && !needs_integers(term->op))
        return apply_to_reals(run, term, jb_value_to_real(a), jb_value_to_real(b), value);
    int64_t first, second;
    if (!jb_value_to_int(a, &first))
        return refuse_operand(run, term, a, "a whole number");
    if (!jb_value_to_int(b, &second))
        return refuse_operand(run, term, b, "a whole number");
    return apply_to_integers(run, term, first, second, value);
}

static bool offset_buffer(const evaluation *run, const jb_term *term, jb_value buffer,
                          jb_value distance, jb_value *value)
{
    int64_t elements;
    if (!jb_value_to_int(distance, &elements))
        return refuse_operand(run, term, distance, "a whole number of elements");
    if (!apply_to_integers(run, term, buffer.integer, elements, value))
        return false;
    value->kind = JB_VALUE_BUFFER;
    value->arg = buffer.arg;
    return true;
}

static bool measure_type(const evaluation *run, const jb_term *term, jb_value name, jb_value *value)
{
    size_t size = name.kind == JB_VALUE_WORD
                      ? jb_type_size(jb_type_find(run->environment->arena, name.word))
                      : 0;
    *value = jb_value_int((int64_t)size);
    jb_questioner *questioner = run->environment->questioner;
    return size > 0 ||
           (questioner && name.kind == JB_VALUE_WORD &&
            questioner->measure(questioner, jb_type_find(run->environment->arena, name.word).name,
                                value)) ||
           refuse(run, term,
                  jb_string_printf(run->environment->arena, "'%s' is not a built-in type",
                                   jb_value_text(run->environment->arena, name)),
                  questioner ? "the source has no such type either"
                             : "this is needed before compiling, so write its size as a number");
}

static bool apply(const evaluation *run, const jb_term *term, jb_value a, jb_value b,
                  jb_value *value)
{
    if (a.kind == JB_VALUE_UNRESOLVED || b.kind == JB_VALUE_UNRESOLVED) {
        *value = a.kind == JB_VALUE_UNRESOLVED ? a : b;
        return true;
    }
    if (term->op == JB_OP_NEGATE && a.kind == JB_VALUE_WIDE) {
        *value = a;
        value->word =
            *a.word == '-' ? a.word + 1 : jb_string_printf(run->environment->arena, "-%s", a.word);
        return true;
    }
    if (term->op == JB_OP_SIZEOF)
        return measure_type(run, term, a, value);
    if (term->op == JB_OP_EQUAL || term->op == JB_OP_UNEQUAL) {
        *value = jb_value_int(jb_value_equal(a, b) == (term->op == JB_OP_EQUAL));
        return true;
    }
    if (a.kind == JB_VALUE_BUFFER && (term->op == JB_OP_ADD || term->op == JB_OP_SUBTRACT))
        return offset_buffer(run, term, a, b, value);
    if (b.kind == JB_VALUE_BUFFER && term->op == JB_OP_ADD)
        return offset_buffer(run, term, b, a, value);
    return apply_to_numbers(run, term, a, b, value);
}

static bool evaluate(const evaluation *run, const jb_term *term, jb_value *value);

// Gives 0, 1 or an unresolved value.
static bool evaluate_truth(const evaluation *run, const jb_term *term, jb_value *value)
{
    if (!evaluate(run, term, value))
        return false;
    if (jb_value_is_number(*value))
        *value = jb_value_int(jb_value_to_real(*value) != 0);
    else if (value->kind != JB_VALUE_UNRESOLVED)
        return refuse_operand(run, term, *value, "true or false");
    return true;
}

static bool evaluate_logic(const evaluation *run, const jb_term *term, jb_value *value)
{
    if (!evaluate_truth(run, term->operands[0], value))
        return false;
    if (value->kind == JB_VALUE_UNRESOLVED)
        return true;
    if (term->op == JB_OP_CHOOSE) {
        bool ok = evaluate(run, term->operands[value->integer ? 1 : 2], value);
        if (ok && term->real && jb_value_is_number(*value))
            *value = jb_value_real(jb_value_to_real(*value));
        return ok;
    }
    if (term->op == JB_OP_NOT)
        value->integer = !value->integer;
    else if (value->integer == (term->op == JB_OP_AND))
        return evaluate_truth(run, term->operands[1], value);
    return true;
}

static bool evaluate_cpp(const evaluation *run, const jb_term *term, jb_value *value)
{
    jb_questioner *questioner = run->environment->questioner;
    if (questioner)
        return questioner->compute(questioner, run->expr, value, run->error);
    return JB_REFUSE(run->error, term->place, "write it with the spec's own names",
                     "'%s' is needed before compiling, so it cannot be 'cpp'", run->expr->text);
}

static bool evaluate(const evaluation *run, const jb_term *term, jb_value *value)
{
    jb_value a, b = jb_value_int(0);
    switch (term->op) {
    case JB_OP_CONSTANT: *value = term->value; return true;
    case JB_OP_CPP: return evaluate_cpp(run, term, value);
    case JB_OP_NAME:
    case JB_OP_DEVICE: return run->environment->lookup(run->environment, term, value, run->error);
    case JB_OP_CHOOSE:
    case JB_OP_AND:
    case JB_OP_OR:
    case JB_OP_NOT: return evaluate_logic(run, term, value);
    default:
        return evaluate(run, term->operands[0], &a) &&
               (!term->operands[1] || evaluate(run, term->operands[1], &b)) &&
               apply(run, term, a, b, value);
    }
}

bool jb_expr_evaluate(const jb_expr *expr, jb_environment *environment, jb_value *value,
                      jb_error *error)
{
    return evaluate(&(evaluation){expr, environment, error}, expr->root, value);
}

bool jb_expr_hint_values(const jb_expr *expr, jb_environment *environment, jb_error *error)
{
    enum { MOST_SHOWN = 8 };
    // Looking a name up can fail in turn; that failure needs no hint of its own.
    static _Thread_local bool hinting;
    if (hinting)
        return false;
    hinting = true;
    jb_arena *arena = environment->arena;
    jb_strings shown = {0};
    JB_EACH (name, expr->names) {
        jb_value value;
        jb_error ignored;
        if (shown.count == MOST_SHOWN || (*name)->op != JB_OP_NAME ||
            !environment->lookup(environment, *name, &value, &ignored))
            continue;
        const char *setting =
            jb_string_printf(arena, "%s = %s", (*name)->value.word, jb_value_text(arena, value));
        jb_strings_add_once(arena, &shown, setting);
    }
    hinting = false;
    return shown.count > 0 && JB_HINT(error, "here %s", jb_strings_join(arena, shown, ", "));
}
