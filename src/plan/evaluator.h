// Gives a variant's names their values at one point. Lets are evaluated only when they are used,
// so that `where` can guard one from a division by zero.
#pragma once

#include "spec/spec.h"

// What expressions and `native` may know of the GPU. A fact is JB_VALUE_NONE while unknown.
typedef struct jb_device_facts {
    jb_value facts[JB_FACT_COUNT];
    int capability; // of a GPU that is really there; else 0
} jb_device_facts;

typedef struct jb_evaluator {
    jb_environment environment;
    const jb_variant *variant;
    const jb_device_facts *device;
    jb_value *values;      // by slot; JB_VALUE_NONE until evaluated
    jb_strings unresolved; // the device facts that were wanted and unknown
    jb_error *error;
} jb_evaluator;

// All that it gives belongs to `arena`.
jb_evaluator jb_evaluator_make(jb_arena *arena, const jb_variant *variant,
                               const jb_device_facts *device, jb_error *error);

// Moves to the point with these sizes and params, in slot order.
void jb_evaluator_set_axes(jb_evaluator *evaluator, const jb_value *axes);

// Sets `step`; a negative one unsets it.
void jb_evaluator_set_step(jb_evaluator *evaluator, int64_t step);

bool jb_evaluate_slot(jb_evaluator *evaluator, int slot, jb_place place, jb_value *value);
bool jb_evaluate(jb_evaluator *evaluator, const jb_expr *expr, jb_value *value);

// Each of these leaves its result as it is when `expr` is NULL.
// A whole number that is at least `least`; -1 if unresolved.
bool jb_evaluate_count(jb_evaluator *evaluator, const jb_expr *expr, const char *what,
                       int64_t least, int64_t *count);
// A number that is not negative; NaN if unresolved.
bool jb_evaluate_amount(jb_evaluator *evaluator, const jb_expr *expr, const char *what,
                        double *amount);
// NULL if unresolved.
bool jb_evaluate_text(jb_evaluator *evaluator, const jb_template *pattern, const char **text);

// Whether the point meets `where`. An unresolved condition keeps it.
bool jb_evaluate_where(jb_evaluator *evaluator, bool *kept);
