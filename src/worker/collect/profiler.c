#include "worker/collect/profiler.h"

#include <math.h>

#include "base/library.h"
#include "base/text.h"
#include "worker/collect/profiler_api.h"
#include "worker/timers/cupti.h"

#define MEMBER(name, last, members) int (*name)(jb_##name *);
static struct profiler_table {
    JB_PROFILER_CALLS(MEMBER)
} cupti;

// Setting up takes longer than a reading, so the profiler stays on as long as the process lasts.
static struct {
    jb_arena arena;
    const char *chip;
    const uint8_t *available;
    jb_strings known; // the metrics that the GPU has
    void *host, *profiler;
    jb_bytes config;
    uint8_t *data;
    size_t data_bytes;
} reading;

static bool check(int result, const char *call, jb_error *error)
{
    if (result == JB_PROFILER_FORBIDDEN || result == JB_PROFILER_FORBIDDEN_IN_GUEST)
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "the driver keeps them for administrators. Run as root, in a container with "
                       "--cap-add=SYS_ADMIN; or allow them for all by putting 'options nvidia "
                       "NVreg_RestrictProfilingToAdminUsers=0' in /etc/modprobe.d/ and rebooting");
    return jb_cupti_check(result, call, error);
}

#define PARAMETERS(name, ...) ((jb_##name){JB_SIZE_##name, __VA_ARGS__})
#define ASK(name, parameters) check(cupti.name(parameters), "serve cupti" #name, error)
#define TELL(name, ...) ASK(name, &PARAMETERS(name, __VA_ARGS__))

static bool describe_gpu(void *context, int device, jb_error *error)
{
#define SYMBOL(name, last, members) {"cupti" #name, offsetof(struct profiler_table, name)},
    static const jb_library_symbol symbols[] = {JB_PROFILER_CALLS(SYMBOL)};
    if (!jb_library_bind(jb_cupti_library(), symbols, JB_COUNT(symbols), &cupti, error))
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "they need the CUPTI of CUDA 12.6 or later; JITBENCH_CUPTI names one");
    jb_DeviceGetChipName chip = PARAMETERS(DeviceGetChipName, .device = (size_t)device);
    jb_ProfilerGetCounterAvailability available =
        PARAMETERS(ProfilerGetCounterAvailability, .context = context);
    if (!TELL(ProfilerInitialize, NULL) || !ASK(DeviceGetChipName, &chip) ||
        !ASK(ProfilerGetCounterAvailability, &available))
        return false;
    reading.chip = chip.chip;
    reading.available = available.image = jb_arena_alloc(&reading.arena, available.bytes, 1);
    return ASK(ProfilerGetCounterAvailability, &available);
}

// One name that it does not know spoils a host for all others, so *host is then NULL.
static bool make_host(jb_strings metrics, void **host, jb_error *error)
{
    jb_ProfilerHostInitialize made =
        PARAMETERS(ProfilerHostInitialize, .chip = reading.chip, .available = reading.available);
    if (!ASK(ProfilerHostInitialize, &made))
        return false;
    bool knows_all = TELL(ProfilerHostConfigAddMetrics, .host = made.host, .names = metrics.items,
                          .count = metrics.count);
    *host = knows_all ? made.host : NULL;
    return knows_all || TELL(ProfilerHostDeinitialize, .host = made.host);
}

static bool choose_metrics(jb_strings metrics, jb_error *error)
{
    if (!make_host(metrics, &reading.host, error))
        return false;
    JB_EACH (name, metrics) {
        void *alone = NULL;
        if (!reading.host && (!make_host((jb_strings){name, 1}, &alone, error) ||
                              (alone && !TELL(ProfilerHostDeinitialize, .host = alone))))
            return false;
        if (reading.host || alone)
            JB_PUSH(&reading.arena, reading.known, jb_string_copy(&reading.arena, *name));
    }
    return reading.host || (make_host(reading.known, &reading.host, error) && reading.host);
}

static bool set_up(void *context, int device, jb_strings metrics, jb_error *error)
{
    if (!describe_gpu(context, device, error) || !choose_metrics(metrics, error))
        return false;
    jb_ProfilerHostGetConfigImageSize size =
        PARAMETERS(ProfilerHostGetConfigImageSize, .host = reading.host);
    if (!ASK(ProfilerHostGetConfigImageSize, &size))
        return false;
    uint8_t *config = jb_arena_alloc(&reading.arena, size.bytes, 1);
    reading.config = (jb_bytes){config, size.bytes};
    return TELL(ProfilerHostGetConfigImage, .host = reading.host, .bytes = size.bytes,
                .config = config);
}

static bool enable(void *context, jb_error *error)
{
    jb_RangeProfilerEnable enabled = PARAMETERS(RangeProfilerEnable, .context = context);
    if (!ASK(RangeProfilerEnable, &enabled))
        return false;
    reading.profiler = enabled.profiler;
    jb_RangeProfilerGetCounterDataSize size = PARAMETERS(
        RangeProfilerGetCounterDataSize, .profiler = reading.profiler, .names = reading.known.items,
        .count = reading.known.count, .ranges = 1, .nodes = 1);
    if (!ASK(RangeProfilerGetCounterDataSize, &size))
        return false;
    reading.data = jb_arena_alloc(&reading.arena, size.bytes, 1);
    reading.data_bytes = size.bytes;
    return true;
}

bool jb_profiler_begin(void *context, int device, jb_strings metrics, jb_error *error)
{
    return (reading.data || (set_up(context, device, metrics, error) && enable(context, error))) &&
           TELL(RangeProfilerCounterDataImageInitialize, .profiler = reading.profiler,
                .bytes = reading.data_bytes, .data = reading.data) &&
           TELL(RangeProfilerSetConfig, .profiler = reading.profiler,
                .config_bytes = reading.config.size, .config = reading.config.data,
                .data_bytes = reading.data_bytes, .data = reading.data,
                .range = JB_PROFILER_USER_RANGE, .replay = JB_PROFILER_USER_REPLAY, .ranges = 1,
                .levels = 1, .first_level = 1, .level = 1);
}

bool jb_profiler_open_pass(jb_error *error)
{
    return TELL(RangeProfilerStart, .profiler = reading.profiler) &&
           TELL(RangeProfilerPushRange, .profiler = reading.profiler, .name = "execution");
}

bool jb_profiler_close_pass(bool *was_last, jb_error *error)
{
    jb_RangeProfilerStop stop = PARAMETERS(RangeProfilerStop, .profiler = reading.profiler);
    bool ok =
        TELL(RangeProfilerPopRange, .profiler = reading.profiler) && ASK(RangeProfilerStop, &stop);
    *was_last = stop.done;
    return ok;
}

bool jb_profiler_end(jb_arena *arena, jb_strings metrics, jb_reals *values, jb_error *error)
{
    double *known = JB_NEW_ARRAY(arena, double, reading.known.count);
    jb_RangeProfilerDecodeData decoded =
        PARAMETERS(RangeProfilerDecodeData, .profiler = reading.profiler);
    if (!ASK(RangeProfilerDecodeData, &decoded))
        return false;
    if (decoded.dropped > 0)
        return JB_FAIL(error, JB_EXIT_MACHINE, "CUPTI lost some of them");
    if (!TELL(ProfilerHostEvaluateToGpuValues, .host = reading.host, .data = reading.data,
              .bytes = reading.data_bytes, .names = reading.known.items,
              .count = reading.known.count, .values = known))
        return false;
    JB_EACH (name, metrics) {
        int at = jb_strings_find(reading.known, *name);
        JB_PUSH(arena, *values, at < 0 ? NAN : known[at]);
    }
    return true;
}
