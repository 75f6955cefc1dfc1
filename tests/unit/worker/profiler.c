// Holds the product's own declarations of the range profiler against the real headers.
#include "unit.h"

#include "worker/collect/profiler_api.h"

#if __has_include(<cupti_range_profiler.h>)
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

// Later versions add members at the end, and still take the shorter struct.
#define ENDS_AT(own, theirs, last)                                                                 \
    assert_int_equal(JB_SIZE_##own, CUPTI_PROFILER_STRUCT_SIZE(CUpti_##theirs##_Params, last))

TEST(declarations_match_the_headers)
{
    assert_int_equal(JB_PROFILER_USER_RANGE, CUPTI_UserRange);
    assert_int_equal(JB_PROFILER_USER_REPLAY, CUPTI_UserReplay);
    assert_int_equal(JB_PROFILER_FORBIDDEN, CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
    assert_int_equal(JB_PROFILER_FORBIDDEN_IN_GUEST,
                     CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES);
    ENDS_AT(ProfilerInitialize, Profiler_Initialize, pPriv);
    ENDS_AT(DeviceGetChipName, Device_GetChipName, pChipName);
    ENDS_AT(ProfilerGetCounterAvailability, Profiler_GetCounterAvailability,
            pCounterAvailabilityImage);
    ENDS_AT(ProfilerHostInitialize, Profiler_Host_Initialize, pHostObject);
    ENDS_AT(ProfilerHostDeinitialize, Profiler_Host_Deinitialize, pHostObject);
    ENDS_AT(ProfilerHostConfigAddMetrics, Profiler_Host_ConfigAddMetrics, numMetrics);
    ENDS_AT(ProfilerHostGetConfigImageSize, Profiler_Host_GetConfigImageSize, configImageSize);
    ENDS_AT(ProfilerHostGetConfigImage, Profiler_Host_GetConfigImage, pConfigImage);
    ENDS_AT(ProfilerHostEvaluateToGpuValues, Profiler_Host_EvaluateToGpuValues, pMetricValues);
    ENDS_AT(RangeProfilerEnable, RangeProfiler_Enable, pRangeProfilerObject);
    ENDS_AT(RangeProfilerGetCounterDataSize, RangeProfiler_GetCounterDataSize, counterDataSize);
    ENDS_AT(RangeProfilerCounterDataImageInitialize, RangeProfiler_CounterDataImage_Initialize,
            pCounterData);
    ENDS_AT(RangeProfilerSetConfig, RangeProfiler_SetConfig, targetNestingLevel);
    ENDS_AT(RangeProfilerStart, RangeProfiler_Start, pRangeProfilerObject);
    ENDS_AT(RangeProfilerPushRange, RangeProfiler_PushRange, pRangeName);
    ENDS_AT(RangeProfilerPopRange, RangeProfiler_PopRange, pRangeProfilerObject);
    ENDS_AT(RangeProfilerStop, RangeProfiler_Stop, isAllPassSubmitted);
    ENDS_AT(RangeProfilerDecodeData, RangeProfiler_DecodeData, numOfRangeDropped);
}

RUN_TESTS(cmocka_unit_test(declarations_match_the_headers))
#else
SKIP_TESTS("this toolkit has no cupti_range_profiler.h")
#endif
