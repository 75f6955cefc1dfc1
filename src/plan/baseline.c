#include "plan/baseline.h"

#include "plan/build_axes.h"

bool jb_point_is_baseline(const jb_point *point)
{
    return point->choice.variant == point->choice.spec->baseline || point->choice.variant->revision;
}

jb_hash jb_point_shared_choices(const jb_point *point)
{
    const jb_work_choice *choice = &point->choice;
    const jb_scope *own = &choice->variant->scope, *baseline = &choice->spec->baseline->scope;
    jb_arena scratch = {0};
    jb_hash hash = {0};
    if (choice->spec->baseline->revision) {
        baseline = own;
        jb_hash_add_string(&hash, jb_variant_current(choice->variant)->name);
    }
    jb_choice_hash_build(&hash, choice);
    for (size_t slot = baseline->size_count; slot < baseline->size_count + baseline->param_count;
         slot++) {
        int found = jb_scope_find(own, baseline->names.items[slot].name);
        bool is_param = found >= 0 && own->names.items[found].kind == JB_NAME_PARAM;
        jb_hash_add_string(&hash, is_param ? jb_value_text(&scratch, choice->axes[found]) : NULL);
    }
    jb_arena_free(&scratch);
    return hash;
}
