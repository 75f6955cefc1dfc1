#include "results/results.h"

#include <math.h>

#include "results/parity.h"
#include "stats/summary.h"

const char *const jb_method_names[] = {"traced", "serial", "events", "host"};

const char *const jb_status_names[] = {
    "planned",       "compiled", "ok",      "wrong",   "compile_error",
    "bad_arguments", "skipped",  "crashed", "timeout", NULL};

bool jb_status_is_finding(jb_status status)
{
    return status > JB_STATUS_OK && status != JB_STATUS_SKIPPED;
}

jb_results jb_results_make(void)
{
    return (jb_results){.environment = {.compute_capability = -1,
                                        .sm_count = -1,
                                        .l2_bytes = -1,
                                        .peak_gb_per_s = NAN,
                                        .peak_gflop_per_s = NAN}};
}

jb_time_record *jb_time_record_make(jb_arena *arena, jb_reals samples)
{
    jb_summary summary = jb_summarise(samples.items, samples.count);
    jb_time_record *time = JB_NEW(arena, jb_time_record);
    *time = (jb_time_record){
        summary.median,
        summary.mean,
        summary.min,
        summary.max,
        summary.stddev,
        {jb_arena_copy(arena, samples.items, samples.count * sizeof *samples.items), samples.count,
         0},
        NULL,
        NAN};
    return time;
}

double jb_result_cost(const jb_result *result)
{
    const jb_rates_record *rates = result->rates;
    if (result->status != JB_STATUS_OK || !result->time_us)
        return NAN;
    return !rates                                   ? result->time_us->median
           : jb_string_equal(result->rank, "bytes") ? 1 / rates->gb_per_s
           : jb_string_equal(result->rank, "flops") ? 1 / rates->gflop_per_s
           : jb_string_equal(result->rank, "items") ? 1 / rates->items_per_s
                                                    : result->time_us->median;
}

bool jb_result_fails_parity(const jb_result *result)
{
    return result->parity && jb_string_equal(result->parity->verdict, "fail");
}

bool jb_result_is_finding(const jb_result *result)
{
    return jb_status_is_finding(result->status) || jb_result_fails_parity(result);
}

bool jb_results_have_finding(const jb_results *results)
{
    size_t skipped = 0;
    JB_EACH (each, results->points) {
        const jb_result *point = *each;
        if (jb_result_is_finding(point))
            return true;
        skipped += point->status == JB_STATUS_SKIPPED;
    }
    return skipped > 0 && skipped == results->points.count;
}
