// A texture over a buffer's contents.
#include "plan/args/kinds.h"

bool jb_resolve_texture(const jb_resolving *in, jb_work_arg *arg)
{
    const jb_texture_spec *spec = arg->spec->texture;
    jb_texture *texture = &arg->texture;
    texture->rank = spec->dims.count > 0 ? (int64_t)spec->dims.count : 1;
    texture->is_array = texture->rank > 1 || spec->filter || spec->address || spec->normalized;
    if (!jb_resolve_over(in, spec->of, arg) ||
        !jb_resolve_extents(in, spec->dims, "dims", 1, texture->dims) ||
        !jb_resolve_choice(in, spec->filter, "texture's filter", jb_filter_names,
                           &texture->filter) ||
        !jb_resolve_choice(in, spec->address, "texture's address", jb_address_names,
                           &texture->address) ||
        !jb_evaluate_count(in->evaluator, spec->normalized, "normalized", 0, &texture->normalized))
        return false;
    // The hardware would clamp instead.
    bool repeats = texture->address == JB_ADDRESS_WRAP || texture->address == JB_ADDRESS_MIRROR;
    return !repeats || texture->normalized ||
           JB_REFUSE(in->evaluator->error, arg->spec->place, "add 'normalized: true'",
                     "the texture '%s' can wrap or mirror only normalized coordinates",
                     arg->spec->name);
}
