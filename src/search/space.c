#include "search/space.h"

#include <string.h>

#include "plan/filter.h"
#include "spec/number.h"

static void mark_expr(const jb_variant *variant, const jb_expr *expr, bool *used)
{
    JB_EACH (term, expr->names) {
        if ((*term)->op != JB_OP_NAME || used[(*term)->slot])
            continue;
        used[(*term)->slot] = true;
        const jb_name *name = &variant->scope.names.items[(*term)->slot];
        if (name->kind == JB_NAME_LET)
            mark_expr(variant, variant->lets.items[name->index].expr, used);
        if (name->kind != JB_NAME_ARG)
            continue;
        JB_EACH (part, variant->args.items[name->index].value)
            JB_EACH (lane, part->lanes)
                mark_expr(variant, *lane, used);
    }
}

static void mark_text(const jb_variant *variant, const jb_template *text, bool *used)
{
    for (size_t i = 0; text && i + 1 < text->parts.count; i++)
        mark_expr(variant, text->parts.items[i].expr, used);
}

// By slot: whether the name can change what is compiled.
static const bool *find_compiled_names(jb_arena *arena, const jb_spec *spec,
                                       const jb_variant *variant)
{
    bool *used = JB_NEW_ARRAY(arena, bool, variant->scope.names.count);
    mark_text(variant, variant->source, used);
    JB_EACH (define, variant->defines)
        mark_text(variant, define->value, used);
    JB_EACH (flag, variant->flags)
        mark_text(variant, *flag, used);
    for (size_t i = 0; i < spec->flag_sets.count; i++)
        JB_EACH (flag, variant->flag_sets[i])
            mark_text(variant, *flag, used);
    JB_EACH (arg, variant->args)
        mark_text(variant, arg->type, used);
    JB_EACH (step, variant->steps) {
        mark_text(variant, step->kernel, used);
        if (step->repeat)
            mark_expr(variant, step->repeat, used);
    }
    return used;
}

int64_t jb_dimension_row(const jb_dimension *dimension, int64_t place)
{
    return dimension->rows ? dimension->rows[place] : place;
}

static void show_place(jb_region *region, const jb_dimension *dimension, int64_t place)
{
    int64_t row = jb_dimension_row(dimension, place);
    for (size_t column = 0; dimension->axis && column < dimension->axis->names.count; column++)
        region->axes[dimension->slot + column] = jb_axis_value(dimension->axis, row, column);
    if (dimension->build)
        dimension->build->choose(&region->choice, (size_t)row);
}

jb_strings jb_dimension_names(const jb_dimension *dimension)
{
    return dimension->build ? (jb_strings){(const char **)&dimension->build->name, 1, 0}
                            : dimension->axis->names;
}

typedef JB_LIST(int64_t) row_list;

// A range may be too long to go through, so the filter's values are looked up in it.
static row_list rows_in_range(jb_arena *arena, const jb_axis *axis, const jb_filter *filter)
{
    row_list rows = {0};
    JB_EACH (wanted, filter->values) {
        jb_value value;
        jb_error ignored;
        int64_t row = jb_literal_parse(*wanted, (jb_place){0}, &value, &ignored)
                          ? jb_axis_row_in_range(axis, value)
                          : -1;
        JB_EACH (earlier, rows)
            row = *earlier == row ? -1 : row;
        if (row >= 0)
            JB_PUSH(arena, rows, row);
    }
    return rows;
}

static void narrow(jb_arena *arena, const jb_space *space, jb_region *region,
                   jb_dimension *dimension, jb_filter *filter)
{
    row_list rows = {0};
    bool is_range = dimension->axis && !dimension->axis->values;
    if (is_range)
        rows = rows_in_range(arena, dimension->axis, filter);
    for (int64_t place = 0; !is_range && place < dimension->count; place++) {
        show_place(region, dimension, place);
        if (jb_filters_keep((jb_filters){filter, 1, 0}, &region->choice, space->options->device))
            JB_PUSH(arena, rows, jb_dimension_row(dimension, place));
    }
    dimension->rows = rows.items;
    dimension->count = (int64_t)rows.count;
}

// Leaves the region with no combinations if a filter rules all of it out.
static void apply_filters(jb_arena *arena, const jb_space *space, jb_region *region)
{
    JB_EACH (filter, space->options->filters) {
        bool applied = strcmp(filter->name, "id") == 0;
        JB_EACH (dimension, region->dimensions) {
            if (jb_strings_find(jb_dimension_names(dimension), filter->name) >= 0) {
                narrow(arena, space, region, dimension, filter);
                applied = true;
            }
        }
        if (!applied &&
            !jb_filters_keep((jb_filters){filter, 1, 0}, &region->choice, space->options->device))
            region->combinations = 0;
    }
}

bool jb_dimension_is_searched(const jb_dimension *dimension)
{
    return dimension->count > 1 && !dimension->bundled;
}

static jb_region lay_out(jb_arena *arena, const jb_search_options *options,
                         const jb_variant *variant)
{
    const jb_spec *spec = options->spec;
    const jb_scope *scope = &variant->scope;
    jb_region region = {
        .combinations = 1,
        .axes = JB_NEW_ARRAY(arena, jb_value, scope->size_count + scope->param_count),
        .evaluator = jb_evaluator_make(arena, variant, options->device, NULL),
    };
    region.choice = (jb_work_choice){.spec = spec, .variant = variant, .axes = region.axes};
    for (size_t slot = 0; slot < scope->size_count; slot++)
        region.axes[slot] = options->sizes[slot];
    const bool *compiled = find_compiled_names(arena, spec, variant);
    size_t slot = scope->size_count;
    JB_EACH (axis, variant->params) {
        jb_dimension dimension = {NULL, axis, slot, axis->count, .bundled = true};
        for (size_t column = 0; column < axis->names.count; column++)
            dimension.bundled &= !compiled[slot++];
        JB_PUSH(arena, region.dimensions, dimension);
    }
    JB_EACH_BUILD_AXIS (axis)
        JB_PUSH(arena, region.dimensions,
                (jb_dimension){axis, .count = (int64_t)axis->count(&region.choice)});
    return region;
}

static void add_region(jb_arena *arena, jb_space *space, const jb_variant *variant)
{
    jb_region region = lay_out(arena, space->options, variant);
    apply_filters(arena, space, &region);
    double launches = 1;
    JB_EACH (dimension, region.dimensions) {
        region.combinations *= (double)dimension->count;
        launches *= dimension->bundled ? (double)dimension->count : 1;
    }
    if (!(region.combinations > 0))
        return;
    region.searches_launches = launches > JB_MOST_BUNDLED;
    JB_EACH (dimension, region.dimensions)
        dimension->bundled &= !region.searches_launches;
    space->combinations += region.combinations;
    if (region.dimensions.count > space->most_dimensions)
        space->most_dimensions = region.dimensions.count;
    JB_PUSH(arena, space->regions, region);
}

jb_space jb_space_make(jb_arena *arena, const jb_search_options *options)
{
    jb_space space = {.options = options};
    add_region(arena, &space, options->spec->baseline);
    JB_EACH (variant, options->spec->variants)
        if (variant != options->spec->baseline)
            add_region(arena, &space, variant);
    return space;
}

jb_spot jb_spot_make(jb_arena *arena, const jb_space *space, jb_region *region)
{
    return (jb_spot){region, JB_NEW_ARRAY(arena, int64_t, space->most_dimensions)};
}

jb_spot jb_spot_copy(jb_arena *arena, const jb_space *space, jb_spot spot)
{
    return (jb_spot){spot.region,
                     jb_arena_copy(arena, spot.places, space->most_dimensions * sizeof(int64_t))};
}

void jb_spot_show(jb_spot spot, jb_arena *scratch, jb_error *error)
{
    jb_region *region = spot.region;
    for (size_t i = 0; i < region->dimensions.count; i++)
        show_place(region, &region->dimensions.items[i], spot.places[i]);
    region->evaluator.environment.arena = scratch;
    region->evaluator.unresolved = (jb_strings){0};
    region->evaluator.error = error;
    jb_evaluator_set_axes(&region->evaluator, region->axes);
}

bool jb_space_keeps(jb_space *space, jb_spot spot, bool *kept, jb_error *error)
{
    jb_arena scratch = {0};
    space->evaluations++;
    jb_spot_show(spot, &scratch, error);
    bool ok = jb_evaluate_where(&spot.region->evaluator, kept);
    jb_arena_free(&scratch);
    *kept = ok && *kept &&
            jb_filters_keep(space->options->filters, &spot.region->choice, space->options->device);
    return ok;
}

bool jb_spot_advance(jb_spot spot, bool only_bundled)
{
    for (size_t i = spot.region->dimensions.count; i-- > 0;) {
        const jb_dimension *dimension = &spot.region->dimensions.items[i];
        if (only_bundled && !dimension->bundled)
            continue;
        if (++spot.places[i] < dimension->count)
            return true;
        spot.places[i] = 0;
    }
    return false;
}

jb_hash jb_spot_key(const jb_space *space, jb_spot spot)
{
    jb_hash key = {0};
    jb_hash_add_int(&key, spot.region - space->regions.items);
    for (size_t i = 0; i < spot.region->dimensions.count; i++)
        if (jb_dimension_is_searched(&spot.region->dimensions.items[i]))
            jb_hash_add_int(&key, spot.places[i]);
    return key;
}

static bool shows(const jb_region *region, const jb_dimension *dimension, const jb_result *point)
{
    const jb_build_axis *build = dimension->build;
    if (build)
        return jb_build_axis_matches(build, jb_result_build_axis(point, build->name),
                                     &region->choice, region->evaluator.device);
    for (size_t column = 0; dimension->axis && column < dimension->axis->names.count; column++)
        if (!jb_value_equal(region->axes[dimension->slot + column],
                            jb_settings_get(point->params, dimension->axis->names.items[column])))
            return false;
    return true;
}

// -1 if no place has the point's value.
static int64_t find_place(jb_region *region, const jb_dimension *dimension, const jb_result *point)
{
    const jb_axis *axis = dimension->axis;
    if (axis && !axis->values && !dimension->rows)
        return jb_axis_row_in_range(axis, jb_settings_get(point->params, axis->names.items[0]));
    for (int64_t place = 0; place < dimension->count; place++) {
        show_place(region, dimension, place);
        if (shows(region, dimension, point))
            return place;
    }
    return -1;
}

bool jb_space_locate(jb_arena *arena, const jb_space *space, const jb_result *point, jb_spot *spot)
{
    JB_EACH (region, space->regions) {
        if (!jb_string_equal(region->choice.variant->name, point->variant))
            continue;
        *spot = jb_spot_make(arena, space, region);
        for (size_t i = 0; i < region->dimensions.count; i++) {
            spot->places[i] = find_place(region, &region->dimensions.items[i], point);
            if (spot->places[i] < 0)
                return false;
        }
        return true;
    }
    return false;
}
