#include "plan/naming.h"

#include "plan/build_axes.h"

static jb_settings name_axes(jb_arena *arena, const jb_scope *scope, const jb_value *axes,
                             size_t first, size_t count)
{
    jb_settings settings = {JB_NEW_ARRAY(arena, jb_setting, count), count, count};
    for (size_t i = 0; i < count; i++)
        settings.items[i] = (jb_setting){scope->names.items[first + i].name, axes[first + i]};
    return settings;
}

jb_settings jb_spec_name_sizes(jb_arena *arena, const jb_spec *spec, const jb_value *sizes)
{
    const jb_scope *scope = &spec->baseline->scope;
    return name_axes(arena, scope, sizes, 0, scope->size_count);
}

jb_settings jb_choice_params(jb_arena *arena, const jb_work_choice *choice)
{
    const jb_scope *scope = &choice->variant->scope;
    return name_axes(arena, scope, choice->axes, scope->size_count, scope->param_count);
}

const char *jb_choice_id(jb_arena *arena, const jb_work_choice *choice)
{
    jb_arena scratch = {0};
    jb_hash hash = jb_hash_of_string(choice->spec->name);
    jb_hash_add_string(&hash, choice->variant->name);
    jb_hash_add_hash(&hash,
                     jb_settings_hash(jb_spec_name_sizes(&scratch, choice->spec, choice->axes)));
    jb_hash_add_hash(&hash, jb_settings_hash(jb_choice_params(&scratch, choice)));
    jb_choice_hash_build(&hash, choice);
    jb_arena_free(&scratch);
    return jb_hash_text(arena, hash, JB_ID_DIGITS);
}
