// The GPU worker's state, and the calls that all its parts share. Private to the worker.
// Its functions return false after putting a status and a message into the reply.
#pragma once

#include "job/protocol.h"
#include "worker/driver.h"
#include "worker/regions.h"
#include "worker/store.h"

// clang-format off
#define JB_SUPPORT_KERNELS(X) \
    X(RESET, fill) X(RESET, reset) X(RESET, poison_shared) X(RESET, flush) X(RESET, release) \
    X(RESET, scramble) X(PACE, gate) X(PACE, spin) X(PACE, nothing) X(GUARDS, guards) \
    X(INPUTS, changes) X(COMPARE, compare) X(SHORTCUT, compare_floats) X(ORDER, histogram) \
    X(ORDER, sort) X(WRITTEN, unwritten)
// clang-format on

typedef struct jb_support {
#define JB_SUPPORT_MEMBER(part, name) CUfunction name;
    JB_SUPPORT_KERNELS(JB_SUPPORT_MEMBER)
} jb_support;

typedef struct jb_session {
    int channel;
    jb_arena lasting; // for the worker's life
    jb_arena request; // until the answer is sent
    jb_gpu_reply reply;
    jb_strings metrics;   // that the request asks for
    const char *activity; // "the kernel"; named when something goes wrong

    jb_driver driver;
    CUdevice device;
    CUcontext context;
    jb_gpu_description gpu;
    CUstream streams[JB_MOST_STREAMS]; // the first does all but the other copies of an execution
    CUevent joints[JB_MOST_STREAMS];
    jb_support support;
    CUmodule support_modules[JB_SUPPORT_PARTS];
    CUdeviceptr scratch; // room for a tally, a histogram or a field list
    CUdeviceptr tallies; // of a batch
    size_t tally_bytes;
    jb_store store;
    size_t queued; // kernels, for each of which CUPTI will give a record

    const char *library_folder; // in the request's arena
    size_t free_at_start;       // bytes of the GPU's memory
    size_t libraries;           // loaded so far

    const char *cupti_path;
    bool cupti_tried;
    const char *cupti_fault; // NULL if it works
    struct jb_overhead *overheads;
    struct jb_timing *timing;
    CUdeviceptr zeros; // twice the L2
    JB_LIST(CUevent) events;
    struct jb_gate *gate;
    bool behind_gate;               // a host function that is called now must not be waited for
    double idle_from, next_reading; // on the host's clock
    double quiet_seconds;           // that the clock must be full for, after the last sample
    double top_ghz;                 // the SMs' clock when nothing holds it down
} jb_session;

enum { JB_SCRATCH_BYTES = JB_HISTOGRAM_BINS * 8 };

void jb_session_set_failure(jb_session *session, jb_status status, const char *format, ...)
    JB_PRINTF(3, 4);
#define JB_SESSION_FAIL(...) (jb_session_set_failure(__VA_ARGS__), false)

// For a fault of the machine, which ends the run.
bool jb_session_fail_fatally(jb_session *session, const char *message);

// Lack of memory skips the point; any other error is a crash, after which the worker is replaced.
bool jb_session_check(jb_session *session, CUresult result, const char *call);
#define JB_CUDA(session, name, ...)                                                                \
    jb_session_check(session, (session)->driver.name(__VA_ARGS__), "cu" #name)

// Tells the main process what runs next, and how long it may take; 0 is the usual patience.
void jb_session_announce(jb_session *session, const char *activity, double seconds);

// For every stream, whoever made it.
bool jb_session_wait_for_all(jb_session *session);

// These queue on the first stream, and those that bring something back wait for it.
bool jb_session_wait(jb_session *session);
bool jb_session_download(jb_session *session, void *to, CUdeviceptr from, size_t bytes);
bool jb_session_upload(jb_session *session, CUdeviceptr to, const void *from, size_t bytes);
bool jb_session_copy(jb_session *session, CUdeviceptr to, CUdeviceptr from, size_t bytes);
bool jb_session_set(jb_session *session, CUdeviceptr to, int byte, size_t bytes);

// Launches one of the tool's kernels, whose threads stride over `items`.
bool jb_session_launch(jb_session *session, CUstream stream, CUfunction kernel, size_t items,
                       void **parameters);

// Launches a kernel that takes jb_regions first, as often as it needs to cover them all. `done`, if
// it is not NULL, is one of the other parameters, and counts those of the launches before.
typedef JB_LIST(jb_region) jb_region_list;
bool jb_session_launch_over(jb_session *session, CUfunction kernel, jb_region_list regions,
                            size_t items, void **parameters, int *done);

// Launches on the first stream a kernel that is given `&session->scratch` last, which is
// zeroed before and fetched after.
bool jb_session_query(jb_session *session, CUfunction kernel, size_t items, void **parameters,
                      void *answer, size_t bytes);
