#include "job/protocol.h"

#include <math.h>

static const jb_shape key_shape = JB_PLAIN_SHAPE(jb_hash);
static const jb_shape description_shape = JB_PLAIN_SHAPE(jb_gpu_description);

const jb_shape jb_gpu_request_shape = JB_STRUCT_SHAPE(
    jb_gpu_request, JB_PLAIN(jb_gpu_request, verb), JB_PLAIN(jb_gpu_request, device),
    JB_ONE(jb_gpu_request, cupti, jb_shape_string), JB_ONE(jb_gpu_request, folder, jb_shape_string),
    JB_PLAIN(jb_gpu_request, collector), JB_MANY(jb_gpu_request, metrics, jb_shape_string),
    JB_PLAIN(jb_gpu_request, executions), JB_PLAIN(jb_gpu_request, seconds),
    JB_MANY(jb_gpu_request, support, jb_shape_bytes), JB_PLAIN(jb_gpu_request, timer),
    JB_MANY(jb_gpu_request, jobs, jb_job_shape), JB_MANY(jb_gpu_request, order, key_shape));

static const jb_shape survey_shape = JB_STRUCT_SHAPE(
    jb_gpu_survey, JB_ONE(jb_gpu_survey, driver_path, jb_shape_string),
    JB_ONE(jb_gpu_survey, driver, jb_shape_string), JB_PLAIN(jb_gpu_survey, cuda_version),
    JB_ONE(jb_gpu_survey, cupti, jb_shape_string), JB_ONE(jb_gpu_survey, nvml, jb_shape_string),
    JB_MANY(jb_gpu_survey, devices, description_shape));

static const jb_shape call_shape = JB_STRUCT_SHAPE(
    jb_gpu_call, JB_PLAIN(jb_gpu_call, job), JB_ONE(jb_gpu_call, record, jb_call_record_shape));

const jb_shape jb_gpu_reply_shape = JB_STRUCT_SHAPE(
    jb_gpu_reply, JB_ONE(jb_gpu_reply, activity, jb_shape_string), JB_PLAIN(jb_gpu_reply, seconds),
    JB_PLAIN(jb_gpu_reply, fatal), JB_PLAIN(jb_gpu_reply, spoiled), JB_PLAIN(jb_gpu_reply, status),
    JB_ONE(jb_gpu_reply, message, jb_shape_string),
    JB_MANY(jb_gpu_reply, warnings, jb_shape_string),
    JB_OPTIONAL(jb_gpu_reply, survey, survey_shape), JB_PLAIN(jb_gpu_reply, timer),
    JB_PLAIN(jb_gpu_reply, findings), JB_MANY(jb_gpu_reply, times, jb_shape_real),
    JB_PLAIN(jb_gpu_reply, method), JB_MANY(jb_gpu_reply, subtracted, jb_shape_real),
    JB_PLAIN(jb_gpu_reply, culprit), JB_ONE(jb_gpu_reply, weak, jb_shape_string),
    JB_MANY(jb_gpu_reply, calls, call_shape), JB_PLAIN(jb_gpu_reply, reading),
    JB_PLAIN(jb_gpu_reply, energy), JB_MANY(jb_gpu_reply, counters, jb_shape_real),
    JB_PLAIN(jb_gpu_reply, sm_clock_mhz));

double jb_gpu_peak_gb_per_s(const jb_gpu_description *gpu)
{
    // Two transfers a clock.
    double peak = 2 * (gpu->memory_clock_khz * 1e3) * (gpu->memory_bus_bits / 8.0) / 1e9;
    // An integrated GPU shares its memory, whose clock and width the driver need not know.
    return peak > 0 && !gpu->integrated ? peak : NAN;
}
