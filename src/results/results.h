// What a run found, as plain data: the model behind the results file and every report.
// All of it belongs to the arena that it was made or read in. A part that doesn't apply is NULL,
// an unknown real is NaN, and an unknown count is -1.
#pragma once

#include "base/shape.h"
#include "base/value.h"
#include "stats/ratio.h"

enum { JB_RESULTS_VERSION = 1 };

// Raise it whenever a change in how times are taken can move them.
enum { JB_METHOD_REVISION = 2 };

typedef enum jb_status {
    JB_STATUS_PLANNED,
    JB_STATUS_COMPILED,
    JB_STATUS_OK,
    JB_STATUS_WRONG,
    JB_STATUS_COMPILE_ERROR,
    JB_STATUS_BAD_ARGUMENTS,
    JB_STATUS_SKIPPED,
    JB_STATUS_CRASHED,
    JB_STATUS_TIMEOUT,
    JB_STATUS_COUNT,
} jb_status;

extern const char *const jb_status_names[]; // ends with NULL

// Whether it makes the exit code 1.
bool jb_status_is_finding(jb_status status);

// Of the first timed launch.
typedef struct jb_launch_record {
    int64_t grid[3], block[3];
    int64_t shared;
    int64_t launches; // timed ones in an execution
} jb_launch_record;

typedef struct jb_build_record {
    const char *compiler, *compiler_version;
    jb_strings options;
    int64_t registers, shared_bytes, stack_bytes, spill_bytes, code_bytes;
    const char *code_hash;
    double compile_ms;
    bool cached;
    double load_ms, first_launch_ms;
    double occupancy; // resident warps over the most that an SM holds, from 0 to 1
} jb_build_record;

typedef struct jb_verify_record {
    const char *against; // expect, file, reference, baseline or none
    double max_abs, max_rel, max_ulp;
    const char *weak; // why the check could not have failed, and what to write; or NULL
    double rms_rel; // the norm of the errors over that of the expected values, in the worst output
    int64_t inputs, launches; // sets of inputs, and executions, that were checked
    double epsilon;           // the spacing at 1 of the coarsest type among the checked outputs
} jb_verify_record;

// What read a time.
typedef enum jb_method {
    JB_METHOD_TRACED, // CUPTI's concurrent records
    JB_METHOD_SERIAL, // CUPTI's serial records
    JB_METHOD_EVENTS,
    JB_METHOD_HOST,
    JB_METHOD_ACTIVITY,        // from the first start to the last end of all the GPU's work
    JB_METHOD_SERIAL_ACTIVITY, // the same, from serial records
    JB_METHOD_COUNT,
} jb_method;

extern const char *const jb_method_names[];

typedef struct jb_time_record {
    double median, mean, min, max, stddev;
    jb_reals samples; // in the order taken
    const char *method;
    double subtracted; // the method's own overhead, which the figures above do not include
    int64_t revision;  // of the measuring method
} jb_time_record;

typedef struct jb_rates_record {
    double gb_per_s, gflop_per_s, items_per_s, percent_of_peak;
    bool near_l2; // so the share of peak is not the DRAM's alone
} jb_rates_record;

typedef struct jb_versus_record {
    const char *baseline; // the other point's id
    double ratio, low, high;
    jb_verdict verdict;
    const char *fingerprint; // the other point's, when they were compared
} jb_versus_record;

// A kernel that a host function launched; or its "(copy)" or "(memset)".
typedef struct jb_launched_record {
    const char *name;
    int64_t launches; // in one execution
    double share;     // of the time that all of them took, from 0 to 1
} jb_launched_record;

typedef JB_LIST(jb_launched_record) jb_launched_list;

typedef struct jb_call_record {
    jb_launched_list kernels; // in the order that they first started
    bool host_paced;          // it waits for the GPU between them
} jb_call_record;

extern const jb_shape jb_call_record_shape;

typedef struct jb_energy_record {
    double joules, watts; // of the whole card, over executions back to back
} jb_energy_record;

typedef struct jb_result {
    const char *id, *spec, *variant;
    jb_settings sizes, params;
    const char *flag_set, *arch, *compiler, *toolkit; // one for each of jb_build_axes
    const char *revision;                             // that --vs built it from
    jb_status status;
    const char *message;
    bool best;
    bool unraced; // marks a leader by median alone, among points that were merged from several runs
    bool yardstick;
    const char *rank; // time, bytes, flops or items
    jb_launch_record *launch;
    jb_settings measure;
    jb_build_record *build;
    jb_verify_record *verify;
    jb_time_record *time_us;
    jb_rates_record *rates;
    jb_versus_record *versus;
    jb_versus_record *versus_leader; // for points that were raced against the problem's leader
    const char *regression;          // how it does worse than at that revision; or NULL
    const char *identical_to;        // the id of an earlier point with the same code and launch
    jb_call_record *call;
    jb_energy_record *energy;
    struct jb_parity_record *parity;   // see parity.h
    struct jb_explain_record *explain; // see explain.h
    jb_strings unresolved;             // device facts that it depends on and that were unknown
    jb_strings warnings;
    const int64_t *device; // the GPU that ran it
    const int64_t *shard;  // the shard that it comes from
    bool borrowed;         // it is another shard's, and was run in this one as a baseline
    const char *workload, *problem_workload; // see plan/workload.h
    const char *fingerprint;                 // of all that the measurement depends on, for --resume
    const char *contest; // marks a leader: a hash of the fingerprints that it was chosen among
} jb_result;

typedef struct jb_range_record {
    double min, max;
} jb_range_record;

// Read through NVML while samples were taken.
typedef struct jb_conditions_record {
    jb_range_record sm_clock_mhz, memory_clock_mhz, power_w, temperature_c;
} jb_conditions_record;

typedef struct jb_environment_record {
    const char *jitbench, *command, *started;
    const char *gpu, *driver, *nvrtc, *nvcc, *timer;
    int64_t seed;
    int64_t method; // the revision of the measuring method
    int64_t compute_capability, sm_count, l2_bytes;
    double peak_gb_per_s, peak_gflop_per_s; // in theory; the second for FP32
    jb_conditions_record *conditions;
} jb_environment_record;

// How much of one problem a search tried.
typedef struct jb_search_record {
    const char *spec;
    jb_settings sizes;
    const char *strategy; // adaptive or random
    int64_t budget;
    int64_t builds, points; // tried
    int64_t space;          // points that there are; -1 if they were too many to count
    double combinations;    // of the axes, before `where`
} jb_search_record;

typedef struct jb_shard_record {
    const char *sweep; // a hash that the shards of one sweep share
    int64_t index, count;
    bool complete;
} jb_shard_record;

typedef JB_LIST(jb_result *) jb_result_list;

typedef struct jb_results {
    bool complete;
    bool overridden; // some of its points come from --set or the like
    jb_environment_record environment;
    jb_strings warnings; // about the run as a whole
    jb_strings notes;    // sentences that every report shows
    JB_LIST(jb_search_record) searches;
    JB_LIST(jb_shard_record) shards; // those whose points it holds
    jb_result_list points;
} jb_results;

// The JSON form of each part. jb_results_shape leaves out the points, which are streamed.
extern const jb_shape jb_result_shape, jb_results_shape, jb_build_record_shape;

jb_results jb_results_make(void);

// Summarises a copy of the samples.
jb_time_record *jb_time_record_make(jb_arena *arena, jb_reals samples);

// The last point of each id. The lookup gives NULL if there is none.
jb_map jb_index_make(jb_arena *arena, jb_result_list points);
jb_result *jb_index_find(const jb_map *index, const char *id);

// Where in jb_result the field of that name lies. There must be one.
size_t jb_result_offset_of(const char *name);

// Fills in the point's value on each axis of builds.
struct jb_work_choice;
struct jb_device_facts;
void jb_result_set_build_axes(jb_arena *arena, jb_result *result,
                              const struct jb_work_choice *choice,
                              const struct jb_device_facts *device);

// Its value on that axis of builds; NULL if its spec lacks it.
const char *jb_result_build_axis(const jb_result *result, const char *name);

// Its sizes and params, then its spec, variant and axes of builds, as --only names them.
jb_settings jb_result_choices(jb_arena *arena, const jb_result *result);

// A rate that points can be ranked by.
typedef struct jb_rate {
    const char *rank, *name; // "bytes", "gb_per_s"
    const char *unit, *per;  // "GB/s", "byte"
    size_t offset;           // in jb_rates_record
} jb_rate;

// NULL where the point is ranked by time.
const jb_rate *jb_result_ranking_rate(const jb_result *result);
double jb_rate_of(const jb_rate *rate, const jb_rates_record *rates);

// What points are ranked by: the median time, or time for a unit of work. NaN without a time.
double jb_result_cost(const jb_result *result);

// Why times of these two runs of one point measure different things; NULL if they don't.
const char *jb_result_other_work(jb_arena *arena, const jb_result *before, const jb_result *after);

bool jb_result_fails_parity(const jb_result *result);
bool jb_result_lacks_parity(const jb_result *result); // its verdict is `unavailable`

// It ran and passed a check that could not have failed.
bool jb_result_is_weak(const jb_result *result);

// By its status, or by its parity.
bool jb_result_fails(const jb_result *result);

// It fails, could not be checked, or has regressed.
bool jb_result_is_finding(const jb_result *result);

// What makes the results no good though no point need be a finding; or NULL.
const char *jb_results_general_failure(const jb_results *results);

// That, or any point's.
bool jb_results_have_finding(const jb_results *results);
