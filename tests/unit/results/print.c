#include "unit.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "results/file.h"

static void check_against_jansson(const jb_shape *shape, const void *record)
{
    jb_arena arena = {0};
    jb_text line = {.arena = &arena};
    jb_json_write(&line, shape, record);
    json_t *json = jb_json_from(shape, record);
    char *wanted = json_dumps(json, JB_JSON_FLAGS | JSON_ENCODE_ANY);
    assert_string_equal(line.data, wanted);
    free(wanted);
    json_decref(json);
    jb_arena_free(&arena);
}

TEST(every_byte_of_a_string_is_printed_as_jansson_would)
{
    for (int byte = 0; byte < 256; byte++) {
        const char text[] = {'a', (char)byte, 'z', '\0'}, *string = text;
        check_against_jansson(&jb_shape_string, &string);
    }
}

TEST(empty_records_are_printed_as_jansson_would)
{
    jb_results results = jb_results_make();
    check_against_jansson(&jb_results_shape, &results);
    check_against_jansson(&jb_result_shape, &(jb_result){0});
}

TEST(a_full_point_is_printed_as_jansson_would)
{
    jb_setting params[] = {
        {"least", jb_value_int(INT64_MIN)},   {"whole", jb_value_real(2)},
        {"truth", jb_value_bool(true)},       {"wörd\"", jb_value_word("a\\b\n")},
        {"endless", jb_value_real(INFINITY)}, {"none", {0}}};
    double samples[] = {3.58, 1e-7, DBL_MAX, NAN};
    const char *warnings[] = {"", "µs"};
    jb_result point = {
        .id = "0123",
        .params = {params, JB_COUNT(params)},
        .status = JB_STATUS_TIMEOUT,
        .best = true,
        .launch = &(jb_launch_record){{1, -1, 3}, {4, 5, 6}, -1, 7},
        .time_us = &(jb_time_record){.median = 0.1, .samples = {samples, JB_COUNT(samples)}},
        .warnings = {warnings, JB_COUNT(warnings)},
        .shard = &(int64_t){2}};
    check_against_jansson(&jb_result_shape, &point);
}

RUN_TESTS(cmocka_unit_test(every_byte_of_a_string_is_printed_as_jansson_would),
          cmocka_unit_test(empty_records_are_printed_as_jansson_would),
          cmocka_unit_test(a_full_point_is_printed_as_jansson_would))
