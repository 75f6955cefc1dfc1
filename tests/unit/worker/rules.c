// The rules of comparison, as the GPU applies them, on the CPU.
#include "unit.h"

#include "base/scalar.h"
#include "worker/verify/tolerance.h"

enum { POISON = 0xff };

static jb_tally judge(jb_scalar scalar, const void *got, const void *want, int count,
                      jb_limits limits)
{
    jb_encoding encoding = jb_scalars[scalar].encoding;
    jb_view view = {count, encoding.size, .lanes = 1, .encoding = encoding};
    jb_tally tally = {0};
    for (int i = 0; i < count; i++)
        jb_judge_value(&view, &(jb_operands){(uintptr_t)got, (uintptr_t)want}, i, &limits, POISON,
                       &tally);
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
    jb_judge_value(&view, &(jb_operands){(uintptr_t)near, (uintptr_t)want}, 0, &(jb_limits){0.0011},
                   POISON, &tally);
    assert_true(tally.misses == 0 && tally.max_abs == 5);
    jb_judge_value(&view, &(jb_operands){(uintptr_t)far, (uintptr_t)want}, 0, &(jb_limits){0.0011},
                   POISON, &tally);
    assert_int_equal(tally.misses, 1);
}

TEST(every_narrow_float_reads_back_as_it_is_written)
{
    for (jb_scalar scalar = JB_SCALAR_F16; scalar <= JB_SCALAR_E5M2; scalar++) {
        for (unsigned bits = 0; bits < 1U << 8 * jb_scalar_size(scalar); bits++) {
            double real = jb_bits_to_double(jb_scalars[scalar].encoding, bits);
            unsigned short again = 0;
            assert_true(jb_scalar_encode(scalar, jb_value_real(real), &again));
            assert_true(isnan(real) ? isnan(jb_bits_to_double(jb_scalars[scalar].encoding, again))
                                    : again == bits);
        }
    }
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_F16].encoding, 1) == 0x1p-24);
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_F16].encoding, 0xfc00) == -INFINITY);
    assert_true(isnan(jb_bits_to_double(jb_scalars[JB_SCALAR_BF16].encoding, 0xffff)));
}

TEST(e4m3_has_numbers_where_others_have_infinity)
{
    unsigned char bits;
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_E4M3].encoding, 0x7e) == 448);
    assert_true(isnan(jb_bits_to_double(jb_scalars[JB_SCALAR_E4M3].encoding, 0xff)));
    assert_true(jb_bits_to_double(jb_scalars[JB_SCALAR_E5M2].encoding, 0x7c) == INFINITY);
    assert_false(jb_scalar_encode(JB_SCALAR_E4M3, jb_value_real(480), &bits));
    assert_false(jb_scalar_encode(JB_SCALAR_E4M3, jb_value_real(INFINITY), &bits));
}

enum { COUNT = 4096 };

static const jb_tolerance by_default = {NAN, NAN};

// Buffers of one format, filled from doubles.
typedef struct data {
    jb_scalar scalar;
    jb_bits got[COUNT], want[COUNT], before[COUNT];
    unsigned char valid[COUNT];
    bool is_update, has_valid;
} data;

static void put(const data *all, jb_bits *buffer, int index, double value)
{
    assert_true(jb_scalar_encode(all->scalar, jb_value_real(value),
                                 (char *)buffer + (size_t)index * jb_scalar_size(all->scalar)));
}

static jb_fault judge_all(const data *all, int count, jb_tolerance given, jb_typical typical)
{
    jb_encoding encoding = jb_scalars[all->scalar].encoding;
    jb_view view = {count, encoding.size, .lanes = 1, .encoding = encoding};
    jb_operands in = {(uintptr_t)all->got, (uintptr_t)all->want,
                      all->is_update ? (uintptr_t)all->before : 0,
                      all->has_valid ? (uintptr_t)all->valid : 0};
    jb_limits limits = jb_limits_make(&given, all->scalar, &typical, 0);
    jb_tally tally = {0};
    for (int i = 0; i < count; i++)
        jb_judge_value(&view, &in, i, &limits, POISON, &tally);
    return jb_tally_judge(&tally, &limits);
}

static void scale_all(data *all, double factor)
{
    for (int i = 0; i < COUNT; i++) {
        put(all, all->want, i, sin(i));
        put(all, all->got, i, sin(i) * factor);
    }
}

TEST(a_whole_buffer_may_not_lean_as_far_as_one_value)
{
    static data all = {JB_SCALAR_BF16};
    const jb_typical typical = {0.7};
    scale_all(&all, 1.004); // a factor that was rounded once
    assert_int_equal(judge_all(&all, COUNT, by_default, typical), JB_FAULT_NONE);
    scale_all(&all, 1.015);
    assert_int_equal(judge_all(&all, COUNT, by_default, typical), JB_FAULT_WHOLE);
    assert_int_equal(judge_all(&all, 2, by_default, typical), JB_FAULT_NONE);
    assert_int_equal(judge_all(&all, COUNT, (jb_tolerance){2e-2, NAN}, typical), JB_FAULT_NONE);
}

TEST(a_subnormal_may_be_off_by_its_spacing)
{
    static data all = {JB_SCALAR_F16};
    for (int steps = 1; steps <= 2; steps++) {
        for (int i = 0; i < COUNT; i++) {
            put(&all, all.want, i, 10 * 0x1p-24);
            put(&all, all.got, i, (10 + steps) * 0x1p-24);
        }
        assert_int_equal(judge_all(&all, COUNT, by_default, (jb_typical){10 * 0x1p-24}),
                         steps == 1 ? JB_FAULT_NONE : JB_FAULT_MISSES);
    }
}

TEST(an_update_is_judged_by_its_change)
{
    static data all = {JB_SCALAR_F32, .is_update = true};
    const double rate = 2e-5, shares[] = {1, 0, -1, 0.5};
    for (size_t k = 0; k < JB_COUNT(shares); k++) {
        for (int i = 0; i < COUNT; i++) {
            put(&all, all.before, i, sin(i));
            put(&all, all.want, i, sin(i) - rate * cos(3 * i));
            put(&all, all.got, i, (float)sin(i) - shares[k] * rate * cos(3 * i));
        }
        assert_int_equal(judge_all(&all, COUNT, by_default, (jb_typical){0.7, 0.7 * rate}),
                         shares[k] == 1 ? JB_FAULT_NONE : JB_FAULT_MISSES);
    }
}

TEST(an_outlier_must_be_finite)
{
    static data all = {JB_SCALAR_F32};
    const jb_tolerance some = {NAN, NAN, .outliers = 0.01};
    scale_all(&all, 1);
    put(&all, all.got, 7, 1e30);
    assert_int_equal(judge_all(&all, COUNT, some, (jb_typical){0.7}), JB_FAULT_NONE);
    memcpy(all.got, &(float){INFINITY}, sizeof(float));
    assert_int_equal(judge_all(&all, COUNT, some, (jb_typical){0.7}), JB_FAULT_SPECIAL);
}

TEST(only_valid_elements_count)
{
    static data all = {JB_SCALAR_F32, .has_valid = true};
    scale_all(&all, 1);
    memset(all.valid, 1, 100);
    put(&all, all.got, 100, 5);
    assert_int_equal(judge_all(&all, COUNT, by_default, (jb_typical){0.7}), JB_FAULT_NONE);
    put(&all, all.got, 99, 5);
    assert_int_equal(judge_all(&all, COUNT, by_default, (jb_typical){0.7}), JB_FAULT_MISSES);
}

TEST(the_second_set_is_not_held_to_a_tolerance_that_was_chosen_for_the_first)
{
    const jb_typical typical[] = {{10}, {1000}};
    const jb_tolerance exact = {NAN, NAN, .exact = true}, absolute = {0, 0.5};
    assert_true(jb_limits_make(&exact, JB_SCALAR_F32, typical, 0).rtol == 0);
    assert_true(jb_limits_make(&exact, JB_SCALAR_F32, typical, 1).rtol == 1e-4);
    assert_true(jb_limits_make(&exact, JB_SCALAR_I32, typical, 1).atol == 0);
    assert_true(jb_limits_make(&absolute, JB_SCALAR_F32, typical, 0).atol == 0.5);
    assert_true(jb_limits_make(&absolute, JB_SCALAR_F32, typical, 1).atol == 50);
}

// A sum shows NaN, a maximum a huge number, and a minimum a hugely negative one.
TEST(every_format_finds_a_guard_band_spoiling)
{
    for (jb_scalar scalar = JB_SCALAR_F16; scalar <= JB_SCALAR_F64; scalar++) {
        jb_encoding encoding = jb_scalars[scalar].encoding;
        for (jb_bits address = 4096; address < 8192 && encoding.size > 1; address += 8) {
            double read[JB_POISONS];
            for (unsigned turn = 0; turn < JB_POISONS; turn++) {
                jb_bits bits = 0;
                for (int i = 0; i < encoding.size; i++)
                    bits |= (jb_bits)jb_band_byte(address + (jb_bits)i, jb_poison(turn)) << 8 * i;
                read[turn] = jb_bits_to_double(encoding, bits);
            }
            assert_true(isnan(read[0]) && read[1] > 6e4 && read[2] < -6e4);
        }
    }
}

RUN_TESTS(cmocka_unit_test(a_whole_buffer_may_not_lean_as_far_as_one_value),
          cmocka_unit_test(a_subnormal_may_be_off_by_its_spacing),
          cmocka_unit_test(an_update_is_judged_by_its_change),
          cmocka_unit_test(an_outlier_must_be_finite), cmocka_unit_test(only_valid_elements_count),
          cmocka_unit_test(the_second_set_is_not_held_to_a_tolerance_that_was_chosen_for_the_first),
          cmocka_unit_test(every_format_finds_a_guard_band_spoiling),
          cmocka_unit_test(a_value_may_be_off_by_atol_plus_rtol_of_its_size),
          cmocka_unit_test(nan_and_infinity_pass_only_where_the_same_is_expected),
          cmocka_unit_test(steps_are_counted_across_zero),
          cmocka_unit_test(integers_beyond_a_double_are_still_exact),
          cmocka_unit_test(poison_is_counted_with_or_without_an_expectation),
          cmocka_unit_test(a_complex_number_is_judged_by_its_norm),
          cmocka_unit_test(e4m3_has_numbers_where_others_have_infinity),
          cmocka_unit_test(every_narrow_float_reads_back_as_it_is_written))
