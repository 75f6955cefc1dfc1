#include "plan/evaluator.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "spec/type.h"

static bool refuse_value(jb_evaluator *evaluator, const jb_expr *expr, const char *what,
                         const char *wanted, jb_value value)
{
    jb_error_set_at(evaluator->error, expr->place, "'%s' must be %s, but '%s' is %s", what, wanted,
                    expr->text, jb_value_text(evaluator->environment.arena, value));
    jb_expr_hint_values(expr, &evaluator->environment, evaluator->error);
    return JB_HINT(
        evaluator->error, "%s",
        value.kind == JB_VALUE_WORD ? "give it a number, or compare the word, as in mode == \"on\""
        : value.kind == JB_VALUE_REAL && value.real != floor(value.real) && value.real > 0
            ? "round it with floor(), or divide integers with / or cdiv()"
            : "change it, or leave such points out with 'where'");
}

// A plain number takes its declared type first, so that the kernel and `expect` see one value.
static bool evaluate_arg(jb_evaluator *evaluator, size_t index, jb_value *value)
{
    const jb_arg *arg = &evaluator->variant->args.items[index];
    *value = (jb_value){.kind = arg->kind == JB_ARG_BUFFER ? JB_VALUE_BUFFER : JB_VALUE_OBJECT,
                        .arg = (int)index};
    const jb_value_part *part = arg->value.items;
    if (arg->value.count != 1 || *part->path || part->lanes.count != 1 || jb_arg_is_cpp(arg))
        return true;
    const char *type_name = NULL;
    if (!jb_evaluate_text(evaluator, arg->type, &type_name))
        return false;
    jb_arena *arena = evaluator->environment.arena;
    jb_type type = type_name ? jb_type_find(arena, type_name) : (jb_type){0};
    if (type.lanes > 1)
        return true;
    if (!jb_evaluate(evaluator, part->lanes.items[0], value))
        return false;
    if (!type.scalar || value->kind == JB_VALUE_UNRESOLVED)
        return true;
    uint64_t bits;
    if (!jb_scalar_encode(type.scalar, *value, &bits))
        return refuse_value(evaluator, part->lanes.items[0], arg->name,
                            jb_string_printf(arena, "a number that fits %s", type_name), *value);
    if (value->kind != JB_VALUE_WIDE || jb_scalar_is_floating(type.scalar))
        *value = jb_scalar_decode(type.scalar, &bits);
    return true;
}

bool jb_evaluate_slot(jb_evaluator *evaluator, int slot, jb_place place, jb_value *value)
{
    *value = evaluator->values[slot];
    if (value->kind != JB_VALUE_NONE)
        return true;
    const jb_name *name = &evaluator->variant->scope.names.items[slot];
    if (name->kind == JB_NAME_STEP)
        return JB_REFUSE(evaluator->error, place,
                         "add 'repeat: N' to the step, or use another name",
                         "'step' has a value only in a step with 'repeat'");
    if (name->kind == JB_NAME_ARG
            ? !evaluate_arg(evaluator, name->index, value)
            : !jb_evaluate(evaluator, evaluator->variant->lets.items[name->index].expr, value))
        return false;
    evaluator->values[slot] = *value;
    return true;
}

static bool look_up(jb_environment *environment, const jb_term *name, jb_value *value,
                    jb_error *error)
{
    jb_evaluator *evaluator = (jb_evaluator *)environment;
    if (name->op == JB_OP_NAME) {
        jb_error *outer = evaluator->error;
        evaluator->error = error;
        bool ok = jb_evaluate_slot(evaluator, name->slot, name->place, value);
        evaluator->error = outer;
        return ok;
    }
    *value = evaluator->device->facts[name->slot];
    if (value->kind == JB_VALUE_NONE) {
        *value = (jb_value){.kind = JB_VALUE_UNRESOLVED, .word = jb_device_fact_names[name->slot]};
        jb_strings_add_once(environment->arena, &evaluator->unresolved, value->word);
    }
    return true;
}

jb_evaluator jb_evaluator_make(jb_arena *arena, const jb_variant *variant,
                               const jb_device_facts *device, jb_error *error)
{
    return (jb_evaluator){.environment = {look_up, arena},
                          .variant = variant,
                          .device = device,
                          .values = JB_NEW_ARRAY(arena, jb_value, variant->scope.names.count),
                          .error = error};
}

static void forget_derived(jb_evaluator *evaluator)
{
    const jb_scope *scope = &evaluator->variant->scope;
    size_t axes = scope->size_count + scope->param_count;
    memset(evaluator->values + axes, 0, (scope->names.count - axes) * sizeof *evaluator->values);
}

void jb_evaluator_set_axes(jb_evaluator *evaluator, const jb_value *axes)
{
    const jb_scope *scope = &evaluator->variant->scope;
    memcpy(evaluator->values, axes, (scope->size_count + scope->param_count) * sizeof *axes);
    forget_derived(evaluator);
}

void jb_evaluator_set_step(jb_evaluator *evaluator, int64_t step)
{
    forget_derived(evaluator);
    if (step >= 0)
        evaluator->values[jb_scope_find(&evaluator->variant->scope, "step")] = jb_value_int(step);
}

bool jb_evaluate(jb_evaluator *evaluator, const jb_expr *expr, jb_value *value)
{
    return jb_expr_evaluate(expr, &evaluator->environment, value, evaluator->error);
}

bool jb_evaluate_count(jb_evaluator *evaluator, const jb_expr *expr, const char *what,
                       int64_t least, int64_t *count)
{
    jb_value value;
    if (!expr || !jb_evaluate(evaluator, expr, &value))
        return !expr;
    *count = -1;
    return value.kind == JB_VALUE_UNRESOLVED ||
           (jb_value_to_int(value, count) && *count >= least) ||
           refuse_value(evaluator, expr, what,
                        jb_string_printf(evaluator->environment.arena,
                                         "a whole number of at least %" PRId64, least),
                        value);
}

bool jb_evaluate_amount(jb_evaluator *evaluator, const jb_expr *expr, const char *what,
                        double *amount)
{
    jb_value value;
    if (!expr || !jb_evaluate(evaluator, expr, &value))
        return !expr;
    *amount = jb_value_to_real(value);
    return value.kind == JB_VALUE_UNRESOLVED || (*amount >= 0 && isfinite(*amount)) ||
           refuse_value(evaluator, expr, what, "a number of at least 0", value);
}

bool jb_evaluate_text(jb_evaluator *evaluator, const jb_template *pattern, const char **text)
{
    jb_value value;
    if (!pattern || !jb_template_expand(pattern, &evaluator->environment, &value, evaluator->error))
        return !pattern;
    *text = value.kind == JB_VALUE_WORD ? value.word : NULL;
    return true;
}

bool jb_evaluate_where(jb_evaluator *evaluator, bool *kept)
{
    *kept = false;
    JB_EACH (condition, evaluator->variant->where) {
        jb_value value;
        if (!jb_evaluate(evaluator, *condition, &value))
            return false;
        if (!jb_value_is_number(value) && value.kind != JB_VALUE_UNRESOLVED)
            return refuse_value(evaluator, *condition, "where", "true or false", value);
        if (jb_value_to_real(value) == 0)
            return true;
    }
    *kept = true;
    return true;
}
