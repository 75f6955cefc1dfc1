#include "bind/args/args.h"

#include "bind/args/kinds.h"

static const jb_arg_binder *const binders[JB_ARG_KINDS] = {
    [JB_ARG_VALUE] = &jb_value_binder,           [JB_ARG_BUFFER] = &jb_buffer_binder,
    [JB_ARG_TENSOR_MAP] = &jb_tensor_map_binder, [JB_ARG_TEXTURE] = &jb_texture_binder,
    [JB_ARG_WORDS] = &jb_words_binder,
};

bool jb_args_declare(jb_binding *binding)
{
    JB_EACH (arg, binding->work->args) {
        const jb_arg_binder *binder = binders[arg->spec->kind];
        if (binder->declare && !binder->declare(binding, arg))
            return false;
    }
    return true;
}

bool jb_args_pass(jb_binding *binding, jb_value value, const jb_type_facts *type,
                  jb_parameter *parameter)
{
    *parameter = jb_parameter_make(binding->arena, NULL, (size_t)type->size);
    if (value.kind == JB_VALUE_OBJECT) {
        const jb_work_arg *arg = &binding->work->args.items[value.arg];
        return binders[arg->spec->kind]->pass(binding, arg, type, parameter);
    }
    return value.kind == JB_VALUE_UNRESOLVED ||
           jb_encode_lanes(binding, (jb_values){&value, 1, 0}, type, 0, parameter);
}

static jb_scalar scalar_for_number(jb_value value, int64_t size)
{
    bool is_real = value.kind == JB_VALUE_REAL,
         has_sign = is_real || (value.kind == JB_VALUE_INT && value.integer < 0);
    for (jb_scalar scalar = JB_SCALAR_I8; scalar < JB_SCALAR_COUNT; scalar++)
        if ((int64_t)jb_scalar_size(scalar) == size && !jb_scalars[scalar].header &&
            jb_scalar_is_floating(scalar) == is_real &&
            (bool)jb_scalars[scalar].encoding.has_sign == has_sign)
            return scalar;
    return JB_SCALAR_NONE;
}

jb_type_facts jb_facts_for_value(const jb_binding *binding, jb_value value, int64_t size)
{
    jb_type_facts facts = {size, .layout = -1};
    bool is_long = size == sizeof(uint64_t);
    if (value.kind != JB_VALUE_OBJECT) {
        facts.pointer = facts.to_void =
            is_long && (value.kind == JB_VALUE_BUFFER || value.kind == JB_VALUE_NULL);
        facts.scalar = facts.pointer ? JB_SCALAR_NONE : scalar_for_number(value, size);
        return facts;
    }
    const jb_work_arg *arg = &binding->work->args.items[value.arg];
    if (arg->spec->kind == JB_ARG_VALUE && jb_arg_facts(binding, arg).size == size)
        return jb_arg_facts(binding, arg);
    facts.pointer = is_long && arg->spec->kind == JB_ARG_TENSOR_MAP;
    facts.scalar = is_long && arg->spec->kind == JB_ARG_TEXTURE ? JB_SCALAR_U64 : JB_SCALAR_NONE;
    return facts;
}
