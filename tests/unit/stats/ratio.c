// The wanted intervals are exp of scipy.stats.ttest_1samp(x, 0).confidence_interval(1 - alpha),
// where x holds the batches' means of log(a / b).
#include "close.h"

#include "stats/ratio.h"

static const double a[] = {10.2, 10.9, 9.8,  10.4, 13.7, 10.1, 10.3, 9.9,
                           10.6, 10.0, 11.8, 10.2, 10.5, 9.7,  10.3, 10.4};
static const double b[] = {10.0, 10.3, 9.9,  10.0, 10.4, 9.8, 10.1, 9.6,
                           10.9, 9.7,  10.2, 10.0, 10.1, 9.6, 9.9,  10.2};
static const double mean_ratio = 1.0471992663208;

static void check(jb_ratio got, jb_ratio wanted)
{
    assert_close(got.ratio, wanted.ratio);
    assert_close(got.low, wanted.low);
    assert_close(got.high, wanted.high);
}

TEST(intervals_match_scipy)
{
    check(jb_ratio_estimate(a, b, 16, 16, 0.01),
          (jb_ratio){mean_ratio, 0.9936025256829, 1.1036871133446});
    check(jb_ratio_estimate(a, b, 16, 8, 0.01),
          (jb_ratio){mean_ratio, 0.98528059057218, 1.1130091406205});
    check(jb_ratio_estimate(a, b, 16, 4, 0.05),
          (jb_ratio){mean_ratio, 0.99917154483306, 1.0975355623904});
    check(jb_ratio_estimate(a, NULL, 16, 16, 0.01),
          (jb_ratio){10.512687515468, 9.8789582427813, 11.187070142607});
}

TEST(uneven_batches_still_count_every_pair_once)
{
    assert_close(jb_ratio_estimate(a, b, 16, 5, 0.01).ratio, mean_ratio);
}

TEST(swapping_the_sides_inverts_the_interval)
{
    jb_ratio forward = jb_ratio_estimate(a, b, 16, 8, 0.01);
    check(jb_ratio_estimate(b, a, 16, 8, 0.01),
          (jb_ratio){1 / forward.ratio, 1 / forward.high, 1 / forward.low});
}

TEST(one_batch_settles_nothing)
{
    jb_ratio ratio = jb_ratio_estimate(a, b, 16, 1, 0.01);
    assert_true(ratio.low == 0 && isinf(ratio.high));
    assert_int_equal(jb_ratio_judge(ratio, 0.5), JB_VERDICT_UNCLEAR);
}

TEST(batches_grow_in_number_and_in_length)
{
    assert_int_equal(jb_ratio_batches(3, 8), 3);
    assert_int_equal(jb_ratio_batches(20, 8), 8);
    assert_int_equal(jb_ratio_batches(64, 8), 8);
    assert_int_equal(jb_ratio_batches(512, 8), 16);
    assert_int_equal(jb_ratio_batches(32768, 8), 64);
}

TEST(a_verdict_needs_the_whole_interval)
{
    assert_int_equal(jb_ratio_judge((jb_ratio){1.02, 1.011, 1.03}, 0.01), JB_VERDICT_SLOWER);
    assert_int_equal(jb_ratio_judge((jb_ratio){1.02, 1.009, 1.03}, 0.01), JB_VERDICT_UNCLEAR);
    assert_int_equal(jb_ratio_judge((jb_ratio){0.98, 0.97, 0.989}, 0.01), JB_VERDICT_FASTER);
    assert_int_equal(jb_ratio_judge((jb_ratio){0.98, 0.97, 0.991}, 0.01), JB_VERDICT_UNCLEAR);
    assert_int_equal(jb_ratio_judge((jb_ratio){1.005, 1.001, 1.009}, 0.01), JB_VERDICT_SAME);
    assert_int_equal(jb_ratio_judge((jb_ratio){1, 0.989, 1.009}, 0.01), JB_VERDICT_UNCLEAR);
    assert_int_equal(jb_ratio_judge((jb_ratio){NAN, NAN, NAN}, 0.01), JB_VERDICT_UNCLEAR);
}

RUN_TESTS(cmocka_unit_test(intervals_match_scipy),
          cmocka_unit_test(uneven_batches_still_count_every_pair_once),
          cmocka_unit_test(swapping_the_sides_inverts_the_interval),
          cmocka_unit_test(one_batch_settles_nothing),
          cmocka_unit_test(batches_grow_in_number_and_in_length),
          cmocka_unit_test(a_verdict_needs_the_whole_interval))
