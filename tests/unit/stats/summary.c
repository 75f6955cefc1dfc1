// The wanted values are from numpy.median, numpy.quantile and scipy.stats.tstd.
#include "close.h"

#include "stats/summary.h"

static const double samples[] = {10.2, 10.9, 9.8,  10.4, 13.7, 10.1, 10.3, 9.9,
                                 10.6, 10.0, 11.8, 10.2, 10.5, 9.7,  10.3, 10.4};

static void check(jb_summary got, jb_summary wanted)
{
    assert_close(got.median, wanted.median);
    assert_close(got.mean, wanted.mean);
    assert_close(got.min, wanted.min);
    assert_close(got.max, wanted.max);
    assert_close(got.stddev, wanted.stddev);
    assert_close(got.lower_quartile, wanted.lower_quartile);
    assert_close(got.upper_quartile, wanted.upper_quartile);
}

TEST(even_and_odd_counts_match_scipy)
{
    check(jb_summarise(samples, 16),
          (jb_summary){10.3, 10.55, 9.7, 13.7, 0.9743373816770724, 10.075, 10.525});
    check(jb_summarise(samples, 7),
          (jb_summary){10.3, 10.77142857142857, 9.8, 13.7, 1.3338094388058657, 10.15, 10.65});
}

TEST(one_sample_has_no_spread)
{
    check(jb_summarise(samples, 1), (jb_summary){10.2, 10.2, 10.2, 10.2, 0, 10.2, 10.2});
}

TEST(a_large_offset_costs_no_precision)
{
    assert_close(jb_summarise((double[]){1e9 + 1, 1e9 + 2, 1e9 + 3}, 3).stddev, 1.0);
}

RUN_TESTS(cmocka_unit_test(even_and_odd_counts_match_scipy),
          cmocka_unit_test(one_sample_has_no_spread),
          cmocka_unit_test(a_large_offset_costs_no_precision))
