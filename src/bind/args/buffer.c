// A buffer, which is passed as a pointer.
#include <inttypes.h>

#include "bind/args/kinds.h"

static bool is_integer(jb_scalar scalar)
{
    return scalar != JB_SCALAR_NONE && !jb_scalar_is_floating(scalar);
}

// A kernel may see memory as bytes, as its own structs, as integer vectors that only carry bits,
// or with another sign. Reading one number format as another is a mistake.
static bool may_point_to(const jb_type_facts *parameter, const jb_type_facts *element)
{
    if (element->pointer)
        return parameter->to_pointer || parameter->to_void || parameter->scalar == JB_SCALAR_U64 ||
               parameter->scalar == JB_SCALAR_I64;
    if (parameter->to_pointer && element->scalar && jb_scalar_is_floating(element->scalar))
        return false;
    if (!parameter->scalar)
        return parameter->layout < 0 || element->layout < 0 || parameter->layout == element->layout;
    if (!element->scalar || parameter->scalar == element->scalar)
        return true;
    return is_integer(parameter->scalar) &&
           (jb_scalar_size(parameter->scalar) == 1 || parameter->to_vector ||
            (is_integer(element->scalar) &&
             jb_scalar_size(parameter->scalar) == jb_scalar_size(element->scalar)));
}

bool jb_encode_pointer(jb_binding *binding, jb_value value, const jb_type_facts *type, int64_t at,
                       jb_parameter *parameter)
{
    if (value.kind == JB_VALUE_NULL)
        return true;
    if (value.kind != JB_VALUE_BUFFER)
        return JB_MISFIT(binding, "it takes %s, but is given %s; pass a buffer or null",
                         jb_type_describe(binding, type), jb_value_text(binding->arena, value));
    const jb_work_arg *arg = &binding->work->args.items[value.arg];
    jb_type_facts element = jb_arg_facts(binding, arg);
    int64_t offset;
    if (arg->spec->symbol)
        return JB_MISFIT(binding,
                         "'%s' is a symbol, which the kernel reaches by name and is not passed",
                         arg->spec->name);
    if (!may_point_to(type, &element))
        return JB_MISFIT(binding, "it takes %s, but '%s' is a buffer of %s",
                         jb_type_describe(binding, type), arg->spec->name, arg->type.name);
    if (value.integer < 0 || (arg->count >= 0 && value.integer > arg->count) ||
        __builtin_mul_overflow(value.integer, element.size, &offset))
        return JB_MISFIT(binding,
                         "the offset %" PRId64 " lies outside '%s', which has %" PRId64 " elements",
                         value.integer, arg->spec->name, arg->count);
    JB_PUSH(binding->arena, parameter->patches,
            (jb_patch){JB_ARG_BUFFER, at, arg->spec->name, offset});
    return true;
}

static bool declare(jb_binding *binding, const jb_work_arg *arg)
{
    const jb_arg *spec = arg->spec;
    const jb_variant *variant = binding->work->variant;
    jb_type_facts element = jb_arg_facts(binding, arg);
    jb_buffer buffer = {
        .name = spec->name,
        .role = spec->role,
        .count = arg->count < 0 ? 0 : arg->count,
        .element_size = element.size,
        .scalar = element.pointer ? JB_SCALAR_U64 : element.scalar,
        .complex = arg->type.complex,
        .points =
            spec->init && !spec->init->file && (element.pointer || spec->init->takes_addresses),
        .only_pointers = element.pointer,
        .tolerance = {arg->rtol, arg->atol, arg->outliers, spec->exact, spec->check}};
    // A reference leaves an output with an `expect` of its own alone.
    buffer.checked = jb_buffer_is_output(&buffer) && !variant->yardstick &&
                     !(variant->is_reference && spec->expect);
    if (buffer.checked && element.pointer && spec->expect)
        return JB_MISFIT(binding,
                         "the pointers in '%s' cannot be expected; have the kernel write offsets, "
                         "or give it 'role: scratch'",
                         spec->name);
    if (spec->symbol && !variant->host &&
        !jb_find_variable(binding, spec, jb_buffer_bytes(&buffer), &buffer.symbol))
        return false;
    JB_PUSH(binding->arena, binding->job->buffers, buffer);
    return true;
}

const jb_arg_binder jb_buffer_binder = {declare, NULL};
