#include "plan/filter.h"

#include <string.h>

#include "spec/number.h"

// A sum, so that the order of the keys in the spec does not matter.
static jb_hash hash_axes(jb_arena *arena, const jb_work_choice *choice, size_t first, size_t count)
{
    jb_hash sum = {0};
    for (size_t slot = first; slot < first + count; slot++) {
        jb_hash one = jb_hash_of_string(choice->variant->scope.names.items[slot].name);
        jb_hash_add_string(&one, jb_value_text(arena, choice->axes[slot]));
        sum = (jb_hash){sum.low + one.low, sum.high + one.high};
    }
    return sum;
}

const char *jb_choice_id(jb_arena *arena, const jb_work_choice *choice)
{
    const jb_scope *scope = &choice->variant->scope;
    jb_arena scratch = {0};
    jb_hash hash = jb_hash_of_string(choice->spec->name);
    jb_hash_add_string(&hash, choice->variant->name);
    jb_hash_add_hash(&hash, hash_axes(&scratch, choice, 0, scope->size_count));
    jb_hash_add_hash(&hash, hash_axes(&scratch, choice, scope->size_count, scope->param_count));
    jb_hash_add_string(&hash, choice->spec->flag_sets.items[choice->flag_set].name);
    jb_hash_add_string(&hash, jb_arch_name(&choice->arch));
    jb_arena_free(&scratch);
    return jb_hash_text(arena, hash, JB_ID_DIGITS);
}

static int find_axis(const jb_variant *variant, const char *name)
{
    int slot = jb_scope_find(&variant->scope, name);
    return slot < (int)(variant->scope.size_count + variant->scope.param_count) ? slot : -1;
}

void jb_filters_mark(jb_filters filters, const jb_spec *spec)
{
    jb_strings fixed =
        jb_strings_of((const char *[]){"variant", "flag_set", "arch", "id", "spec", NULL});
    JB_EACH (filter, filters) {
        filter->used |= jb_strings_find(fixed, filter->name) >= 0;
        JB_EACH (variant, spec->variants)
            filter->used |= find_axis(variant, filter->name) >= 0;
    }
}

static bool matches_arch(const char *wanted, const jb_arch *written, const jb_device_facts *device)
{
    jb_arch arch, native = jb_arch_make(device->capability, 0, false);
    jb_error ignored;
    return jb_arch_parse(wanted, (jb_place){0}, &arch, &ignored) &&
           (strcmp(arch.name, written->name) == 0 ||
            (!written->capability && strcmp(arch.name, native.name) == 0));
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
        return strcmp(wanted, choice->variant->name) == 0;
    if (strcmp(name, "flag_set") == 0)
        return jb_string_equal(wanted, choice->spec->flag_sets.items[choice->flag_set].name);
    if (strcmp(name, "spec") == 0)
        return strcmp(wanted, choice->spec->name) == 0;
    if (strcmp(name, "arch") == 0)
        return matches_arch(wanted, &choice->arch, device);
    jb_arena scratch = {0};
    bool same_id =
        strcmp(name, "id") == 0 && jb_string_starts(jb_choice_id(&scratch, choice), wanted);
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
