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
    assert_int_equal(JB_CUPTI_KIND_COPY, CUPTI_ACTIVITY_KIND_MEMCPY);
    assert_int_equal(JB_CUPTI_KIND_MEMSET, CUPTI_ACTIVITY_KIND_MEMSET);
    assert_int_equal(offsetof(jb_cupti_record, end), offsetof(CUpti_ActivityMemcpy5, end));
    assert_int_equal(offsetof(jb_cupti_record, end), offsetof(CUpti_ActivityMemset4, end));
    assert_int_equal(offsetof(jb_cupti_record, registers),
                     offsetof(CUpti_ActivityKernel9, registersPerThread));
    assert_int_equal(offsetof(jb_cupti_record, grid), offsetof(CUpti_ActivityKernel9, gridX));
    assert_int_equal(offsetof(jb_cupti_record, dynamic_shared),
                     offsetof(CUpti_ActivityKernel9, dynamicSharedMemory));
    assert_int_equal(offsetof(jb_cupti_record, name), offsetof(CUpti_ActivityKernel9, name));
#if CUPTI_API_VERSION >= 130000
    assert_int_equal(offsetof(jb_cupti_record, name), offsetof(CUpti_ActivityKernel10, name));
    assert_int_equal(offsetof(jb_cupti_record, end), offsetof(CUpti_ActivityKernel10, end));
#endif
}

RUN_TESTS(cmocka_unit_test(declarations_match_the_header))
#else
SKIP_TESTS("this toolkit has no cupti.h")
#endif
