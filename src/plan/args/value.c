// A by-value argument.
#include "plan/args/kinds.h"
#include "plan/cpp.h"

static bool is_code(const jb_value_part *part)
{
    return part->lanes.count == 1 && part->lanes.items[0]->root->op == JB_OP_CPP;
}

static bool resolve_code(const jb_resolving *in, const jb_value_part *part, jb_work_arg *arg)
{
    const char *code;
    if (!jb_cpp_write(in->evaluator, part->lanes.items[0], &arg->reached, &code))
        return false;
    // Unresolved code is never compiled.
    JB_PUSH(in->arena, arg->parts,
            (jb_work_part){.path = part->path, .layout = -1, .code = code ? code : "0"});
    if (!arg->spec->type)
        arg->type.name =
            jb_string_printf(in->arena, "decltype(jitbench_copy(%s))", JB_LAST(arg->parts)->code);
    return true;
}

static bool resolve_lanes(const jb_resolving *in, const jb_value_part *part, jb_work_arg *arg)
{
    jb_work_part resolved = {.path = part->path, .layout = arg->layout};
    if (*part->path && arg->type.name)
        resolved.layout = jb_layout_ask(in->arena, &in->work->request, arg->type.name, part->path);
    JB_EACH (lane, part->lanes) {
        JB_PUSH(in->arena, resolved.lanes, (jb_value){0});
        if (!jb_evaluate(in->evaluator, *lane, JB_LAST(resolved.lanes)))
            return false;
    }
    JB_PUSH(in->arena, arg->parts, resolved);
    return true;
}

bool jb_resolve_value(const jb_resolving *in, jb_work_arg *arg)
{
    if (!jb_resolve_type(in, arg))
        return false;
    JB_EACH (part, arg->spec->value) {
        if (*part->path && arg->type.scalar && arg->type.lanes == 1)
            return JB_REFUSE(in->evaluator->error, arg->spec->place, "give it one value",
                             "'%s' is a %s, which has no field '%s'", arg->spec->name,
                             arg->type.name, part->path);
        if (!(is_code(part) ? resolve_code : resolve_lanes)(in, part, arg))
            return false;
    }
    jb_value converted;
    return jb_evaluate_slot(in->evaluator,
                            jb_scope_find(&in->work->variant->scope, arg->spec->name),
                            arg->spec->place, &converted);
}
