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
