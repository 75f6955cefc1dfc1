// The results file's fields. Released files must keep opening: add fields, never rename or retype
// one.
#include "results/explain.h"
#include "results/members.h"
#include "results/parity.h"

const char *const jb_status_names[] = {
    "planned",       "compiled", "ok",      "wrong",   "compile_error",
    "bad_arguments", "skipped",  "crashed", "timeout", NULL};

static const jb_shape status_shape = JB_ENUM_SHAPE(jb_status, jb_status_names);
static const jb_shape verdict_shape = JB_ENUM_SHAPE(jb_verdict, jb_verdict_names);

#define RECORD jb_launch_record
static const jb_shape launch_shape =
    JB_STRUCT_SHAPE(RECORD, JB_TRIPLE(RECORD, grid, jb_shape_count),
                    JB_TRIPLE(RECORD, block, jb_shape_count), COUNT(shared), COUNT(launches));
#undef RECORD

#define RECORD jb_build_record
const jb_shape jb_build_record_shape =
    JB_STRUCT_SHAPE(RECORD, STRING(compiler), STRING(compiler_version), STRINGS(options),
                    COUNT(registers), COUNT(shared_bytes), COUNT(stack_bytes), COUNT(spill_bytes),
                    COUNT(code_bytes), STRING(code_hash), REAL(compile_ms), BOOLEAN(cached),
                    REAL(load_ms), REAL(first_launch_ms), REAL(occupancy));
#undef RECORD

#define RECORD jb_verify_record
static const jb_shape verify_shape =
    JB_STRUCT_SHAPE(RECORD, STRING(against), REAL(max_abs), REAL(max_rel), REAL(max_ulp),
                    STRING(weak), REAL(rms_rel), COUNT(inputs), COUNT(launches), REAL(epsilon));
#undef RECORD

#define RECORD jb_time_record
static const jb_shape time_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, median, jb_shape_real), REAL(mean), REAL(min), REAL(max),
    REAL(stddev), JB_ONE(RECORD, method, jb_shape_string), REAL(subtracted),
    JB_ONE(RECORD, revision, jb_shape_int), JB_MANY(RECORD, samples, jb_shape_real));
#undef RECORD

#define RECORD jb_rates_record
static const jb_shape rates_shape =
    JB_STRUCT_SHAPE(RECORD, REAL(gb_per_s), REAL(gflop_per_s), REAL(items_per_s),
                    REAL(percent_of_peak), BOOLEAN(near_l2));
#undef RECORD

#define RECORD jb_versus_record
static const jb_shape versus_shape =
    JB_STRUCT_SHAPE(RECORD, JB_REQUIRED(RECORD, baseline, jb_shape_string), REAL(ratio), REAL(low),
                    REAL(high), JB_ONE(RECORD, verdict, verdict_shape), STRING(fingerprint));
#undef RECORD

#define RECORD jb_launched_record
static const jb_shape launched_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, name, jb_shape_string), COUNT(launches), REAL(share));
#undef RECORD

#define RECORD jb_call_record
const jb_shape jb_call_record_shape =
    JB_STRUCT_SHAPE(RECORD, JB_MANY(RECORD, kernels, launched_shape), BOOLEAN(host_paced));
#undef RECORD

#define RECORD jb_energy_record
static const jb_shape energy_shape = JB_STRUCT_SHAPE(RECORD, REAL(joules), REAL(watts));
#undef RECORD

#define RECORD jb_parity_flag_record
static const jb_shape flag_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, name, jb_shape_string), STRING(nvrtc), STRING(nvcc));
#undef RECORD

#define RECORD jb_parity_record
const jb_shape jb_parity_record_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(verdict), STRING(against), STRING(code), STRING(cause), STRING(outputs),
    REAL(ratio), REAL(low), REAL(high), REAL(band), PART(nvcc_build, jb_build_record_shape),
    STRINGS(reasons), STRINGS(notes), JB_MANY(RECORD, flags, flag_shape), STRINGS(cause_flags),
    STRINGS(add_to_nvrtc), STRINGS(add_to_nvcc), STRING(fix), COUNT(differing_values),
    REAL(max_ulp), REAL(nvcc_median_us), REAL(jit_ms), REAL(jit_launches), STRING(diff));
#undef RECORD

#define RECORD jb_result
const jb_shape jb_result_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, id, jb_shape_string), JB_REQUIRED(RECORD, spec, jb_shape_string),
    STRING(variant), SETTINGS(sizes), SETTINGS(params), STRING(flag_set), STRING(arch),
    STRING(compiler), STRING(toolkit), STRING(revision), JB_REQUIRED(RECORD, status, status_shape),
    STRING(message), BOOLEAN(best), BOOLEAN(unraced), BOOLEAN(yardstick), STRING(rank),
    PART(launch, launch_shape), SETTINGS(measure), PART(build, jb_build_record_shape),
    PART(verify, verify_shape), PART(time_us, time_shape), PART(rates, rates_shape),
    PART(versus, versus_shape), PART(versus_leader, versus_shape), STRING(regression),
    STRING(identical_to), PART(call, jb_call_record_shape), PART(energy, energy_shape),
    PART(parity, jb_parity_record_shape), PART(explain, jb_explain_record_shape),
    STRINGS(unresolved), STRINGS(warnings), PART(device, jb_shape_int), PART(shard, jb_shape_int),
    BOOLEAN(borrowed), STRING(workload), STRING(problem_workload), STRING(fingerprint),
    STRING(contest));
#undef RECORD

#define RECORD jb_range_record
static const jb_shape range_shape = JB_STRUCT_SHAPE(RECORD, REAL(min), REAL(max));
#undef RECORD

#define RECORD jb_conditions_record
static const jb_shape conditions_shape = JB_STRUCT_SHAPE(
    RECORD, JB_ONE(RECORD, sm_clock_mhz, range_shape),
    JB_ONE(RECORD, memory_clock_mhz, range_shape), JB_ONE(RECORD, power_w, range_shape),
    JB_ONE(RECORD, temperature_c, range_shape));
#undef RECORD

#define RECORD jb_environment_record
static const jb_shape environment_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(jitbench), STRING(command), STRING(started), STRING(gpu), STRING(driver),
    STRING(nvrtc), STRING(nvcc), STRING(timer), JB_ONE(RECORD, seed, jb_shape_int),
    JB_ONE(RECORD, method, jb_shape_int), COUNT(compute_capability), COUNT(sm_count),
    COUNT(l2_bytes), REAL(peak_gb_per_s), REAL(peak_gflop_per_s),
    PART(conditions, conditions_shape));
#undef RECORD

#define RECORD jb_search_record
static const jb_shape search_shape =
    JB_STRUCT_SHAPE(RECORD, JB_REQUIRED(RECORD, spec, jb_shape_string), SETTINGS(sizes),
                    JB_REQUIRED(RECORD, strategy, jb_shape_string), COUNT(budget), COUNT(builds),
                    COUNT(points), COUNT(space), REAL(combinations));
#undef RECORD

#define RECORD jb_shard_record
static const jb_shape shard_shape = JB_STRUCT_SHAPE(
    RECORD, JB_REQUIRED(RECORD, sweep, jb_shape_string), JB_REQUIRED(RECORD, index, jb_shape_int),
    JB_REQUIRED(RECORD, count, jb_shape_int), BOOLEAN(complete));
#undef RECORD

#define RECORD jb_results
const jb_shape jb_results_shape = JB_STRUCT_SHAPE(
    RECORD, BOOLEAN(complete), BOOLEAN(overridden), JB_ONE(RECORD, environment, environment_shape),
    STRINGS(warnings), STRINGS(notes), JB_MANY(RECORD, searches, search_shape),
    JB_MANY(RECORD, shards, shard_shape));
#undef RECORD
