// The rules of comparison, as the GPU applies them, on the CPU.
#include "unit.h"

#include "base/scalar.h"
#include "worker/verify/rules.h"

enum { POISON = 0xff };

static jb_tally judge(jb_scalar scalar, const void *got, const void *want, int count,
                      jb_limits limits)
{
    jb_encoding encoding = jb_scalars[scalar].encoding;
    jb_view view = {count, encoding.size, .lanes = 1, .encoding = encoding};
    jb_tally tally = {0};
    for (int i = 0; i < count; i++)
        jb_judge_value(&view, got, want, i, limits, POISON, &tally);
    return tally;
}

TEST(a_value_may_be_off_by_atol_plus_rtol_of_its_size)
{
    const float want[] = {100, 100, -100, 0, 0}, got[] = {101.5F, 101.6F, -98.5F, 0.5F, 0.6F};
    jb_tally tally = judge(JB_SCALAR_F32, got, want, 5, (jb_limits){0.01, 0.5});
    assert_int_equal(tally.misses, 2);
    assert_int_equal(~tally.first_miss, 1);
    assert_float_equal(tally.max_abs, 1.6, 1e-5);
    assert_float_equal(tally.max_rel, 0.016, 1e-7);
}

TEST(nan_and_infinity_pass_only_where_the_same_is_expected)
{
    const double values[] = {NAN, INFINITY, -INFINITY, 1};
    for (int got = 0; got < 4; got++)
        for (int want = 0; want < 4; want++)
            assert_int_equal(
                judge(JB_SCALAR_F64, &values[got], &values[want], 1, (jb_limits){1e300, 1e300})
                    .misses,
                got != want);
}

TEST(steps_are_counted_across_zero)
{
    const unsigned short least = 0x0001, negative_least = 0x8001, zero = 0, negative_zero = 0x8000;
    assert_int_equal(judge(JB_SCALAR_F16, &least, &negative_least, 1, (jb_limits){0}).max_ulp, 2);
    jb_tally zeros = judge(JB_SCALAR_F16, &zero, &negative_zero, 1, (jb_limits){0});
    assert_true(zeros.max_ulp == 0 && zeros.misses == 0 && zeros.changed == 1);
    const signed char low = -128, high = 127;
    assert_int_equal(judge(JB_SCALAR_I8, &low, &high, 1, (jb_limits){0}).max_ulp, 255);
}

TEST(integers_beyond_a_double_are_still_exact)
{
    const uint64_t want = UINT64_MAX - 1, got = UINT64_MAX - 2;
    assert_int_equal(judge(JB_SCALAR_U64, &got, &want, 1, (jb_limits){0}).misses, 1);
}

TEST(poison_is_counted_with_or_without_an_expectation)
{
    const int got[] = {-1, 0xff, -1};
    assert_int_equal(judge(JB_SCALAR_I32, got, NULL, 3, (jb_limits){0}).poisoned, 2);
    assert_int_equal(judge(JB_SCALAR_I32, got, NULL, 3, (jb_limits){0}).misses, 0);
    assert_int_equal(judge(JB_SCALAR_I32, got, got, 3, (jb_limits){0}).poisoned, 2);
}

TEST(a_complex_number_is_judged_by_its_norm)
{
    const float want[] = {3000, 4000}, near[] = {3003, 4004}, far[] = {3000, 4006};
    jb_view view = {1, 8, .lanes = 1, .complex = 1, .encoding = jb_scalars[JB_SCALAR_F32].encoding};
    jb_tally tally = {0};
    jb_judge_value(&view, (const void *)near, (const void *)want, 0, (jb_limits){0.0011}, POISON,
                   &tally);
    assert_true(tally.misses == 0 && tally.max_abs == 5);
    jb_judge_value(&view, (const void *)far, (const void *)want, 0, (jb_limits){0.0011}, POISON,
                   &tally);
    assert_int_equal(tally.misses, 1);
}

TEST(every_narrow_float_reads_back_as_it_is_written)
{
    for (jb_scalar scalar = JB_SCALAR_F16; scalar <= JB_SCALAR_BF16; scalar++) {
        for (unsigned bits = 0; bits < 1 << 16; bits++) {
            double real = jb_bits_to_double(jb_scalars[scalar].encoding, bits);
            unsigned short again;
            if (jb_scalar_encode(scalar, jb_value_real(real), &again))
                assert_int_equal(again, bits);
            else
                assert_false(isfinite(real));
        }
    }
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_F16].encoding, 1) == 0x1p-24);
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_F16].encoding, 0xfc00) == -INFINITY);
    assert_true(isnan(jb_bits_to_double(jb_scalars[JB_SCALAR_BF16].encoding, 0xffff)));
}

RUN_TESTS(cmocka_unit_test(a_value_may_be_off_by_atol_plus_rtol_of_its_size),
          cmocka_unit_test(nan_and_infinity_pass_only_where_the_same_is_expected),
          cmocka_unit_test(steps_are_counted_across_zero),
          cmocka_unit_test(integers_beyond_a_double_are_still_exact),
          cmocka_unit_test(poison_is_counted_with_or_without_an_expectation),
          cmocka_unit_test(a_complex_number_is_judged_by_its_norm),
          cmocka_unit_test(every_narrow_float_reads_back_as_it_is_written))
