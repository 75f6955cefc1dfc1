#include "explain/profile.h"

#include <math.h>

#include "binary/instructions.h"

#define SUM(name) name ".sum", NULL
#define PEAKED(name) name ".sum", name ".sum.peak_sustained_elapsed.per_second"
// The profiler divides one pass's SM cycles by another's time, which can be a third off. So these
// peaks are for each cycle.
#define ON_SM(name) name ".sum", name ".sum.peak_sustained"

// All of them take six passes, on every chip from sm_75 to sm_120.
static const struct counter {
    const char *metric, *peak_metric;
    const char *bound, *subject; // for a unit
} counters[JB_COUNTER_COUNT] = {
    [JB_DRAM_BYTES] = {PEAKED("dram__bytes"), "dram", "DRAM"},
    [JB_L2_SECTORS] = {PEAKED("lts__t_sectors"), "l2", "the L2"},
    [JB_L2_REPLIES] = {PEAKED("lts__lts2xbar_cycles_active"), "l2", "the L2's path to the SMs"},
    [JB_L2_ATOMICS] = {"lts__d_atomic_input_cycles_active.max",
                       "lts__d_atomic_input_cycles_active.avg.peak_sustained_elapsed.per_second",
                       "l2", "the busiest of the L2's atomic units"},
    [JB_L1_SECTORS] = {ON_SM("l1tex__t_sectors"), "l1", "the L1"},
    [JB_L1_PASSES] = {ON_SM("l1tex__data_pipe_lsu_wavefronts"), "l1", "the L1"},
    [JB_INSTRUCTIONS] = {ON_SM("sm__inst_executed"), "arithmetic", "the issuing of instructions"},
    [JB_FMA_PIPE] = {ON_SM("sm__pipe_fma_cycles_active"), "arithmetic", "the multiply-add pipe"},
    [JB_ALU_PIPE] = {ON_SM("sm__pipe_alu_cycles_active"), "arithmetic", "the integer pipe"},
    [JB_FP64_PIPE] = {ON_SM("sm__pipe_fp64_cycles_active"), "arithmetic", "the FP64 pipe"},
    [JB_SPECIAL_PIPE] = {ON_SM("sm__inst_executed_pipe_xu"), "arithmetic",
                         "the special-function pipe"},
    [JB_TENSOR_PIPE] = {ON_SM("sm__pipe_tensor_cycles_active"), "tensor_cores", "the tensor pipe"},
    [JB_SM_CYCLES] = {ON_SM("sm__cycles_active")},
    [JB_WARP_CYCLES] = {ON_SM("sm__warps_active")},
    [JB_SHARED_PASSES] = {SUM("l1tex__data_pipe_lsu_wavefronts_mem_shared")},
    [JB_BANK_CONFLICTS] = {SUM("l1tex__data_bank_conflicts_pipe_lsu_mem_shared")},
    [JB_LOAD_SECTORS] = {SUM("l1tex__t_sectors_pipe_lsu_mem_global_op_ld")},
    [JB_STORE_SECTORS] = {SUM("l1tex__t_sectors_pipe_lsu_mem_global_op_st")},
    [JB_LOAD_REQUESTS] = {SUM("l1tex__t_requests_pipe_lsu_mem_global_op_ld")},
    [JB_STORE_REQUESTS] = {SUM("l1tex__t_requests_pipe_lsu_mem_global_op_st")},
    [JB_LOCAL_LOAD_SECTORS] = {SUM("l1tex__t_sectors_pipe_lsu_mem_local_op_ld")},
    [JB_LOCAL_STORE_SECTORS] = {SUM("l1tex__t_sectors_pipe_lsu_mem_local_op_st")},
    [JB_THREAD_INSTRUCTIONS] = {SUM("smsp__thread_inst_executed_pred_on")},
    [JB_WARPS_LAUNCHED] = {SUM("smsp__warps_launched")},
    [JB_WAITS_FOR_DATA] = {SUM("smsp__warps_issue_stalled_long_scoreboard")},
    [JB_WAITS_FOR_QUEUE] = {SUM("smsp__warps_issue_stalled_lg_throttle")},
    [JB_WAITS_AT_BARRIER] = {SUM("smsp__warps_issue_stalled_barrier")},
};

jb_strings jb_profile_metrics(jb_arena *arena)
{
    jb_strings metrics = {0};
    for (size_t i = 0; i < JB_COUNTER_COUNT; i++) {
        JB_PUSH(arena, metrics, counters[i].metric);
        if (counters[i].peak_metric)
            JB_PUSH(arena, metrics, counters[i].peak_metric);
    }
    return metrics;
}

static double read_metric(jb_settings values, const char *metric)
{
    jb_value value = metric ? jb_settings_get(values, metric) : (jb_value){0};
    return jb_value_is_number(value) ? jb_value_to_real(value) : NAN;
}

static double count_launches(const jb_result *result)
{
    double streams = read_metric(result->measure, "streams"), launches = 0;
    if (!result->call)
        return result->launch ? (double)result->launch->launches * fmax(streams, 1) : NAN;
    JB_EACH (kernel, result->call->kernels)
        launches += (double)kernel->launches;
    return launches;
}

jb_profile jb_profile_make(const jb_result *result, const char *listing)
{
    jb_profile profile = {result, result->time_us->median, count_launches(result)};
    for (size_t i = 0; i < JB_COUNTER_COUNT; i++) {
        profile.counts[i] = read_metric(result->explain->counters, counters[i].metric);
        const char *peak = counters[i].peak_metric;
        profile.peaks[i] = read_metric(result->explain->counters, peak) *
                           (peak && jb_string_ends(peak, "per_second")
                                ? 1e-6
                                : read_metric(result->explain->counters, JB_SM_CLOCK));
    }
    if (listing) {
        profile.widest_load = jb_widest_access(listing, false);
        profile.widest_store = jb_widest_access(listing, true);
    }
    return profile;
}

void jb_profile_scale(jb_profile *profile, double factor)
{
    profile->time_us *= factor;
    profile->launches *= factor;
    for (size_t i = 0; i < JB_COUNTER_COUNT; i++)
        profile->counts[i] *= factor;
}

double jb_profile_share(const jb_profile *profile, jb_counter counter)
{
    double share = profile->counts[counter] / (profile->peaks[counter] * profile->time_us);
    return share > 1 ? 1 : share;
}

jb_counter jb_profile_busiest(const jb_profile *profile)
{
    jb_counter busiest = JB_INSTRUCTIONS;
    for (jb_counter unit = 0; unit < JB_UNIT_COUNT; unit++)
        if (jb_profile_share(profile, unit) > jb_profile_share(profile, busiest))
            busiest = unit;
    return busiest;
}

double jb_profile_waiting(const jb_profile *profile)
{
    const double *counts = profile->counts;
    return (counts[JB_WAITS_FOR_DATA] + counts[JB_WAITS_FOR_QUEUE]) / counts[JB_WARP_CYCLES];
}

jb_bound_record *jb_profile_bound(jb_arena *arena, const jb_profile *profile)
{
    const double near_percent = 70;
    const double *counts = profile->counts;
    jb_counter busiest = jb_profile_busiest(profile);
    struct counter unit = counters[busiest];
    double share = jb_profile_share(profile, busiest);
    if (isnan(share))
        return NULL;
    if (busiest == JB_L1_PASSES && counts[JB_SHARED_PASSES] > counts[JB_L1_PASSES] / 2)
        unit = (struct counter){.bound = "shared_memory", .subject = "shared memory"};
    jb_bound_record bound = {
        unit.bound, round(1e3 * share) / 1e3,
        jb_string_printf(arena, "%s is at %.0f%% of its peak", unit.subject, 100 * share)};
    if (round(100 * share) < near_percent) {
        bound.by = "latency";
        bound.evidence = jb_string_printf(
            arena,
            "no unit is near its peak; the nearest is %s, at %.0f%%. The SMs hold %.0f%% of the "
            "warps that they could, which wait for memory %.0f%% of the time and at barriers "
            "%.0f%%",
            unit.subject, 100 * share, 100 * jb_profile_share(profile, JB_WARP_CYCLES),
            100 * fmin(jb_profile_waiting(profile), 1),
            100 * fmin(counts[JB_WAITS_AT_BARRIER] / counts[JB_WARP_CYCLES], 1));
    }
    return JB_CLONE(arena, &bound);
}
