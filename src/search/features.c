// What the model knows of a spot.
#include <math.h>

#include "search/space.h"

enum { LONGEST_RANKED = 2048 };

// Amounts this many powers of two apart count as far apart as the ends of an axis.
static const double AMOUNT_SPAN = 4;

enum { REGISTERS, SPILLS, OCCUPANCY, BUILD_FEATURES };

// NULL unless the values are numbers, and few enough to sort.
static const int64_t *rank_places(jb_arena *arena, const jb_dimension *dimension)
{
    const jb_axis *axis = dimension->axis;
    if (!axis || axis->names.count > 1 || dimension->count > LONGEST_RANKED)
        return NULL;
    int64_t *ranks = JB_NEW_ARRAY(arena, int64_t, (size_t)dimension->count);
    for (int64_t place = 0; place < dimension->count; place++) {
        jb_value own = jb_axis_value(axis, jb_dimension_row(dimension, place), 0);
        if (!jb_value_is_number(own))
            return NULL;
        for (int64_t other = 0; other < dimension->count; other++)
            ranks[place] += jb_value_to_real(jb_axis_value(axis, jb_dimension_row(dimension, other),
                                                           0)) < jb_value_to_real(own);
    }
    return ranks;
}

// For a dimension that has ranks.
static bool is_unround(const jb_dimension *dimension, int64_t place)
{
    int64_t value;
    return jb_value_to_int(jb_axis_value(dimension->axis, jb_dimension_row(dimension, place), 0),
                           &value) &&
           value > 0 && (value & (value - 1)) != 0;
}

// Variants share the feature of a param that they both have. Feature 0 is the variant.
static size_t find_feature(jb_arena *arena, jb_space *space, jb_strings *features, const char *name,
                           bool ordered)
{
    if (jb_strings_find(*features, name) < 0) {
        JB_PUSH(arena, *features, name);
        JB_PUSH(arena, space->ordered, ordered);
    }
    return 1 + (size_t)jb_strings_find(*features, name);
}

// On a GPU, 64 may behave more like 128 than like 80, so being a power of two is a feature too.
static void assign_features(jb_arena *arena, jb_space *space, jb_strings *features,
                            jb_dimension *dimension)
{
    const char *name = jb_dimension_names(dimension).items[0];
    dimension->feature = find_feature(arena, space, features, name,
                                      dimension->ranks || dimension->count > LONGEST_RANKED);
    int64_t unround = 0;
    for (int64_t place = 0; dimension->ranks && place < dimension->count; place++)
        unround += is_unround(dimension, place);
    if (unround > 0 && unround < dimension->count)
        dimension->unround_feature =
            find_feature(arena, space, features, jb_string_printf(arena, "%s unround", name), true);
}

// The first that is timed; NULL if there is none.
static const jb_launch_spec *main_launch(const jb_region *region)
{
    JB_EACH (step, region->choice.variant->steps)
        if (step->kernel && !step->untimed)
            return step->launch;
    return NULL;
}

static bool has_names(jb_exprs exprs)
{
    JB_EACH (expr, exprs)
        if ((*expr)->names.count > 0)
            return true;
    return false;
}

static bool launch_may_vary(const jb_launch_spec *launch)
{
    return launch &&
           (has_names(launch->block) || has_names(launch->grid) || has_names(launch->threads));
}

void jb_space_assign_features(jb_arena *arena, jb_space *space)
{
    jb_strings features = {0};
    bool launches_vary = false;
    JB_PUSH(arena, space->ordered, false);
    JB_EACH (region, space->regions) {
        launches_vary |= launch_may_vary(main_launch(region));
        JB_EACH (dimension, region->dimensions) {
            if (!jb_dimension_is_searched(dimension))
                continue;
            dimension->ranks = rank_places(arena, dimension);
            assign_features(arena, space, &features, dimension);
        }
        region->quantities = jb_region_find_quantities(arena, region);
        JB_EACH (quantity, region->quantities)
            quantity->feature = find_feature(arena, space, &features, quantity->name, true);
    }
    space->launch_feature = launches_vary ? space->ordered.count : 0;
    space->build_feature = space->ordered.count + (launches_vary ? 2 : 0);
    while (space->ordered.count < space->build_feature + BUILD_FEATURES)
        JB_PUSH(arena, space->ordered, true);
}

// An extent that cannot be evaluated counts as 1; planning reports it if the spot is picked.
static double log_volume(jb_evaluator *evaluator, jb_exprs extents)
{
    double sum = 0;
    JB_EACH (expr, extents) {
        int64_t extent = 1;
        if (jb_evaluate_count(evaluator, *expr, "extent", 1, &extent) && extent > 1)
            sum += log2((double)extent);
    }
    return sum;
}

// The threads in a block and in the grid, which settle much of the occupancy before any build.
static void describe_launch(jb_evaluator *evaluator, const jb_launch_spec *launch, double *features)
{
    double block = log_volume(evaluator, launch->block);
    double grid = launch->threads.count > 0 ? log_volume(evaluator, launch->threads)
                                            : log_volume(evaluator, launch->grid) + block;
    features[0] = block / AMOUNT_SPAN;
    features[1] = grid / AMOUNT_SPAN;
}

// It is 0 where the quantity has no value, as where a condition before it guards it.
static double describe_quantity(jb_evaluator *evaluator, const jb_quantity *quantity)
{
    jb_value value;
    if (!jb_evaluate(evaluator, &quantity->expr, &value) || !jb_value_is_number(value) ||
        !isfinite(jb_value_to_real(value)))
        return 0;
    double amount = jb_value_to_real(value);
    return quantity->is_condition ? amount != 0 : asinh(amount) / M_LN2 / AMOUNT_SPAN;
}

// What follows from the params, at the pick's first launch.
static void describe_consequences(jb_arena *arena, const jb_space *space, jb_spot spot,
                                  double *features)
{
    jb_spot first = jb_spot_copy(arena, space, spot);
    for (size_t i = 0; i < spot.region->dimensions.count; i++)
        if (spot.region->dimensions.items[i].bundled)
            first.places[i] = 0;
    jb_arena scratch = {0};
    jb_error ignored;
    jb_spot_show(first, &scratch, &ignored);
    jb_evaluator *evaluator = &spot.region->evaluator;
    const jb_launch_spec *launch = main_launch(spot.region);
    if (space->launch_feature && launch)
        describe_launch(evaluator, launch, &features[space->launch_feature]);
    JB_EACH (quantity, spot.region->quantities)
        features[quantity->feature] = describe_quantity(evaluator, quantity);
    jb_arena_free(&scratch);
}

double *jb_spot_features(jb_arena *arena, const jb_space *space, jb_spot spot)
{
    double *features = JB_NEW_ARRAY(arena, double, space->ordered.count);
    features[0] = (double)(spot.region - space->regions.items);
    // What stands for a param that the variant lacks.
    for (size_t i = 1; i < space->ordered.count; i++)
        features[i] = 0.5;
    for (size_t i = 0; i < spot.region->dimensions.count; i++) {
        const jb_dimension *dimension = &spot.region->dimensions.items[i];
        if (jb_dimension_is_searched(dimension))
            features[dimension->feature] =
                (double)(dimension->ranks ? dimension->ranks[spot.places[i]] : spot.places[i]) /
                (double)(dimension->count - 1);
        if (dimension->unround_feature)
            features[dimension->unround_feature] = is_unround(dimension, spot.places[i]);
    }
    describe_consequences(arena, space, spot, features);
    return features;
}

static double volume(const int64_t extents[3])
{
    return (double)extents[0] * (double)extents[1] * (double)extents[2];
}

// Of an SM, on average. Only an order depends on it, so it may be rough. The driver would need the
// build loaded, which is part of the work that is being put in order.
static double guess_resident_warps(const jb_device_facts *device, jb_resources resources,
                                   const jb_launch_record *launch)
{
    const double registers_in_sm = 65536, most_warps = 64, most_blocks = 32;
    double warps = ceil(volume(launch->block) / 32);
    double registers = ceil(fmax(1, (double)resources.registers) / 8) * 8 * 32 * warps;
    double blocks = fmin(most_blocks, fmin(most_warps / warps, registers_in_sm / registers));
    double shared = fmax(0, (double)resources.shared_bytes) + (double)launch->shared;
    jb_value most_shared = device->facts[JB_FACT_MAX_SHARED], sms = device->facts[JB_FACT_SM_COUNT];
    if (shared > 0 && jb_value_is_number(most_shared))
        blocks = fmin(blocks, jb_value_to_real(most_shared) / shared);
    double share = jb_value_is_number(sms) ? volume(launch->grid) / jb_value_to_real(sms) : blocks;
    return fmin(floor(blocks), share) * warps;
}

void jb_space_describe_build(const jb_space *space, jb_resources resources,
                             const jb_launch_record *launch, double *features)
{
    double *own = &features[space->build_feature];
    double warps = launch ? guess_resident_warps(space->options->device, resources, launch) : 0;
    own[REGISTERS] = log2(fmax(1, (double)resources.registers)) / AMOUNT_SPAN;
    own[SPILLS] = log2(1 + fmax(0, (double)resources.spill_bytes) / 4) / AMOUNT_SPAN;
    own[OCCUPANCY] = log2(1 + fmax(0, warps)) / AMOUNT_SPAN;
}

// Occupancy says nothing without times: the best tilings often have little of it.
double jb_space_rate_build(const jb_space *space, const double *features)
{
    return -features[space->build_feature + SPILLS];
}

size_t jb_spot_count_unround(jb_spot spot)
{
    size_t count = 0;
    for (size_t i = 0; i < spot.region->dimensions.count; i++) {
        const jb_dimension *dimension = &spot.region->dimensions.items[i];
        count += dimension->unround_feature && is_unround(dimension, spot.places[i]);
    }
    return count;
}
