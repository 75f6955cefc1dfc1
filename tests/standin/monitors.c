// The stand-in's CUPTI and NVML.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "standin.h"
#include "worker/timers/cupti.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { CUPTI_NOT_PERMITTED = 39, NVML_INSUFFICIENT_SIZE = 7, SERIAL_NS = 1800 };

typedef void lend_fn(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void return_fn(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used);

static struct {
    lend_fn *lend;
    return_fn *give_back;
    bool traced[JB_CUPTI_KIND_KERNEL + 1];
    uint8_t *buffer;
    size_t size, used;
} cupti;

// The recorder flushes from a thread of its own.
static void lock(int (*operation)(pthread_mutex_t *))
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (operation(&mutex) != 0)
        abort();
}

static void flush(void)
{
    if (cupti.buffer)
        cupti.give_back(NULL, 0, cupti.buffer, cupti.size, cupti.used);
    cupti.buffer = NULL;
    cupti.used = 0;
}

int cuptiActivityFlushAll(uint32_t flags)
{
    lock(pthread_mutex_lock);
    flush();
    lock(pthread_mutex_unlock);
    return 0;
}

double standin_tracing_us(double waves)
{
    return cupti.traced[JB_CUPTI_KIND_KERNEL] && waves > 2 ? waves / 10 : 0;
}

static void add_record(jb_cupti_record record)
{
    size_t most_records;
    if (!cupti.traced[record.kind])
        return;
    if (standin_is("STANDIN_CUPTI", "zeros"))
        record.start = record.end = 0;
    lock(pthread_mutex_lock);
    if (cupti.used + sizeof record > cupti.size)
        flush();
    if (!cupti.buffer)
        cupti.lend(&cupti.buffer, &cupti.size, &most_records);
    memcpy(cupti.buffer + cupti.used, &record, sizeof record);
    cupti.used += sizeof record;
    lock(pthread_mutex_unlock);
}

void standin_trace(uint64_t start, uint64_t end)
{
    bool is_serial = cupti.traced[JB_CUPTI_KIND_SERIAL_KERNEL];
    add_record((jb_cupti_record){is_serial ? JB_CUPTI_KIND_SERIAL_KERNEL : JB_CUPTI_KIND_KERNEL,
                                 .start = start, .end = end + (is_serial ? SERIAL_NS : 0)});
}

void standin_trace_kernel(const char *symbol, unsigned blocks)
{
    add_record((jb_cupti_record){JB_CUPTI_KIND_KERNEL, .start = 1,
                                 .end = 1 + 1000 * (uint64_t)blocks, .grid = {(int)blocks, 1, 1},
                                 .block = {64, 1, 1}, .name = symbol});
}

int cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, void **record)
{
    *record = *record ? (uint8_t *)*record + sizeof(jb_cupti_record) : buffer;
    return (uint8_t *)*record < buffer + used ? 0 : JB_CUPTI_NO_MORE_RECORDS;
}

// clang-format off
int cuptiGetVersion(uint32_t *version) { *version = 1; return 0; }
int cuptiGetResultString(int result, const char **text) { *text = "a scripted refusal"; return 0; }
int cuptiActivityRegisterCallbacks(lend_fn *lend, return_fn *give_back) { cupti.lend = lend; cupti.give_back = give_back; return 0; }
int cuptiActivityEnable(int kind) { cupti.traced[kind] = !standin_is("STANDIN_CUPTI", "refuse"); return cupti.traced[kind] ? 0 : CUPTI_NOT_PERMITTED; }
int cuptiActivityDisable(int kind) { cupti.traced[kind] = false; return 0; }

int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device) { *device = &cupti; return 0; }
int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *mhz) { *mhz = clock == 1 && !standin_is("STANDIN_NVML", "throttled") && !standin_is("STANDIN_NVML", "board") ? 1500 : 1000; return 0; }
int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts) { *milliwatts = 200000; return 0; }
int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius) { *celsius = 50; return 0; }
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons) { *reasons = standin_is("STANDIN_NVML", "throttled") || standin_is("STANDIN_NVML", "capped") ? 4 : 0x200 * standin_is("STANDIN_NVML", "board"); return 0; }
int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *processes) { *count = 1 + (standin_is("STANDIN_NVML", "shared") || standin_is("STANDIN_NVML", "contended")); return NVML_INSUFFICIENT_SIZE; }
int nvmlDeviceGetGraphicsRunningProcesses_v3(void *device, unsigned *count, void *processes) { *count = standin_is("STANDIN_NVML", "desktop"); return *count ? NVML_INSUFFICIENT_SIZE : 0; }
int nvmlSystemGetDriverVersion(char *version, unsigned size) { return snprintf(version, size, "580.1.2") < 0; }
// clang-format on

// It draws 200 W of real time, and its counter steps every 20 ms.
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        abort();
    *millijoules =
        ((unsigned long long)now.tv_sec * 50 + (unsigned long long)now.tv_nsec / 20000000) * 4000;
    return 0;
}
