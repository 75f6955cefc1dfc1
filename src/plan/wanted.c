#include "plan/wanted.h"

#include <string.h>

#include "plan/build_axes.h"
#include "spec/number.h"

// One value, looked for in one spec after another.
typedef struct inquiry {
    jb_arena *arena;
    const char *name, *text;
    jb_value value;
    bool is_axis, found;
    jb_strings others; // some of the values that there are
} inquiry;

static void offer(inquiry *asked, const char *text)
{
    enum { MOST_OFFERED = 100 };
    if (text && asked->others.count < MOST_OFFERED)
        jb_strings_add_once(asked->arena, &asked->others, text);
}

static void search_axes(inquiry *asked, jb_axes axes)
{
    enum { MOST_SHOWN = 40 };
    JB_EACH (axis, axes) {
        int column = jb_strings_find(axis->names, asked->name);
        if (column < 0)
            continue;
        asked->is_axis = true;
        asked->found |= !axis->values && jb_axis_row_in_range(axis, asked->value) >= 0;
        for (int64_t row = 0; row < axis->count && (axis->values || row < MOST_SHOWN); row++) {
            jb_value value = jb_axis_value(axis, row, (size_t)column);
            asked->found |= jb_value_equal(value, asked->value);
            if (row < MOST_SHOWN)
                offer(asked, jb_value_label(asked->arena, value));
        }
    }
}

static void consider(inquiry *asked, const char *kind, const char *name)
{
    if (strcmp(asked->name, kind) != 0)
        return;
    asked->found |= jb_string_equal(name, asked->text);
    offer(asked, name);
}

static void search_spec(inquiry *asked, const jb_spec *spec)
{
    search_axes(asked, spec->sizes);
    consider(asked, "spec", spec->name);
    JB_EACH (variant, spec->variants) {
        search_axes(asked, variant->params);
        consider(asked, "variant", variant->name);
        jb_work_choice choice = {.spec = spec, .variant = variant};
        const jb_build_axis *axis = jb_build_axis_find(asked->name);
        for (size_t row = 0; axis && !axis->show && row < axis->count(&choice); row++) {
            axis->choose(&choice, row);
            consider(asked, axis->name, axis->written(&choice));
        }
    }
}

// `malformed` says why the text is no axis value, or is NULL.
static bool judge(const inquiry *asked, const char *malformed, jb_error *error)
{
    const jb_build_axis *build = jb_build_axis_find(asked->name);
    bool is_known = asked->is_axis || build || strcmp(asked->name, "variant") == 0 ||
                    strcmp(asked->name, "spec") == 0;
    if (asked->is_axis && malformed)
        return JB_FAIL(error, JB_EXIT_USAGE, "--only %s: %s", asked->name, malformed);
    // Whether a point has such a value depends on the device.
    if (!asked->is_axis && build && build->show)
        return build->show(asked->arena, asked->text, &(jb_device_facts){0}, error) ||
               JB_FAIL(error, JB_EXIT_USAGE, "--only %s: %s", asked->name, error->message);
    if (asked->found || !is_known)
        return true;
    jb_error_set(error, JB_EXIT_USAGE, "--only leaves no point with %s=%s", asked->name,
                 asked->text);
    if (asked->is_axis && asked->value.kind != JB_VALUE_WORD)
        return JB_HINT(error, "%s takes %s; --set %s=%s gives it another value", asked->name,
                       jb_strings_join(asked->arena, asked->others, ", "), asked->name,
                       asked->text);
    return jb_hint_nearest(error, asked->text, asked->others);
}

bool jb_filters_check_values(jb_filters filters, jb_spec *const *specs, size_t spec_count,
                             jb_error *error)
{
    jb_arena scratch = {0};
    bool ok = true;
    JB_EACH (filter, filters) {
        for (size_t at = 0; ok && at < filter->values.count; at++) {
            inquiry asked = {&scratch, filter->name, filter->values.items[at]};
            jb_error fault;
            bool parsed = jb_literal_parse(asked.text, (jb_place){0}, &asked.value, &fault);
            for (size_t i = 0; i < spec_count; i++)
                search_spec(&asked, specs[i]);
            ok = judge(&asked, parsed ? NULL : fault.message, error);
        }
    }
    jb_arena_free(&scratch);
    return ok;
}
