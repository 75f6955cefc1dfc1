// The stand-in's range profiler. It has every metric with a dot in its name, and takes two passes.
#include <stdlib.h>
#include <string.h>

#include "standin.h"
#include "worker/collect/profiler_api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static struct {
    bool in_range;
    int passes;
    double microseconds;
} profiler;

void standin_count(double microseconds)
{
    profiler.microseconds = profiler.in_range ? microseconds : profiler.microseconds;
}

static double read_metric(const char *name)
{
    if (strstr(name, "peak")) // 1,000 in a microsecond
        return strstr(name, "per_second") ? 1e9 : 1e3 / 1500;
    if (strstr(name, "stalled"))
        return 0;
    return strstr(name, "inst_executed.") || strstr(name, "thread_inst") ||
                   strstr(name, "warps_active")
               ? 800 * profiler.microseconds
               : 7;
}

// clang-format off
#define CALL(name, ...) int cupti##name(jb_##name *given) { if (given->size != JB_SIZE_##name) abort(); __VA_ARGS__; return 0; }
CALL(ProfilerInitialize, if (standin_is("STANDIN_COUNTERS", "forbidden")) return JB_PROFILER_FORBIDDEN)
CALL(DeviceGetChipName, given->chip = "stand-in")
CALL(ProfilerGetCounterAvailability, given->bytes = 1)
CALL(ProfilerHostInitialize, given->host = &profiler)
CALL(ProfilerHostDeinitialize, (void)0)
CALL(ProfilerHostConfigAddMetrics, for (size_t i = 0; i < given->count; i++) if (!strchr(given->names[i], '.')) return 1)
CALL(ProfilerHostGetConfigImageSize, given->bytes = 1)
CALL(ProfilerHostGetConfigImage, (void)0)
CALL(ProfilerHostEvaluateToGpuValues, for (size_t i = 0; i < given->count; i++) given->values[i] = read_metric(given->names[i]))
CALL(RangeProfilerEnable, given->profiler = &profiler)
CALL(RangeProfilerGetCounterDataSize, given->bytes = 1)
CALL(RangeProfilerCounterDataImageInitialize, profiler.microseconds = 0)
CALL(RangeProfilerSetConfig, profiler.passes = 0)
CALL(RangeProfilerStart, (void)0)
CALL(RangeProfilerPushRange, profiler.in_range = true)
CALL(RangeProfilerPopRange, profiler.in_range = false)
CALL(RangeProfilerStop, given->done = ++profiler.passes == 2)
CALL(RangeProfilerDecodeData, given->dropped = profiler.passes != 2)
// clang-format on
