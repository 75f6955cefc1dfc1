// A CUtensorMap, which the worker encodes once its buffer has an address.
#include <inttypes.h>

#include "bind/args/kinds.h"

enum { TENSOR_MAP_BYTES = 128 };

// Gives rows their packed strides if asked to, and returns the bytes that the map spans.
static double fill_strides(jb_tensor_map *map, double element_size, bool is_packed)
{
    double reach = element_size * (double)map->dims[0], packed = reach;
    for (int i = 1; i < map->rank; i++) {
        int64_t *stride = &map->strides[i - 1];
        if (is_packed)
            *stride = packed < 0x1p62 ? (int64_t)packed : INT64_MAX;
        reach += (double)(map->dims[i] - 1) * (double)*stride;
        packed = (double)*stride * (double)map->dims[i];
    }
    return reach;
}

static bool pass(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter)
{
    bool is_opaque = type->pointer ? type->size == sizeof(uint64_t) && !type->to_pointer
                                   : type->size == TENSOR_MAP_BYTES;
    if (type->scalar || !is_opaque)
        return JB_MISFIT(binding, "it takes %s, but '%s' is a CUtensorMap",
                         jb_type_describe(binding, type), arg->spec->name);
    if (binding->work->unresolved.count > 0)
        return true;
    const jb_work_arg *of = &binding->work->args.items[arg->over.arg];
    jb_type_facts element = jb_arg_facts(binding, of);
    jb_scalar own = (jb_scalar)arg->tensor_map.scalar;
    int64_t size = own ? (int64_t)jb_scalar_size(own) : element.size, offset = arg->over.integer;
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return JB_MISFIT(
            binding,
            "a tensor map's elements have 1, 2, 4 or 8 bytes, but those of '%s' have %" PRId64,
            of->spec->name, size);
    jb_tensor_map *map = JB_CLONE(binding->arena, &arg->tensor_map);
    map->by_pointer = type->pointer;
    double reach = (double)element.size * (double)offset +
                   fill_strides(map, (double)size, arg->spec->tensor_map->strides.count == 0),
           room = (double)element.size * (double)of->count;
    // TMA clips to the dims, so dims that overstate the buffer would send it past the guard bands.
    if (offset < 0 || reach > room)
        return JB_MISFIT(binding, "the tensor map '%s' spans %.0f bytes, but '%s' has %.0f",
                         arg->spec->name, reach, of->spec->name, room);
    JB_PUSH(binding->arena, parameter->patches,
            (jb_patch){JB_ARG_TENSOR_MAP,
                       0,
                       of->spec->name,
                       (int64_t)((uint64_t)offset * (uint64_t)element.size),
                       {map, sizeof *map}});
    return true;
}

const jb_arg_binder jb_tensor_map_binder = {NULL, pass};
