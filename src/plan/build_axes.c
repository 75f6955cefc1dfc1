#include "plan/build_axes.h"

#include <string.h>

static size_t count_flag_sets(const jb_work_choice *choice)
{
    return choice->spec->flag_sets.count;
}

static void choose_flag_set(jb_work_choice *choice, size_t row)
{
    choice->flag_set = row;
}

static const char *written_flag_set(const jb_work_choice *choice)
{
    return choice->spec->flag_sets.items[choice->flag_set].name;
}

static size_t count_archs(const jb_work_choice *choice)
{
    return choice->spec->archs.count;
}

static void choose_arch(jb_work_choice *choice, size_t row)
{
    choice->arch = choice->spec->archs.items[row];
}

static const char *written_arch(const jb_work_choice *choice)
{
    return jb_arch_name(&choice->arch);
}

static const char *show_arch(jb_arena *arena, const char *text, const jb_device_facts *device,
                             jb_error *error)
{
    jb_arch arch;
    if (!jb_arch_parse(text, (jb_place){0}, &arch, error))
        return NULL;
    if (!arch.capability && device->capability)
        arch = jb_arch_make(device->capability, 0, false);
    return jb_string_copy(arena, jb_arch_name(&arch));
}

static size_t count_compilers(const jb_work_choice *choice)
{
    return choice->variant->compilers.count;
}

static void choose_compiler(jb_work_choice *choice, size_t row)
{
    choice->compiler = row;
}

// A lone compiler or toolkit is no axis, so that ids hold across runs with different ones.
static const char *written_compiler(const jb_work_choice *choice)
{
    return count_compilers(choice) > 1
               ? jb_compiler_names[choice->variant->compilers.items[choice->compiler]]
               : NULL;
}

static size_t count_toolkits(const jb_work_choice *choice)
{
    return choice->spec->toolkits.count;
}

static void choose_toolkit(jb_work_choice *choice, size_t row)
{
    choice->toolkit = row;
}

static const char *written_toolkit(const jb_work_choice *choice)
{
    return count_toolkits(choice) > 1 ? choice->spec->toolkits.items[choice->toolkit].name : NULL;
}

const jb_build_axis jb_build_axes[] = {
    {"flag_set", true, false, count_flag_sets, choose_flag_set, written_flag_set},
    {"arch", true, true, count_archs, choose_arch, written_arch, show_arch},
    {"compiler", false, false, count_compilers, choose_compiler, written_compiler},
    {"toolkit", false, false, count_toolkits, choose_toolkit, written_toolkit},
    {0},
};

const jb_build_axis *jb_build_axis_find(const char *name)
{
    JB_EACH_BUILD_AXIS (axis)
        if (strcmp(axis->name, name) == 0)
            return axis;
    return NULL;
}

const char *jb_build_axis_shown(jb_arena *arena, const jb_build_axis *axis,
                                const jb_work_choice *choice, const jb_device_facts *device)
{
    const char *written = axis->written(choice);
    jb_error never;
    return written && axis->show ? axis->show(arena, written, device, &never) : written;
}

bool jb_build_axis_matches(const jb_build_axis *axis, const char *wanted,
                           const jb_work_choice *choice, const jb_device_facts *device)
{
    if (!wanted || !axis->show)
        return jb_string_equal(wanted, axis->written(choice));
    jb_arena scratch = {0};
    jb_error ignored;
    // With no device, so that "native" names only what is written so.
    wanted = axis->show(&scratch, wanted, &(jb_device_facts){0}, &ignored);
    bool same =
        wanted && (jb_string_equal(wanted, axis->written(choice)) ||
                   jb_string_equal(wanted, jb_build_axis_shown(&scratch, axis, choice, device)));
    jb_arena_free(&scratch);
    return same;
}

size_t jb_choice_count_builds(const jb_work_choice *choice)
{
    size_t count = 1;
    JB_EACH_BUILD_AXIS (axis)
        count *= axis->count(choice);
    return count;
}

void jb_choice_set_build(jb_work_choice *choice, size_t combination)
{
    size_t stride = jb_choice_count_builds(choice);
    JB_EACH_BUILD_AXIS (axis) {
        stride /= axis->count(choice);
        axis->choose(choice, combination / stride % axis->count(choice));
    }
}

void jb_choice_hash_build(jb_hash *hash, const jb_work_choice *choice)
{
    JB_EACH_BUILD_AXIS (axis)
        if (axis->in_every_id || axis->written(choice))
            jb_hash_add_string(hash, axis->written(choice));
}
