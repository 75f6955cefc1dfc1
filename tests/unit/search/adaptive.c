// What an adaptive search makes of a spec, and of its picks' builds.
#include "unit.h"

#include <math.h>
#include <stdlib.h>

#include "search/state.h"

static jb_arena arena;
static jb_search *search;

static int clean_up(void **state)
{
    (void)state;
    jb_search_destroy(search);
    search = NULL;
    jb_arena_free(&arena);
    return 0;
}

static void start_with(const char *keys)
{
    static jb_device_facts device;
    device.facts[JB_FACT_MAX_SHARED] = jb_value_int(100000);
    device.facts[JB_FACT_SM_COUNT] = jb_value_int(10);
    jb_text text = {.arena = &arena};
    jb_text_printf(&text,
                   "code: ''\nkernel: k\narch: sm_90\nsizes: {n: 64}\nlaunch: {grid: 1, block: 1}\n"
                   "%s",
                   keys);
    jb_spec *spec;
    jb_error error;
    jb_value n = jb_value_int(64);
    jb_search_destroy(search);
    if (!jb_spec_parse(&arena, "spec.yaml", (jb_bytes){text.data, text.length}, NULL, &spec,
                       &error) ||
        !jb_search_create(&(jb_search_options){.spec = spec,
                                               .device = &device,
                                               .sizes = JB_CLONE(&arena, &n),
                                               .budget = 64,
                                               .strategy = JB_STRATEGY_ADAPTIVE,
                                               .most_counted = JB_MOST_COUNTED},
                          &search, &error)) {
        fail_msg("%s", error.message);
        abort(); // cmocka does not declare that a failure never returns
    }
}

static void start(const char *keys)
{
    start_with(
        jb_string_printf(&arena,
                         "params: {A: [1, 2, 4, 8], B: [0, 1, 2, 4], C: [1, 2, 3, 4], fixed: [5]}\n"
                         "defines: [A, B, C]\n%s",
                         keys));
}

static void pick(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        jb_pick next;
        jb_error error;
        assert_true(jb_search_next(search, &arena, &next, &error));
        assert_int_equal(next.choices.count, 1);
    }
}

// Each quantity's value at A = 8, B = 4 and C = 3; a condition's has a question mark.
static const char *quantities(const char *keys)
{
    start(keys);
    jb_spot spot = jb_spot_make(&arena, &search->space, search->space.regions.items);
    spot.places[0] = spot.places[1] = 3;
    spot.places[2] = 2;
    jb_error error;
    jb_spot_show(spot, &arena, &error);
    jb_text text = {.arena = &arena};
    JB_EACH (quantity, spot.region->quantities) {
        jb_value value;
        assert_true(jb_evaluate(&spot.region->evaluator, &quantity->expr, &value));
        jb_text_printf(&text, "%g%s ", jb_value_to_real(value), quantity->is_condition ? "?" : "");
    }
    return jb_text_string(&text);
}

TEST(amounts_of_several_params_are_quantities)
{
    assert_string_equal(quantities("where: A * B + 1 <= 100"), "33 ");
    assert_string_equal(quantities("where: ['A * B >= 0 && A * B < 99', not A * C > 99]"),
                        "32 24 ");
    assert_string_equal(quantities("where: n * 3 % (A * C) == 0"), "24 ");
    assert_string_equal(quantities("where: [A * C / 2 < 99, A * C / (B + 1) < 99]"), "24 ");
    assert_string_equal(quantities("let: {each: A / C}"), "2 ");
    assert_string_equal(quantities("let: {row: A * 2, tile: row * C}\nwhere: tile < 999"), "48 ");
}

TEST(what_a_param_shows_alone_is_no_quantity)
{
    assert_string_equal(quantities("where: [A * n * fixed > 1, B <= A]\nlet: {pitch: n + 8}"), "");
}

TEST(a_remainder_is_a_quantity_where_it_can_go_either_way)
{
    assert_string_equal(quantities("where: B == 0 or A % 4 == 0"), "1? ");
    assert_string_equal(quantities("where: A % 2 == 0"), "");
    assert_string_equal(quantities("where: not A % 2"), "");
}

TEST(variants_share_the_feature_of_a_quantity)
{
    start("variants: [{name: a, where: A * C < 99}, {name: b, where: [B * C < 99, A * C > 0]}]");
    const jb_region *regions = search->space.regions.items;
    assert_int_equal(regions[0].quantities.items[0].feature,
                     regions[1].quantities.items[1].feature);
    assert_int_not_equal(regions[0].quantities.items[0].feature,
                         regions[1].quantities.items[0].feature);
}

TEST(a_quantity_with_no_value_leaves_the_model_sound)
{
    start("let: {share: A / B, root: sqrt(0.0 - A * C)}\nwhere: B == 0 or share >= 0");
    pick(64);
    JB_EACH (observation, search->observations)
        for (size_t i = 0; i < search->space.ordered.count; i++)
            assert_true(isfinite(observation->features[i]));
}

TEST(first_picks_spread_out_without_keeping_to_the_ends)
{
    enum { PICKS = 16, AXES = 3 };
    start_with("params: {A: &all [1, 2, 4, 8, 16, 32, 64], B: *all, C: *all}\n"
               "defines: [A, B, C]\n");
    pick(1 + PICKS);
    size_t at_ends = 0;
    for (size_t axis = 1; axis <= AXES; axis++) {
        size_t low = 0, high = 0;
        for (size_t i = 1; i <= PICKS; i++) {
            double position = search->observations.items[i].features[axis];
            at_ends += position == 0 || position == 1;
            low += position < 0.4;
            high += position > 0.6;
        }
        assert_in_range(low, PICKS / 4, PICKS);
        assert_in_range(high, PICKS / 4, PICKS);
    }
    // By novelty alone, two thirds would be.
    assert_in_range(at_ends, 0, PICKS * AXES * 3 / 5);
}

typedef struct build {
    jb_resources resources;
    jb_launch_record launch;
} build;

// Times picks whose costs follow their builds and not their params. Then, of two that wait, the one
// that is built like the fast ones must go first, whichever it is.
static void assert_prefers(build fast, build slow)
{
    enum { TIMED = 16 };
    for (size_t favoured = TIMED; favoured < TIMED + 2; favoured++) {
        start("");
        pick(TIMED + 2);
        for (size_t i = 0; i < TIMED + 2; i++) {
            bool is_fast = i < TIMED ? i % 2 : i == favoured;
            const build *own = is_fast ? &fast : &slow;
            jb_search_describe(search, i, own->resources, &own->launch);
            if (i < TIMED)
                jb_search_tell(search, i, is_fast ? 10 : 50);
        }
        size_t waiting[] = {TIMED, TIMED + 1};
        jb_search_order(search, waiting, 2);
        assert_int_equal(waiting[0], favoured);
    }
}

TEST(spills_that_proved_slow_put_a_pick_back)
{
    build clean = {{.registers = 64}, {{1000, 1, 1}, {128, 1, 1}}}, spilling = clean;
    spilling.resources.spill_bytes = 400;
    assert_prefers(clean, spilling);
    assert_prefers(spilling, clean); // it is learnt, not assumed
}

TEST(registers_that_proved_slow_put_a_pick_back)
{
    build few = {{.registers = 32}, {{1000, 1, 1}, {128, 1, 1}}}, many = few;
    many.resources.registers = 255;
    assert_prefers(few, many);
    assert_prefers(many, few);
}

TEST(an_occupancy_that_proved_slow_puts_a_pick_back)
{
    build full = {{.registers = 32}, {{1000, 1, 1}, {128, 1, 1}}}, sparse = full;
    sparse.resources.shared_bytes = sparse.launch.shared = 30000;
    assert_prefers(full, sparse);
}

TEST(before_any_times_the_builds_that_spill_go_last)
{
    const jb_resources builds[] = {{.registers = 255, .spill_bytes = 400},
                                   {.registers = 255, .spill_bytes = 4},
                                   {.registers = 255},
                                   {.registers = 32}};
    size_t waiting[] = {1, 2, 3, 4};
    start("");
    pick(1 + JB_COUNT(builds));
    for (size_t i = 0; i < JB_COUNT(builds); i++)
        jb_search_describe(search, waiting[i], builds[i], NULL);
    jb_search_order(search, waiting, JB_COUNT(waiting));
    assert_memory_equal(waiting, ((size_t[]){3, 4, 2, 1}), sizeof waiting);
}

TEST(each_variant_is_timed_before_any_guess)
{
    start("variants: [{name: a}, {name: b}, {name: c}]");
    pick(12);
    for (size_t i = 0; i < 12; i++) {
        jb_search_describe(search, i, jb_resources_unknown, NULL);
        if (i == 0 || i > 5)
            jb_search_tell(search, i, (double)(20 - i));
    }
    size_t waiting[] = {5, 4, 2, 3, 1};
    jb_search_order(search, waiting, JB_COUNT(waiting));
    assert_int_equal(waiting[0], 1);
    assert_int_equal(waiting[1], 2);
}

#define CLEANED(name) cmocka_unit_test_teardown(name, clean_up)

RUN_TESTS(CLEANED(amounts_of_several_params_are_quantities),
          CLEANED(what_a_param_shows_alone_is_no_quantity),
          CLEANED(a_remainder_is_a_quantity_where_it_can_go_either_way),
          CLEANED(variants_share_the_feature_of_a_quantity),
          CLEANED(a_quantity_with_no_value_leaves_the_model_sound),
          CLEANED(first_picks_spread_out_without_keeping_to_the_ends),
          CLEANED(spills_that_proved_slow_put_a_pick_back),
          CLEANED(registers_that_proved_slow_put_a_pick_back),
          CLEANED(an_occupancy_that_proved_slow_puts_a_pick_back),
          CLEANED(before_any_times_the_builds_that_spill_go_last),
          CLEANED(each_variant_is_timed_before_any_guess))
