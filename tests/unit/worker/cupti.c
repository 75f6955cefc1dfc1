// Holds the product's own declarations of CUPTI's interface against the real header.
#include "unit.h"

#include "worker/timers/cupti.h"

#if __has_include(<cupti.h>)
#include <cupti.h>

TEST(declarations_match_the_header)
{
    assert_int_equal(JB_CUPTI_KIND_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    assert_int_equal(JB_CUPTI_KIND_SERIAL_KERNEL, CUPTI_ACTIVITY_KIND_KERNEL);
    assert_int_equal(JB_CUPTI_FLUSH_FORCED, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    assert_int_equal(JB_CUPTI_NO_MORE_RECORDS, CUPTI_ERROR_MAX_LIMIT_REACHED);
    assert_int_equal(offsetof(jb_cupti_record, start), offsetof(CUpti_ActivityKernel9, start));
    assert_int_equal(offsetof(jb_cupti_record, end), offsetof(CUpti_ActivityKernel9, end));
#if CUPTI_API_VERSION >= 130000
    assert_int_equal(offsetof(jb_cupti_record, end), offsetof(CUpti_ActivityKernel10, end));
#endif
}

RUN_TESTS(cmocka_unit_test(declarations_match_the_header))
#else
SKIP_TESTS("this toolkit has no cupti.h")
#endif
