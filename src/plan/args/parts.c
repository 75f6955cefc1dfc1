#include <string.h>

#include "plan/args/kinds.h"
#include "plan/cpp.h"

// Catches a mistyped built-in name without compiling anything.
static bool check_source_type(const jb_resolving *in, const jb_work_arg *arg)
{
    const jb_request *request = &in->work->request;
    const char *name = arg->type.name;
    jb_error *error = in->evaluator->error;
    bool is_macro = false;
    JB_EACH (macro, request->defines)
        is_macro |= strcmp(macro->name, name) == 0;
    JB_EACH (flag, request->flags)
        is_macro |= strstr(*flag, jb_string_printf(in->arena, "%s=", name)) != NULL;
    if (jb_scope_find(&in->work->variant->scope, name) >= 0 && !is_macro) {
        jb_error_set_at(error, arg->spec->type->place, "'%s' is not a type", name);
        return JB_HINT(error, "write $%s for its value", name);
    }
    if (jb_source_may_have(request, name))
        return true;
    jb_error_set_at(error, arg->spec->type->place,
                    "'%s' is neither a built-in type nor in the source", name);
    const char *meant = jb_type_from_numpy(in->arena, name);
    return meant ? JB_HINT(error, "did you mean '%s'?", meant)
                 : jb_hint_nearest(error, name, jb_type_names(in->arena));
}

bool jb_resolve_type(const jb_resolving *in, jb_work_arg *arg)
{
    const char *name = NULL;
    if (!jb_evaluate_text(in->evaluator, arg->spec->type, &name))
        return false;
    in->work->buildable &= name || !arg->spec->type;
    if (!name)
        return true;
    arg->type = jb_type_find(in->arena, name);
    if (arg->type.scalar)
        return true;
    arg->layout = jb_layout_ask(in->arena, &in->work->request, arg->type.name, "");
    return check_source_type(in, arg);
}

bool jb_resolve_extents(const jb_resolving *in, jb_exprs exprs, const char *what, int64_t least,
                        int64_t *extents)
{
    for (size_t i = 0; i < exprs.count; i++)
        if (!jb_evaluate_count(in->evaluator, exprs.items[i], what, least, &extents[i]))
            return false;
    return true;
}

bool jb_resolve_over(const jb_resolving *in, const jb_expr *of, jb_work_arg *arg)
{
    return jb_evaluate(in->evaluator, of, &arg->over) &&
           (arg->over.kind == JB_VALUE_BUFFER || arg->over.kind == JB_VALUE_UNRESOLVED ||
            JB_REFUSE(in->evaluator->error, of->place,
                      "write the name of an arg that has a 'count'",
                      "'of' must name a buffer, not '%s'", of->text));
}

bool jb_resolve_choice(const jb_resolving *in, const jb_template *pattern, const char *key,
                       const char *const *choices, int64_t *choice)
{
    jb_strings names = jb_strings_of(choices);
    const char *name = NULL;
    if (pattern && !jb_evaluate_text(in->evaluator, pattern, &name))
        return false;
    *choice = name ? jb_strings_find(names, name) : 0;
    if (*choice >= 0)
        return true;
    jb_error_set_at(in->evaluator->error, pattern->place, "'%s' is not a %s", name, key);
    return JB_HINT(in->evaluator->error, "write one of %s",
                   jb_strings_join(in->arena, names, ", "));
}
