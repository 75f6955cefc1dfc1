// A spec, from its bytes to the work of each variant's first and last point.
#include "fuzz.h"

#include "plan/work.h"

static void check_refusal(const jb_error *error)
{
    REQUIRE(error->code == JB_EXIT_USAGE && error->located, error->message);
    REQUIRE(strstr(error->message, "\n      | "), error->message);
}

static bool stays_in_folder(const jb_template *path)
{
    return !path || (jb_template_constant(path) && !strchr(jb_template_constant(path), '/'));
}

// Made-up paths must not lead to the machine's other files and devices.
static bool reads_only_neighbours(const jb_variant *variant)
{
    JB_EACH (arg, variant->args)
        if ((arg->init && !stays_in_folder(arg->init->file)) ||
            (arg->expect && !stays_in_folder(arg->expect->file)))
            return false;
    return stays_in_folder(variant->source);
}

static jb_value *write_corner(jb_value *value, jb_axes axes, bool last)
{
    JB_EACH (axis, axes)
        for (size_t column = 0; column < axis->names.count; column++)
            *value++ = jb_axis_value(axis, last ? axis->count - 1 : 0, column);
    return value;
}

// The first corner has no device, and the last has one.
static void resolve_corner(jb_arena *arena, const jb_spec *spec, const jb_variant *variant,
                           bool last)
{
    if (!variant || !reads_only_neighbours(variant))
        return;
    jb_device_facts device = {.capability = last ? 90 : 0};
    for (int fact = 0; last && fact < JB_FACT_COUNT; fact++)
        device.facts[fact] = jb_value_int(90);
    jb_value *axes = JB_NEW_ARRAY(arena, jb_value, variant->scope.names.count);
    write_corner(write_corner(axes, spec->sizes, last), variant->params, last);
    jb_work_choice choice = {spec, variant, axes, last ? spec->flag_sets.count - 1 : 0,
                             spec->archs.items[0]};
    jb_inputs inputs = {.arena = arena};
    jb_work work;
    jb_error error;
    if (!jb_work_resolve(arena, &choice, &device, &inputs, &work, &error))
        check_refusal(&error);
}

FUZZ(arena, input)
{
    jb_spec *spec;
    jb_error error;
    if (!jb_spec_parse(arena, "tests/cases/fuzz.yaml", input, NULL, &spec, &error)) {
        check_refusal(&error);
        return;
    }
    JB_EACH (variant, spec->variants) {
        for (int last = 0; last < 2; last++) {
            resolve_corner(arena, spec, variant, last);
            resolve_corner(arena, spec, variant->reference, last);
        }
    }
}
