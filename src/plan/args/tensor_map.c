// A tensor map over a buffer.
#include "plan/args/kinds.h"

static bool resolve_swizzle(const jb_resolving *in, const jb_template *pattern, int64_t *bytes)
{
    jb_strings names =
        jb_strings_of((const char *[]){"none", "32B", "64B", "128B", "0", "32", "64", "128", NULL});
    const char *name = "none";
    if (!jb_evaluate_text(in->evaluator, pattern, &name))
        return false;
    int found = name ? jb_strings_find(names, name) : 0;
    if (found < 0)
        return JB_REFUSE(in->evaluator->error, pattern->place, "write none, 32B, 64B or 128B",
                         "'%s' is not a swizzle", name);
    *bytes = found % 4 ? 16 << found % 4 : 0;
    return true;
}

static bool resolve_element(const jb_resolving *in, const jb_template *pattern, int64_t *scalar)
{
    const char *name = NULL;
    if (!jb_evaluate_text(in->evaluator, pattern, &name))
        return false;
    jb_type type = name ? jb_type_find(in->arena, name) : (jb_type){0};
    *scalar = type.scalar;
    return !name || (type.scalar && type.lanes == 1) ||
           JB_REFUSE(in->evaluator->error, pattern->place, "write one such as f16 or u8",
                     "a tensor map's 'type' must be a number's, not '%s'", name);
}

bool jb_resolve_tensor_map(const jb_resolving *in, jb_work_arg *arg)
{
    const jb_tensor_map_spec *spec = arg->spec->tensor_map;
    jb_error *error = in->evaluator->error;
    if (!jb_resolve_over(in, spec->of, arg))
        return false;
    size_t rank = spec->dims.count;
    if (spec->box.count != rank || (spec->strides.count > 0 && spec->strides.count != rank - 1)) {
        jb_error_set_at(
            error, arg->spec->place,
            "the tensor map '%s' has %zu dims, so it needs %zu in 'box' and %zu in 'strides'",
            arg->spec->name, rank, rank, rank - 1);
        return JB_HINT(error, "list the innermost dimension first; strides are in bytes, and may "
                              "be left out for packed rows");
    }
    jb_tensor_map *map = &arg->tensor_map;
    map->rank = (int64_t)rank;
    return jb_resolve_extents(in, spec->dims, "dims", 1, map->dims) &&
           jb_resolve_extents(in, spec->box, "box", 1, map->box) &&
           jb_resolve_extents(in, spec->strides, "strides", 0, map->strides) &&
           resolve_swizzle(in, spec->swizzle, &map->swizzle_bytes) &&
           resolve_element(in, spec->type, &map->scalar) &&
           jb_resolve_choice(in, spec->promotion, "tensor map's promotion", jb_promotion_names,
                             &map->promotion) &&
           jb_resolve_choice(in, spec->fill, "tensor map's fill", jb_fill_names, &map->fill);
}
