// A cudaTextureObject_t, which the worker makes once its buffer has an address.
#include <inttypes.h>

#include "bind/args/kinds.h"

static bool has_texture_format(jb_type_facts element)
{
    int64_t lane = (int64_t)jb_scalar_size(element.scalar);
    bool is_known = !jb_scalar_is_floating(element.scalar) || element.scalar == JB_SCALAR_F16 ||
                    element.scalar == JB_SCALAR_F32;
    return !element.pointer && is_known && lane > 0 && lane <= 4 &&
           (element.size == lane || element.size == 2 * lane || element.size == 4 * lane);
}

static bool pass(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter)
{
    const char *name = arg->spec->name;
    if (type->pointer || type->scalar != JB_SCALAR_U64 || type->size != sizeof(uint64_t))
        return JB_MISFIT(binding, "it takes %s, but '%s' is a cudaTextureObject_t",
                         jb_type_describe(binding, type), name);
    if (binding->work->unresolved.count > 0)
        return true;
    const jb_work_arg *of = &binding->work->args.items[arg->over.arg];
    jb_type_facts element = jb_arg_facts(binding, of);
    if (!has_texture_format(element))
        return JB_MISFIT(binding,
                         "a texel is 1, 2 or 4 floats, halves, or integers of up to 32 bits, but "
                         "'%s' is a buffer of %s",
                         of->spec->name, of->type.name);
    jb_texture *texture = JB_CLONE(binding->arena, &arg->texture);
    if (texture->filter == JB_FILTER_LINEAR && !jb_scalar_is_floating(element.scalar) &&
        jb_scalar_size(element.scalar) == 4)
        return JB_MISFIT(binding, "the texture '%s' cannot filter 32-bit integers", name);
    if (texture->is_array && of->spec->role != JB_ROLE_IN)
        return JB_MISFIT(
            binding, "the texture '%s' holds a copy of '%s', which must therefore have 'role: in'",
            name, of->spec->name);
    int64_t offset = arg->over.integer;
    if (texture->dims[0] == 0)
        texture->dims[0] = of->count - offset;
    double texels = 1;
    for (int i = 0; i < texture->rank; i++)
        texels *= (double)texture->dims[i];
    if (offset < 0 || texels < 1 || (double)offset + texels > (double)of->count)
        return JB_MISFIT(binding, "the texture '%s' spans %.0f elements, but '%s' has %" PRId64,
                         name, (double)offset + texels, of->spec->name, of->count);
    JB_PUSH(
        binding->arena, parameter->patches,
        (jb_patch){
            JB_ARG_TEXTURE, 0, of->spec->name, offset * element.size, {texture, sizeof *texture}});
    return true;
}

const jb_arg_binder jb_texture_binder = {NULL, pass};
