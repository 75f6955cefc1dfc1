#include "plan/filter.h"

#include <string.h>

#include "plan/build_axes.h"
#include "plan/naming.h"
#include "spec/number.h"

static int find_axis(const jb_variant *variant, const char *name)
{
    int slot = jb_scope_find(&variant->scope, name);
    return slot < (int)(variant->scope.size_count + variant->scope.param_count) ? slot : -1;
}

void jb_filters_mark(jb_filters filters, const jb_spec *spec)
{
    jb_strings fixed = jb_strings_of((const char *[]){"variant", "id", "spec", NULL});
    JB_EACH (filter, filters) {
        filter->used |=
            jb_strings_find(fixed, filter->name) >= 0 || jb_build_axis_find(filter->name);
        JB_EACH (variant, spec->variants)
            filter->used |= find_axis(variant, filter->name) >= 0;
    }
}

static bool matches(const char *name, const char *wanted, const jb_work_choice *choice,
                    const jb_device_facts *device)
{
    int slot = find_axis(choice->variant, name);
    if (slot >= 0) {
        jb_value value;
        jb_error ignored;
        return jb_literal_parse(wanted, (jb_place){0}, &value, &ignored) &&
               jb_value_equal(value, choice->axes[slot]);
    }
    if (strcmp(name, "variant") == 0)
        return strcmp(wanted, choice->variant->name) == 0 ||
               strcmp(wanted, jb_variant_current(choice->variant)->name) == 0;
    if (strcmp(name, "spec") == 0)
        return strcmp(wanted, choice->spec->name) == 0;
    const jb_build_axis *axis = jb_build_axis_find(name);
    if (axis)
        return jb_build_axis_matches(axis, wanted, choice, device);
    jb_arena scratch = {0};
    // A point brings its earlier self along.
    jb_work_choice current = *choice;
    current.variant = jb_variant_current(choice->variant);
    bool same_id =
        strcmp(name, "id") == 0 &&
        (jb_string_starts(jb_choice_id(&scratch, choice), wanted) ||
         (choice->variant->current && jb_string_starts(jb_choice_id(&scratch, &current), wanted)));
    jb_arena_free(&scratch);
    return same_id;
}

bool jb_filters_keep(jb_filters filters, const jb_work_choice *choice,
                     const jb_device_facts *device)
{
    JB_EACH (filter, filters) {
        bool any = false;
        JB_EACH (wanted, filter->values)
            any = any || matches(filter->name, *wanted, choice, device);
        if (!any)
            return false;
    }
    return true;
}
