// The GPUs that a sweep runs on.
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "sweep/state.h"

static bool start_workers(jb_sweep *sweep, jb_queues queues, jb_error *error)
{
    jb_sweep_options *options = sweep->options;
    for (size_t i = 0; i == 0 || i < options->devices.count; i++)
        JB_PUSH(&sweep->arena, sweep->stations,
                (jb_station){.logbook = &sweep->logbook,
                             .device = options->devices.count ? options->devices.items[i] : 0});
    JB_EACH (station, sweep->stations)
        if (!jb_gpu_open(station->device, sweep->toolkit.cupti, queues, &station->gpu, error))
            return false;
    return true;
}

void jb_stations_close(jb_sweep *sweep)
{
    JB_EACH (station, sweep->stations) {
        jb_gpu_close(station->gpu, sweep->options->once);
        station->gpu = NULL;
        station->description = NULL;
    }
}

// NaN for a generation whose FP32 lanes are not known here.
static double peak_gflop_per_s(const jb_gpu_description *gpu)
{
    int capability = gpu->capability;
    if (capability < 70 || capability > 121)
        return NAN;
    double lanes = capability <= 80 ? 64 : 128;
    return 2 * lanes * gpu->sm_count * gpu->sm_clock_khz / 1e6;
}

static void note_device(jb_sweep *sweep, const jb_gpu_survey *survey)
{
    const jb_gpu_description *gpu = survey->devices.items;
    const int facts[JB_FACT_COUNT] = {[JB_FACT_SM_COUNT] = gpu->sm_count,
                                      [JB_FACT_L2_BYTES] = gpu->l2_bytes,
                                      [JB_FACT_MAX_SHARED] = gpu->max_shared,
                                      [JB_FACT_CC] = gpu->capability};
    for (int fact = 0; fact < JB_FACT_COUNT; fact++)
        if (sweep->device.facts[fact].kind == JB_VALUE_NONE)
            sweep->device.facts[fact] = jb_value_int(facts[fact]);
    sweep->device.capability = gpu->capability;
    jb_environment_record *environment = &sweep->results.environment;
    environment->gpu = jb_string_printable(&sweep->arena, gpu->name);
    environment->driver = jb_string_copy(&sweep->arena, survey->driver);
    environment->compute_capability = gpu->capability;
    environment->sm_count = gpu->sm_count;
    environment->l2_bytes = gpu->l2_bytes;
    environment->peak_gb_per_s = jb_gpu_peak_gb_per_s(gpu);
    environment->peak_gflop_per_s = peak_gflop_per_s(gpu);
}

static bool describe(jb_sweep *sweep, jb_station *station, jb_error *error)
{
    const jb_station *first = sweep->stations.items;
    const jb_gpu_survey *survey;
    if (!jb_gpu_describe(station->gpu, &survey, error))
        return false;
    station->description = survey->devices.items;
    if (station == first)
        note_device(sweep, survey);
    return strcmp(station->description->name, first->description->name) == 0 ||
           JB_FAIL(error, JB_EXIT_USAGE,
                   "--device: GPU %d is a %s and GPU %d a %s; one run takes one model",
                   first->device, first->description->name, station->device,
                   station->description->name);
}

bool jb_stations_open(jb_sweep *sweep, jb_queues queues, jb_error *error)
{
    if (!start_workers(sweep, queues, error))
        return false;
    JB_EACH (station, sweep->stations)
        if (!describe(sweep, station, error))
            return false;
    jb_trace("device described");
    return true;
}

bool jb_sweep_start_gpu(jb_sweep *sweep, bool afresh, jb_error *error)
{
    jb_station *station = sweep->stations.items;
    if (afresh)
        jb_gpu_replace_worker(station->gpu, JB_QUEUES_USUAL);
    return jb_gpu_start(station->gpu, &sweep->support, error);
}
