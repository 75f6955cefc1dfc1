// Evaluates the kinds of argument, a file each. Private to plan/args/.
#pragma once

#include "plan/work.h"

typedef struct jb_resolving {
    jb_evaluator *evaluator;
    jb_arena *arena;
    const jb_spec *spec;
    jb_inputs *inputs;
    jb_work *work;
} jb_resolving;

typedef bool jb_arg_resolver(const jb_resolving *in, jb_work_arg *arg);
jb_arg_resolver jb_resolve_value, jb_resolve_buffer, jb_resolve_tensor_map, jb_resolve_texture,
    jb_resolve_words;

// parts.c: what several kinds have.
jb_arg_resolver jb_resolve_type;
bool jb_resolve_over(const jb_resolving *in, const jb_expr *of, jb_work_arg *arg);
bool jb_resolve_extents(const jb_resolving *in, jb_exprs exprs, const char *what, int64_t least,
                        int64_t *extents);

// Gives its row among `choices`, and the first where there is no `pattern`.
bool jb_resolve_choice(const jb_resolving *in, const jb_template *pattern, const char *key,
                       const char *const *choices, int64_t *choice);
