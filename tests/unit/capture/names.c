#include "unit.h"

#include "capture/recording.h"

// void ns::sum<float, 4>(float*)
static const char symbol[] = "_ZN2ns3sumIfLi4EEEvPT_";

TEST(a_kernel_has_several_names)
{
    const char *const names[] = {symbol,
                                 "sum",
                                 "ns::sum",
                                 "sum<float,4>",
                                 "ns::sum<float, 4>",
                                 "ns::sum<float, 4>(float *)"};
    for (size_t i = 0; i < JB_COUNT(names); i++)
        assert_int_equal(jb_kernel_match(names[i], symbol), JB_MATCH_WHOLE);
}

TEST(a_part_of_its_name_counts_for_less)
{
    assert_int_equal(jb_kernel_match("su", symbol), JB_MATCH_PART);
    assert_int_equal(jb_kernel_match("sum", "sum_rows"), JB_MATCH_PART);
    assert_int_equal(jb_kernel_match("sum<float, 8>", symbol), JB_MATCH_NONE);
}

RUN_TESTS(cmocka_unit_test(a_kernel_has_several_names),
          cmocka_unit_test(a_part_of_its_name_counts_for_less))
