// A texture over a buffer's contents.
#include "plan/args/kinds.h"

static bool resolve_choice(const jb_resolving *in, const jb_template *pattern, const char *key,
                           const char *const *choices, int64_t *choice)
{
    jb_strings names = jb_strings_of(choices);
    const char *name = NULL;
    if (pattern && !jb_evaluate_text(in->evaluator, pattern, &name))
        return false;
    *choice = name ? jb_strings_find(names, name) : 0;
    if (*choice >= 0)
        return true;
    jb_error_set_at(in->evaluator->error, pattern->place, "'%s' is not a texture's %s", name, key);
    return JB_HINT(in->evaluator->error, "write one of %s",
                   jb_strings_join(in->arena, names, ", "));
}

bool jb_resolve_texture(const jb_resolving *in, jb_work_arg *arg)
{
    const jb_texture_spec *spec = arg->spec->texture;
    jb_texture *texture = &arg->texture;
    texture->rank = spec->dims.count > 0 ? (int64_t)spec->dims.count : 1;
    texture->is_array = texture->rank > 1 || spec->filter || spec->address || spec->normalized;
    if (!jb_resolve_over(in, spec->of, arg) ||
        !jb_resolve_extents(in, spec->dims, "dims", 1, texture->dims) ||
        !resolve_choice(in, spec->filter, "filter", jb_filter_names, &texture->filter) ||
        !resolve_choice(in, spec->address, "address", jb_address_names, &texture->address) ||
        !jb_evaluate_count(in->evaluator, spec->normalized, "normalized", 0, &texture->normalized))
        return false;
    // The hardware would clamp instead.
    bool repeats = texture->address == JB_ADDRESS_WRAP || texture->address == JB_ADDRESS_MIRROR;
    return !repeats || texture->normalized ||
           JB_REFUSE(in->evaluator->error, arg->spec->place, "add 'normalized: true'",
                     "the texture '%s' can wrap or mirror only normalized coordinates",
                     arg->spec->name);
}
