// A by-value argument: a number, a vector or a struct.
#include "bind/args/kinds.h"

bool jb_encode_lanes(jb_binding *binding, jb_values lanes, const jb_type_facts *type, int64_t at,
                     jb_parameter *parameter)
{
    size_t lane_size = type->pointer ? (size_t)type->size : jb_scalar_size(type->scalar);
    if (lanes.count == 0)
        return true;
    // An empty struct, such as a functor, has no field to name, so 0 stands for it.
    if (lane_size == 0 && type->size == 1 && lanes.count == 1 &&
        jb_value_equal(lanes.items[0], jb_value_int(0)))
        return true;
    if (lane_size == 0 || lanes.count * lane_size != (size_t)type->size)
        return JB_MISFIT(binding, "it takes %s, but is given %s", jb_type_describe(binding, type),
                         lanes.count == 1
                             ? jb_value_text(binding->arena, lanes.items[0])
                             : jb_string_printf(binding->arena, "%zu values", lanes.count));
    JB_EACH (lane, lanes) {
        if (lane->kind == JB_VALUE_UNRESOLVED)
            continue;
        if (type->pointer)
            return jb_encode_pointer(binding, *lane, type, at, parameter);
        if (!jb_scalar_encode(type->scalar, *lane,
                              (char *)parameter->bytes.data + at +
                                  (size_t)(lane - lanes.items) * lane_size))
            return JB_MISFIT(binding, "it takes %s, but is given %s%s",
                             jb_type_describe(binding, type), jb_value_text(binding->arena, *lane),
                             jb_value_is_number(*lane) ? ", which does not fit" : "");
    }
    return true;
}

bool jb_encode_arg(jb_binding *binding, const jb_work_arg *arg, jb_parameter *parameter)
{
    jb_type_facts whole = jb_arg_facts(binding, arg);
    *parameter = jb_parameter_make(binding->arena, NULL, (size_t)whole.size);
    JB_EACH (part, arg->parts) {
        jb_type_facts type =
            part->layout >= 0 ? binding->binary->layouts.items[part->layout] : whole;
        if (type.offset < 0 || type.size > whole.size - type.offset)
            return JB_MISFIT(binding, "%s.%s lies outside %s", arg->spec->name, part->path,
                             arg->type.name);
        if (!jb_encode_lanes(binding, part->lanes, &type, type.offset, parameter))
            return JB_MISFIT(binding, "%s%s%s: %s", arg->spec->name, *part->path ? "." : "",
                             part->path, binding->refusal);
    }
    return true;
}

static bool declare(jb_binding *binding, const jb_work_arg *arg)
{
    if (!arg->spec->symbol || binding->work->variant->host)
        return true;
    JB_PUSH(binding->arena, binding->job->constants, (jb_constant){.name = arg->spec->name});
    return jb_encode_arg(binding, arg, &JB_LAST(binding->job->constants)->value);
}

static bool pass(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter)
{
    jb_type_facts own = jb_arg_facts(binding, arg);
    bool same_type = type->size == own.size && type->scalar == own.scalar &&
                     (own.scalar || type->layout == own.layout);
    if (type->pointer || !same_type)
        return JB_MISFIT(binding, "it takes %s, but '%s' is a %s%s",
                         jb_type_describe(binding, type), arg->spec->name, arg->type.name,
                         type->pointer ? " passed by value" : "");
    return jb_encode_arg(binding, arg, parameter);
}

const jb_arg_binder jb_value_binder = {declare, pass};
