// The part of CUPTI's range profiler (CUDA 12.6 on) that counters need. It is declared here so that
// building needs no CUPTI; a unit test holds it against the real headers.
// Each call takes one struct, which starts with its size up to the end of its last member.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    JB_PROFILER_USER_RANGE = 2,
    JB_PROFILER_USER_REPLAY = 3,
    JB_PROFILER_FORBIDDEN = 35,
    JB_PROFILER_FORBIDDEN_IN_GUEST = 40,
};

// clang-format off
#define JB_PROFILER_CALLS(X) \
    X(ProfilerInitialize, unused, ) \
    X(DeviceGetChipName, chip, size_t device; const char *chip;) \
    X(ProfilerGetCounterAvailability, image, void *context; size_t bytes; uint8_t *image;) \
    X(ProfilerHostInitialize, host, int type; const char *chip; const uint8_t *available; void *host;) \
    X(ProfilerHostDeinitialize, host, void *host;) \
    X(ProfilerHostConfigAddMetrics, count, void *host; const char **names; size_t count;) \
    X(ProfilerHostGetConfigImageSize, bytes, void *host; size_t bytes;) \
    X(ProfilerHostGetConfigImage, config, void *host; size_t bytes; uint8_t *config;) \
    X(ProfilerHostEvaluateToGpuValues, values, void *host; const uint8_t *data; size_t bytes; \
      size_t range; const char **names; size_t count; double *values;) \
    X(RangeProfilerEnable, profiler, void *context; void *profiler;) \
    X(RangeProfilerGetCounterDataSize, bytes, void *profiler; const char **names; size_t count; \
      size_t ranges; uint32_t nodes; size_t bytes;) \
    X(RangeProfilerCounterDataImageInitialize, data, void *profiler; size_t bytes; uint8_t *data;) \
    X(RangeProfilerSetConfig, level, void *profiler; size_t config_bytes; const uint8_t *config; \
      size_t data_bytes; uint8_t *data; int range; int replay; size_t ranges; uint16_t levels; \
      uint16_t first_level; size_t pass; uint16_t level;) \
    X(RangeProfilerStart, profiler, void *profiler;) \
    X(RangeProfilerPushRange, name, void *profiler; const char *name;) \
    X(RangeProfilerPopRange, profiler, void *profiler;) \
    X(RangeProfilerStop, done, void *profiler; size_t pass; size_t level; uint8_t done;) \
    X(RangeProfilerDecodeData, dropped, void *profiler; size_t dropped;)

#define JB_PROFILER_STRUCT(name, last, members) \
    typedef struct jb_##name { size_t size; void *unused; members } jb_##name; \
    enum { JB_SIZE_##name = offsetof(jb_##name, last) + sizeof(((jb_##name *)0)->last) };
JB_PROFILER_CALLS(JB_PROFILER_STRUCT)
// clang-format on
