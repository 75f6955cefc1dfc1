#include "worker/collect/nvml.h"

#include <math.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/library.h"
#include "base/mutex.h"

static struct nvml_table {
    int (*Init_v2)(void);
    int (*DeviceGetHandleByPciBusId_v2)(const char *address, void **device);
    int (*DeviceGetClockInfo)(void *device, int clock, unsigned *mhz);
    int (*DeviceGetPowerUsage)(void *device, unsigned *milliwatts);
    int (*DeviceGetTemperature)(void *device, int sensor, unsigned *celsius);
    int (*DeviceGetCurrentClocksThrottleReasons)(void *device, unsigned long long *reasons);
    int (*DeviceGetComputeRunningProcesses_v3)(void *device, unsigned *count, void *processes);
    int (*DeviceGetGraphicsRunningProcesses_v3)(void *device, unsigned *count, void *processes);
    int (*SystemGetDriverVersion)(char *version, unsigned size);
    int (*DeviceGetTotalEnergyConsumption)(void *device, unsigned long long *millijoules);
} nvml;

static struct {
    char address[32];
    pthread_t thread;
    bool starting;
    void *device; // NULL if NVML is unusable
} watch;

bool jb_nvml_load(const char **path, jb_error *error)
{
#define SYMBOL(name, optional)                                                                     \
    {                                                                                              \
        "nvml" #name, offsetof(struct nvml_table, name), optional                                  \
    }
    static const jb_library_symbol symbols[] = {SYMBOL(Init_v2, false),
                                                SYMBOL(DeviceGetHandleByPciBusId_v2, false),
                                                SYMBOL(DeviceGetClockInfo, false),
                                                SYMBOL(DeviceGetPowerUsage, true),
                                                SYMBOL(DeviceGetTemperature, true),
                                                SYMBOL(DeviceGetCurrentClocksThrottleReasons, true),
                                                SYMBOL(DeviceGetComputeRunningProcesses_v3, true),
                                                SYMBOL(DeviceGetGraphicsRunningProcesses_v3, true),
                                                SYMBOL(SystemGetDriverVersion, true),
                                                SYMBOL(DeviceGetTotalEnergyConsumption, true)};
    const char *chosen = jb_environment_get("JITBENCH_NVML");
    void *library;
    if (!jb_library_open(chosen ? chosen : "libnvidia-ml.so.1", &library, error) ||
        !jb_library_bind(library, symbols, JB_COUNT(symbols), &nvml, error))
        return false;
    *path = jb_library_path(library);
    int result = nvml.Init_v2();
    return result == 0 ||
           JB_FAIL(error, JB_EXIT_MACHINE, "%s does not start: error %d", *path, result);
}

const char *jb_nvml_driver_release(jb_arena *arena)
{
    char release[80];
    const char *path;
    jb_error error;
    bool known = jb_nvml_load(&path, &error) && nvml.SystemGetDriverVersion &&
                 nvml.SystemGetDriverVersion(release, sizeof release) == 0;
    return known ? jb_string_copy(arena, release) : NULL;
}

static void *find_device(void *unused)
{
    const char *path;
    jb_error error;
    if (jb_nvml_load(&path, &error) &&
        nvml.DeviceGetHandleByPciBusId_v2(watch.address, &watch.device) != 0)
        watch.device = NULL;
    jb_trace("NVML loaded");
    return unused;
}

void jb_nvml_start(const char *pci_address)
{
    snprintf(watch.address, sizeof watch.address, "%s", pci_address);
    watch.starting = pthread_create(&watch.thread, NULL, find_device, NULL) == 0;
}

static double read_clock(int clock)
{
    unsigned mhz;
    return nvml.DeviceGetClockInfo(watch.device, clock, &mhz) == 0 ? (double)mhz : NAN;
}

static int count_processes(int (*list)(void *device, unsigned *count, void *processes))
{
    unsigned count = 0;
    return list && list(watch.device, &count, NULL) == JB_NVML_INSUFFICIENT_SIZE ? (int)count : 0;
}

// Process ids differ inside a container, so this counts, and takes one of those that compute for
// its own. A desktop or a game is on the other list.
static int count_other_processes(void)
{
    int computing = count_processes(nvml.DeviceGetComputeRunningProcesses_v3);
    return (computing > 1 ? computing - 1 : 0) +
           count_processes(nvml.DeviceGetGraphicsRunningProcesses_v3);
}

static bool is_usable(void)
{
    if (watch.starting)
        jb_thread_join(watch.thread);
    watch.starting = false;
    return watch.device;
}

double jb_nvml_joules(void)
{
    unsigned long long millijoules;
    bool read = is_usable() && nvml.DeviceGetTotalEnergyConsumption &&
                nvml.DeviceGetTotalEnergyConsumption(watch.device, &millijoules) == 0;
    return read ? (double)millijoules / 1e3 : NAN;
}

static jb_throttle_reason read_throttle(void)
{
    unsigned long long reasons;
    if (!nvml.DeviceGetCurrentClocksThrottleReasons ||
        nvml.DeviceGetCurrentClocksThrottleReasons(watch.device, &reasons) != 0)
        return JB_THROTTLE_NONE;
    if (reasons & JB_NVML_REASON_HEAT)
        return JB_THROTTLE_HEAT;
    if (reasons & JB_NVML_REASON_POWER_CAP)
        return JB_THROTTLE_POWER;
    if (reasons & JB_NVML_REASON_HARDWARE)
        return JB_THROTTLE_HARDWARE;
    if (reasons & JB_NVML_REASON_BOARD)
        return JB_THROTTLE_BOARD;
    return reasons & JB_NVML_REASON_RELIABILITY ? JB_THROTTLE_RELIABILITY : JB_THROTTLE_NONE;
}

jb_gpu_reading jb_nvml_read(void)
{
    if (!is_usable())
        return (jb_gpu_reading){0};
    unsigned milliwatts, celsius;
    return (jb_gpu_reading){
        .valid = true,
        .sm_clock_mhz = read_clock(JB_NVML_CLOCK_SM),
        .memory_clock_mhz = read_clock(JB_NVML_CLOCK_MEMORY),
        .power_w =
            nvml.DeviceGetPowerUsage && nvml.DeviceGetPowerUsage(watch.device, &milliwatts) == 0
                ? milliwatts / 1e3
                : NAN,
        .temperature_c =
            nvml.DeviceGetTemperature &&
                    nvml.DeviceGetTemperature(watch.device, JB_NVML_SENSOR_DIE, &celsius) == 0
                ? (double)celsius
                : NAN,
        .throttle = read_throttle(),
        .other_processes = count_other_processes(),
    };
}
