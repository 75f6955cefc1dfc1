#include "unit.h"

#include "spec/number.h"

static const jb_place nowhere;
static jb_error error;

static void assert_literal(const char *text, jb_value wanted)
{
    jb_value value;
    if (!jb_literal_parse(text, nowhere, &value, &error) || value.kind != wanted.kind ||
        !jb_value_equal(value, wanted))
        fail_msg("'%s' is misread", text);
}

TEST(integers)
{
    assert_literal("0", jb_value_int(0));
    assert_literal("+1_000", jb_value_int(1000));
    assert_literal("-0x1e", jb_value_int(-30));
    assert_literal("0xffULL", jb_value_int(255));
    assert_literal("3Gi", jb_value_int(INT64_C(3) << 30));
    assert_literal("0.5Mi", jb_value_int(1 << 19));
    assert_literal("9007199254740993", jb_value_int(INT64_C(9007199254740993)));
    assert_literal("9223372036854775807", jb_value_int(INT64_MAX));
}

TEST(doubles_and_words)
{
    assert_literal(".5", jb_value_real(0.5));
    assert_literal("-1e-3", jb_value_real(-1e-3));
    assert_literal("0.1f", jb_value_real(0.1F));
    assert_literal("TRUE", jb_value_bool(true));
    static const char *const words[] = {"on", "nan", "inf", "4x4", "2d", "500ms", "1%", "-G", ""};
    for (size_t i = 0; i < JB_COUNT(words); i++)
        assert_literal(words[i], jb_value_word(words[i]));
}

TEST(mistaken_numbers_do_not_pass_as_words)
{
    static const char *const cases[] = {
        "010",         "1K",   "4kib", "1,5",   "1 000",
        "1e",          "0xfg", "1..2", "1e999", "9223372036854775808",
        "8589934592Gi"};
    for (size_t i = 0; i < JB_COUNT(cases); i++)
        if (jb_literal_parse(cases[i], nowhere, &(jb_value){0}, &error))
            fail_msg("'%s' is accepted", cases[i]);
}

TEST(a_list_splits_outside_brackets)
{
    jb_arena arena = {0};
    jb_strings values = jb_literals_split(&arena, "[1, map<a,b<c,d>>,f(x,y),,z]");
    assert_string_equal(jb_strings_join(&arena, values, "|"), "1|map<a,b<c,d>>|f(x,y)||z");
    jb_arena_free(&arena);
}

TEST(shares_and_durations)
{
    double real;
    assert_true(jb_share_parse("25 %", nowhere, &real, &error) && real == 0.25);
    assert_true(jb_share_parse("0.005", nowhere, &real, &error) && real == 0.005);
    assert_false(jb_share_parse("0.5", nowhere, &real, &error));
    assert_false(jb_share_parse("-1%", nowhere, &real, &error));
    assert_true(jb_duration_parse("250ms", nowhere, &real, &error) && real == 0.25);
    assert_true(jb_duration_parse("1.5min", nowhere, &real, &error) && real == 90);
    assert_true(jb_duration_parse("3", nowhere, &real, &error) && real == 3);
    assert_false(jb_duration_parse("inf", nowhere, &real, &error));
    assert_false(jb_duration_parse("1,5s", nowhere, &real, &error));
}

RUN_TESTS(cmocka_unit_test(integers), cmocka_unit_test(doubles_and_words),
          cmocka_unit_test(mistaken_numbers_do_not_pass_as_words),
          cmocka_unit_test(a_list_splits_outside_brackets), cmocka_unit_test(shares_and_durations))
