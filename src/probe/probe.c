#include "probe/probe.h"

#include <math.h>

#include "base/embedded.h"
#include "probe/measure.h"
#include "report/words.h"
#include "trial/record.h"

const char *const jb_probe_specs[] = {"probe/fma_peak.yaml", "probe/timer_floor.yaml", NULL};

static bool has_word(jb_settings settings, const char *name, const char *word)
{
    return jb_value_equal(jb_settings_get(settings, name), jb_value_word(word));
}

// The events' floor must never be shown as CUPTI's.
static void skip_absent_timer(jb_sweep *sweep)
{
    JB_EACH (task, sweep->tasks)
        JB_EACH (result, task->results)
            if ((*result)->status == JB_STATUS_OK && has_word((*result)->sizes, "timer", "cupti") &&
                !has_word((*result)->measure, "timer", "cupti"))
                jb_record_status(&sweep->arena, *result, JB_STATUS_SKIPPED,
                                 "CUPTI does not work here; the warning says why");
}

static bool build_kernels(jb_sweep *sweep, jb_bytes *image, jb_error *error)
{
    jb_request request = jb_request_for_own_code("jitbench's probe kernels",
                                                 jb_embedded_text("worker/steps/kernels.cu"),
                                                 jb_arch_make(sweep->device.capability, 0, false));
    const jb_binary *binary;
    if (!jb_pool_wait(sweep->pool, jb_pool_submit(sweep->pool, &request), &binary, error))
        return false;
    *image = binary->image;
    return binary->outcome == JB_BUILD_OK ||
           JB_FAIL(error, JB_EXIT_MACHINE, "the probe's kernels do not compile: %s",
                   binary->message);
}

// CUPTI adds to the cost of every driver call, so latencies need a worker that never loaded it.
static bool replace_worker(jb_station *station, jb_error *error)
{
    jb_gpu_close(station->gpu, false);
    return jb_gpu_open(station->device, NULL, &station->gpu, error) &&
           jb_gpu_describe(station->gpu, &station->survey, error) &&
           jb_station_start(station, error);
}

static void note_share(jb_sweep *sweep, const char *what, double rate, double peak,
                       const char *unit)
{
    jb_arena *arena = &sweep->arena;
    if (!isnan(rate / peak))
        JB_PUSH(arena, sweep->results.notes,
                jb_string_printf(arena, "%s %s %s: %.0f%% of the theoretical %s.", what,
                                 jb_words_figure(arena, rate), unit, 100 * rate / peak,
                                 jb_words_figure(arena, peak)));
}

static void note_peaks(jb_sweep *sweep)
{
    const jb_environment_record *environment = &sweep->results.environment;
    double largest_copy = NAN, fp32 = NAN;
    JB_EACH (result, sweep->results.points)
        if ((*result)->rates && !isnan((*result)->rates->percent_of_peak))
            largest_copy = (*result)->rates->gb_per_s;
    JB_EACH (task, sweep->tasks)
        JB_EACH (result, task->results)
            if ((*result)->rates && has_word((*result)->sizes, "precision", "fp32"))
                fp32 = (*result)->rates->gflop_per_s;
    note_share(sweep, "A copy within the device reads and writes", largest_copy,
               environment->peak_gb_per_s, "GB/s");
    note_share(sweep, "FP32 multiply-adds reach", fp32, environment->peak_gflop_per_s, "GFLOP/s");
}

bool jb_probe_run(jb_sweep *sweep, jb_error *error)
{
    jb_station *station = sweep->stations.items;
    jb_bytes kernels;
    sweep->options->json = NULL; // a few seconds' work needs no journal
    bool ok = jb_sweep_run(sweep, error);
    skip_absent_timer(sweep);
    if (!ok || !build_kernels(sweep, &kernels, error) || !replace_worker(station, error))
        return false;
    jb_probe_problems problems = jb_probe_catalogue(&sweep->arena);
    JB_EACH (problem, problems)
        if (!jb_probe_measure(station, kernels, problem, error))
            return false;
    note_peaks(sweep);
    return true;
}
