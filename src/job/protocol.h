// What the main process and a GPU worker say to each other. Each request gets any number of
// notices, which say what the worker is about to do and for how long, and then one answer.
#pragma once

#include "compile/binary.h"
#include "job/job.h"
#include "results/results.h"

#define JB_GPU_WORKER_ROLE "gpu-worker"

// An activity. Started in a context that is in use, a CUDA runtime sometimes never returns, so the
// worker allows that little time, and the request is then put to a new worker.
#define JB_STARTING_RUNTIME "starting the CUDA runtime"

// The tool's own kernels come in these parts. Those for outputs take longest to compile, so a
// worker starts without them.
enum {
    JB_SUPPORT_RESET,
    JB_SUPPORT_PACE,
    JB_SUPPORT_GUARDS,
    JB_SUPPORT_INPUTS,
    JB_SUPPORT_FOR_OUTPUTS,
    JB_SUPPORT_COMPARE = JB_SUPPORT_FOR_OUTPUTS,
    JB_SUPPORT_SHORTCUT,
    JB_SUPPORT_ORDER,
    JB_SUPPORT_WRITTEN,
    JB_SUPPORT_PARTS
};

// An output must be right under each of this many poisons.
enum { JB_POISON_COUNT = 4 };

// Streams beyond the driver's queues wait behind one another.
enum { JB_USUAL_QUEUES = 8, JB_MOST_QUEUES = 32 };

typedef enum jb_gpu_verb {
    JB_GPU_SURVEY,       // describe the driver, CUPTI, NVML and every GPU
    JB_GPU_OPEN,         // describe one GPU; the worker then makes its context without being asked
    JB_GPU_START,        // load the tool's own kernels
    JB_GPU_CHOOSE_TIMER, // make a trial of `timer`
    JB_GPU_VERIFY,       // execute one job on each set of inputs, and check it
    JB_GPU_RECHECK,      // the same `executions` more times, from a cold cache
    JB_GPU_ONCE,         // execute it exactly once, and check what that allows
    JB_GPU_SAMPLE,       // time the jobs in `order`, and check each execution
    JB_GPU_COLLECT,      // have `collector` read its figures of one job
    JB_GPU_FORGET,       // drop every job and all that they used
} jb_gpu_verb;

// What is read beside the time.
typedef enum jb_collector {
    JB_COLLECT_CONDITIONS,
    JB_COLLECT_ENERGY,
    JB_COLLECT_COUNTERS, // ask for nothing else of that worker afterwards
    JB_COLLECTOR_COUNT
} jb_collector;

typedef struct jb_gpu_request {
    jb_gpu_verb verb;
    int device;
    const char *cupti;         // its path; NULL to leave the search to the loader
    const char *folder;        // where it may keep the libraries of `jobs`
    JB_LIST(jb_bytes) support; // the images of the first parts
    jb_timer timer;
    jb_collector collector;
    jb_strings metrics; // CUPTI's names of the counters to collect
    int64_t executions;
    double seconds;         // after which no more of them are started
    JB_LIST(jb_job) jobs;   // those in `order` that the worker has not been given yet
    JB_LIST(jb_hash) order; // jobs' keys
} jb_gpu_request;

typedef struct jb_gpu_description {
    char name[256];
    int capability, sm_count, l2_bytes, max_shared, max_threads_per_sm;
    int memory_clock_khz, memory_bus_bits, sm_clock_khz;
    int integrated; // its memory is the host's
    int max_block[3], max_grid[3];
    size_t memory_bytes;
} jb_gpu_description;

// The theoretical DRAM bandwidth; NaN if the driver doesn't say.
double jb_gpu_peak_gb_per_s(const jb_gpu_description *gpu);

typedef struct jb_gpu_survey {
    const char *driver_path;
    const char *driver;       // "580.65.06 (CUDA 13.0)"
    int cuda_version;         // 13000
    const char *cupti, *nvml; // a path and version, or why it did not load
    JB_LIST(jb_gpu_description) devices;
} jb_gpu_survey;

// Why the clock is held down, the gravest last.
typedef enum jb_throttle_reason {
    JB_THROTTLE_NONE,
    JB_THROTTLE_RELIABILITY,
    JB_THROTTLE_BOARD,
    JB_THROTTLE_HARDWARE,
    JB_THROTTLE_POWER,
    JB_THROTTLE_HEAT,
    JB_THROTTLE_COUNT
} jb_throttle_reason;

// What NVML showed while samples were taken.
typedef struct jb_gpu_reading {
    bool valid;
    double sm_clock_mhz, memory_clock_mhz, power_w, temperature_c; // NaN where unsupported
    jb_throttle_reason throttle;
    int other_processes; // computing or drawing
    bool interrupted;    // one of those was seen to take the GPU away
} jb_gpu_reading;

// What executing a job showed besides its status.
typedef struct jb_gpu_findings {
    double max_abs, max_rel, max_ulp, rms_rel; // on the first set of inputs
    int64_t inputs, executions;                // sets of them; and how many this request checked
    int64_t differing; // values whose bits differ at all from those expected
    double load_ms, first_launch_ms, occupancy;
    double latest_launch_ms;
    jb_resources resources; // as the driver has them
} jb_gpu_findings;

// What one sample of a job with a host function ran. The names are still symbols.
typedef struct jb_gpu_call {
    jb_hash job;
    jb_call_record record;
} jb_gpu_call;

typedef struct jb_gpu_reply {
    // In a notice: what it is doing ("the kernel"), and its limit in seconds, or 0 for the usual.
    const char *activity;
    double seconds;

    bool fatal;   // nothing can run on this machine; `message` says why
    bool spoiled; // the context is unusable, so the worker must be replaced
    jb_status status;
    const char *message;
    jb_hash culprit; // the key of the job at fault, if that is known
    jb_strings warnings;
    const char *weak; // why the job's check could not have failed
    jb_gpu_survey *survey;
    jb_timer timer;
    jb_gpu_findings findings;
    jb_reals times;      // µs
    jb_method method;    // that read them
    jb_reals subtracted; // that method's overhead in each, which they no longer include
    JB_LIST(jb_gpu_call) calls;
    jb_gpu_reading reading;
    jb_energy_record energy;
    jb_reals counters;   // one for each of the request's metrics; NaN if the GPU lacks it
    double sm_clock_mhz; // with those: the full clock
} jb_gpu_reply;

extern const jb_shape jb_gpu_request_shape, jb_gpu_reply_shape;
