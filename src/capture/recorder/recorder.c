// The recorder's way in, and what it makes of each call of the driver.
#include "capture/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/library.h"
#include "worker/timers/cupti.h"

static jb_recorder recorder = {.lock = JB_MUTEX_INIT};
static atomic_llong *launch_counts; // for each jb_name_match
static atomic_int graphs_being_made;
static jb_map matches; // by symbol, under the recorder's lock
static _Thread_local jb_take *take;
static _Thread_local bool is_inside; // what the recorder calls is none of the program's doing

static jb_name_match match_of(const char *symbol)
{
    jb_hash key = jb_hash_of_string(symbol);
    jb_mutex_lock(&recorder.lock);
    jb_name_match *match = jb_map_get(&matches, key);
    if (!match) {
        match = JB_NEW(&recorder.arena, jb_name_match);
        *match = jb_kernel_match(recorder.order.kernel, symbol);
        jb_map_put(&recorder.arena, &matches, key, match);
    }
    jb_mutex_unlock(&recorder.lock);
    return *match;
}

static bool is_launch(const jb_driver_call *call)
{
    return jb_string_starts(call->name, "cuLaunchKernel") ||
           (jb_string_starts(call->name, "cuLaunchCooperativeKernel") &&
            !strstr(call->name, "Multi"));
}

static void before_launch(const jb_driver_call *call)
{
    jb_name_match match = call->symbol ? match_of(call->symbol) : JB_MATCH_NONE;
    if (match != JB_MATCH_NONE && launch_counts[match]++ == recorder.order.launch &&
        (match == JB_MATCH_WHOLE || launch_counts[JB_MATCH_WHOLE] == 0))
        take = jb_take_begin(&recorder, match, call, graphs_being_made > 0);
}

// Each of these calls gives its result through its first parameter. NULL after any other.
static CUmodule module_given_by(const jb_driver_call *call)
{
    const char *fault, *name = call->name;
    const jb_recorder_driver *driver = jb_recorder_driver_load(&fault);
    CUfunction function = NULL;
    CUmodule module = NULL;
    if (!driver || *call->result != CUDA_SUCCESS)
        return NULL;
    if (jb_string_starts(name, "cuModuleLoad") || jb_string_equal(name, "cuLibraryGetModule"))
        return **(CUmodule *const *)call->parameters;
    if (jb_string_equal(name, "cuModuleGetFunction") ||
        jb_string_equal(name, "cuKernelGetFunction"))
        function = **(CUfunction *const *)call->parameters;
    else if (is_launch(call))
        function = jb_function_of(driver, jb_launched_by(call));
    return function && driver->FuncGetModule(&module, function) == CUDA_SUCCESS ? module : NULL;
}

static void after_success(const jb_driver_call *call)
{
    if (jb_string_starts(call->name, "cuStreamBeginCapture")) {
        graphs_being_made++;
    } else if (jb_string_equal(call->name, "cuTensorMapEncodeTiled")) {
        jb_note_tensor_map(&recorder, call->parameters);
    } else if (jb_string_equal(call->name, "cuTexObjectCreate")) {
        jb_note_texture(&recorder, call->parameters);
    } else if (jb_string_equal(call->name, "cuTexObjectDestroy")) {
        jb_forget_texture(&recorder, *(const CUtexObject *)call->parameters);
    } else if (jb_string_equal(call->name, "cuSurfObjectCreate")) {
        jb_mutex_lock(&recorder.lock);
        recorder.has_surfaces = true;
        jb_mutex_unlock(&recorder.lock);
    }
}

static void after_call(const jb_driver_call *call)
{
    if (jb_has_new_module())
        jb_assign_new_module(&recorder, module_given_by(call));
    if (take && is_launch(call)) {
        jb_take_end(take, *call->result);
        take = NULL;
    }
    if (*call->result == CUDA_SUCCESS)
        after_success(call);
    if (jb_string_starts(call->name, "cuStreamEndCapture") &&
        (*call->result == CUDA_SUCCESS || *call->result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED))
        graphs_being_made--;
}

static void on_event(void *unused, int domain, uint32_t id, const void *data)
{
    (void)unused;
    const jb_driver_call *call = data;
    int programs_errno = errno;
    if (domain == JB_DOMAIN_RESOURCE && id == JB_RESOURCE_MODULE_LOADED)
        jb_note_module(&recorder, ((const jb_module_event *)data)->module);
    if (domain == JB_DOMAIN_DRIVER && !is_inside) {
        is_inside = true;
        if (call->has_returned)
            after_call(call);
        else if (is_launch(call))
            before_launch(call);
        is_inside = false;
    }
    errno = programs_errno;
}

static bool share_counts(jb_error *error)
{
    const char *path = jb_path_join(&recorder.arena, recorder.folder, JB_COUNTS_FILE);
    int file = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = file < 0 ? MAP_FAILED
                            : mmap(NULL, JB_MATCH_NONE * sizeof *launch_counts,
                                   PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    launch_counts = mapped;
    return (file >= 0 && close(file) == 0 && mapped != MAP_FAILED) ||
           JB_FAIL(error, JB_EXIT_MACHINE, "cannot use %s: %s", path, strerror(errno));
}

static bool subscribe(jb_error *error)
{
    struct callbacks {
        int (*Subscribe)(void **subscriber, jb_callback_fn *callback, void *unused);
        int (*EnableDomain)(uint32_t enable, void *subscriber, int domain);
        int (*EnableCallback)(uint32_t enable, void *subscriber, int domain, uint32_t id);
    } cupti;
    static const jb_library_symbol symbols[] = {
        {"cuptiSubscribe", offsetof(struct callbacks, Subscribe)},
        {"cuptiEnableDomain", offsetof(struct callbacks, EnableDomain)},
        {"cuptiEnableCallback", offsetof(struct callbacks, EnableCallback)}};
    void *subscriber;
    return jb_library_bind(jb_cupti_library(), symbols, JB_COUNT(symbols), &cupti, error) &&
           jb_cupti_check(cupti.Subscribe(&subscriber, on_event, NULL), "show the driver's calls",
                          error) &&
           jb_cupti_check(cupti.EnableDomain(1, subscriber, JB_DOMAIN_DRIVER),
                          "show the driver's calls", error) &&
           jb_cupti_check(
               cupti.EnableCallback(1, subscriber, JB_DOMAIN_RESOURCE, JB_RESOURCE_MODULE_LOADED),
               "show modules", error);
}

// The driver calls it when it starts, in the library that $CUDA_INJECTION64_PATH names.
__attribute__((visibility("default"))) int InitializeInjection(void);

int InitializeInjection(void)
{
    const char *description;
    jb_error error;
    jb_memory_set_handler(abort);
    if (recorder.folder)
        return 1;
    recorder.folder = jb_string_copy(&recorder.arena, jb_environment_get(JB_RECORDER_FOLDER));
    // A process that outlives `capture` finds no order.
    if (!recorder.folder ||
        !jb_record_load(&recorder.arena,
                        jb_path_join(&recorder.arena, recorder.folder, JB_ORDER_FILE),
                        &jb_recorder_order_shape, &recorder.order, &error))
        return 1;
    bool ok = jb_cupti_load(&recorder.arena, recorder.order.cupti, &description, &error) &&
              (!recorder.order.kernel || (share_counts(&error) && subscribe(&error)));
    jb_tally_start(recorder.folder, ok ? NULL : error.message);
    return 1;
}
