#include "unit.h"

#include "parity/settings.h"

static jb_arena arena;

static jb_flags flags(const char *text)
{
    return jb_flags_read(&arena, *text ? jb_string_split(&arena, text, ' ') : (jb_strings){0},
                         NULL);
}

static const char *value(const char *text, const char *key)
{
    return jb_setting_value(&arena, flags(text), key);
}

static const char *changed(const char *text, const char *key, const char *to)
{
    jb_flags result = jb_setting_change(&arena, flags(text), key, to);
    return jb_strings_join(&arena, jb_settings_words(&arena, result), " ");
}

static const char *differing(const char *a, const char *b)
{
    return jb_strings_join(&arena, jb_settings_differing(&arena, flags(a), flags(b)), " ");
}

TEST(defaults_follow_fast_math_unless_given)
{
    assert_string_equal(value("", "-ftz"), "false");
    assert_string_equal(value("--use_fast_math", "-ftz"), "true");
    assert_string_equal(value("--ftz false --use_fast_math", "-ftz"), "false");
    assert_string_equal(value("--use_fast_math", "-prec-sqrt"), "false");
    assert_string_equal(value("", "-maxrregcount"), "none");
    jb_arena_free(&arena);
}

TEST(each_macro_and_ptxas_option_is_a_setting)
{
    assert_string_equal(value("-DN=2 -DM -DN=4", "-DN"), "4");
    assert_string_equal(value("-DM", "-DM"), "1");
    assert_string_equal(value("-DM -UM", "-DM"), "off");
    assert_string_equal(value("-Xptxas=-O1,-dlcm=cg", "-Xptxas=-O"), "1");
    assert_string_equal(value("-Xptxas=-O1,-dlcm=cg", "-Xptxas=-dlcm"), "cg");
    jb_arena_free(&arena);
}

TEST(a_change_is_the_least_that_has_the_effect)
{
    assert_string_equal(changed("-G", "-fmad", "true"), "-G");
    assert_string_equal(changed("-fmad=false -G", "-fmad", "true"), "-G");
    assert_string_equal(changed("--use_fast_math", "-ftz", "false"), "--use_fast_math -ftz=false");
    assert_string_equal(changed("", "-Xptxas=-O", "1"), "-Xptxas=-O1");
    jb_arena_free(&arena);
}

TEST(spelling_and_order_are_no_difference)
{
    assert_string_equal(differing("--fmad false -use_fast_math", "--use_fast_math -fmad=false"),
                        "");
    assert_string_equal(differing("-DN=1 -DM=1 -G", "-DM=1 -DN=2 -ftz=true"), "-DN -G -ftz");
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(defaults_follow_fast_math_unless_given),
          cmocka_unit_test(each_macro_and_ptxas_option_is_a_setting),
          cmocka_unit_test(a_change_is_the_least_that_has_the_effect),
          cmocka_unit_test(spelling_and_order_are_no_difference))
