// Text with `$name` and `$(expression)` in it. `$$` is a dollar sign.
#pragma once

#include "spec/expr.h"

typedef struct jb_template_part {
    const char *text; // comes before the expression
    jb_expr *expr;    // NULL in the last part
    bool keeps_point; // a whole double is written as 2.0, not as 2
} jb_template_part;

// Belongs to the arena that it was parsed in.
typedef struct jb_template {
    JB_LIST(jb_template_part) parts;
    jb_place place;
} jb_template;

typedef JB_LIST(jb_template *) jb_templates;

// `place` is where `text` starts.
bool jb_template_parse(jb_arena *arena, const char *text, jb_place place, jb_template **result,
                       jb_error *error);

// One whose dollar signs mean nothing.
jb_template *jb_template_literal(jb_arena *arena, const char *text, jb_place place);

// The text if it is the same for every point; else NULL.
const char *jb_template_constant(const jb_template *pattern);

// Gives a word in the environment's arena, or JB_VALUE_UNRESOLVED.
bool jb_template_expand(const jb_template *pattern, jb_environment *environment, jb_value *value,
                        jb_error *error);
