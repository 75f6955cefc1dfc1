#include "worker/startup.h"

#include <link.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "worker/collect/nvml.h"
#include "worker/timers/cupti.h"
#include "worker/timers/timing.h"

#define ATTRIBUTE(name, member)                                                                    \
    {                                                                                              \
        CU_DEVICE_ATTRIBUTE_##name, offsetof(jb_gpu_description, member)                           \
    }

static const struct {
    CUdevice_attribute attribute;
    size_t offset;
} attributes[] = {
    ATTRIBUTE(MULTIPROCESSOR_COUNT, sm_count),
    ATTRIBUTE(L2_CACHE_SIZE, l2_bytes),
    ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, max_shared),
    ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR, max_threads_per_sm),
    ATTRIBUTE(MEMORY_CLOCK_RATE, memory_clock_khz),
    ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH, memory_bus_bits),
    ATTRIBUTE(CLOCK_RATE, sm_clock_khz),
    ATTRIBUTE(INTEGRATED, integrated),
    ATTRIBUTE(MAX_BLOCK_DIM_X, max_block[0]),
    ATTRIBUTE(MAX_BLOCK_DIM_Y, max_block[1]),
    ATTRIBUTE(MAX_BLOCK_DIM_Z, max_block[2]),
    ATTRIBUTE(MAX_GRID_DIM_X, max_grid[0]),
    ATTRIBUTE(MAX_GRID_DIM_Y, max_grid[1]),
    ATTRIBUTE(MAX_GRID_DIM_Z, max_grid[2]),
};

static bool describe_device(jb_session *session, int ordinal, CUdevice *device,
                            jb_gpu_description *gpu)
{
    int major, minor;
    if (!JB_CUDA(session, DeviceGet, device, ordinal) ||
        !JB_CUDA(session, DeviceGetName, gpu->name, (int)sizeof gpu->name - 1, *device) ||
        !JB_CUDA(session, DeviceTotalMem, &gpu->memory_bytes, *device) ||
        !JB_CUDA(session, DeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                 *device) ||
        !JB_CUDA(session, DeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                 *device))
        return false;
    gpu->capability = 10 * major + minor;
    for (size_t i = 0; i < JB_COUNT(attributes); i++)
        if (!JB_CUDA(session, DeviceGetAttribute, (int *)((char *)gpu + attributes[i].offset),
                     attributes[i].attribute, *device))
            return false;
    return true;
}

// On Linux proper the library's full name ends in it, which spares NVML's slow start. Under WSL and
// on Jetson it ends in 1.1.
static const char *driver_release(jb_arena *arena, const char *path)
{
    static const char prefix[] = "libcuda.so.";
    const char *name = jb_path_name(path);
    if (jb_string_starts(name, prefix) && strspn(name + strlen(prefix), "0123456789") >= 3)
        return name + strlen(prefix);
    const char *release = jb_nvml_driver_release(arena);
    return release ? release : "unknown";
}

static bool load_driver(jb_session *session, jb_gpu_survey *survey, int *device_count)
{
    jb_error error;
    bool loaded = jb_driver_load(&session->driver, &error);
    jb_trace("driver initialised");
    survey->driver_path =
        session->driver.path ? jb_path_real(&session->request, session->driver.path) : NULL;
    if (!loaded)
        return jb_session_fail_fatally(session, error.message);
    if (!JB_CUDA(session, DriverGetVersion, &survey->cuda_version) ||
        !JB_CUDA(session, DeviceGetCount, device_count))
        return false;

    survey->driver =
        jb_string_printf(&session->request, "%s (CUDA %d.%d)",
                         driver_release(&session->request, survey->driver_path),
                         survey->cuda_version / 1000, survey->cuda_version % 1000 / 10);
    return true;
}

bool jb_startup_survey(jb_session *session, const jb_gpu_request *request)
{
    jb_arena *arena = &session->request;
    jb_gpu_survey *survey = session->reply.survey = JB_NEW(arena, jb_gpu_survey);
    jb_error error;
    int count = 0;
    if (!jb_cupti_load(arena, request->cupti, &survey->cupti, &error))
        survey->cupti = jb_string_copy(arena, error.message);
    if (!jb_nvml_load(&survey->nvml, &error))
        survey->nvml = jb_string_printf(arena, "not available: %s", error.message);
    if (!load_driver(session, survey, &count))
        return false;
    for (int ordinal = 0; ordinal < count; ordinal++) {
        CUdevice device;
        JB_PUSH(arena, survey->devices, (jb_gpu_description){0});
        if (!describe_device(session, ordinal, &device, JB_LAST(survey->devices)))
            return false;
    }
    return true;
}

bool jb_startup_open(jb_session *session, const jb_gpu_request *request)
{
    jb_gpu_survey *survey = session->reply.survey = JB_NEW(&session->request, jb_gpu_survey);
    int count = 0;
    session->cupti_path = jb_string_copy(&session->lasting, request->cupti);
    if (!load_driver(session, survey, &count))
        return false;
    if (request->device >= count)
        return jb_session_fail_fatally(
            session, jb_string_printf(&session->request,
                                      "there is no GPU %d: the driver shows %d, numbered from 0; "
                                      "'jitbench doctor' lists them, and --device picks one",
                                      request->device, count));
    if (!describe_device(session, request->device, &session->device, &session->gpu))
        return false;
    JB_PUSH(&session->request, survey->devices, session->gpu);
    return true;
}

static int is_compute_sanitizer(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "libsanitizer-collection") != NULL;
}

bool jb_startup_make_context(jb_session *session)
{
    char address[32];
    size_t free_bytes, total_bytes;
    if (!JB_CUDA(session, DevicePrimaryCtxRetain, &session->context, session->device) ||
        !JB_CUDA(session, CtxSetCurrent, session->context) ||
        !JB_CUDA(session, DeviceGetPCIBusId, address, (int)sizeof address, session->device))
        return false;
    jb_trace("context made");
    jb_nvml_start(address);
    if (!JB_CUDA(session, StreamCreate, &session->streams[0], CU_STREAM_NON_BLOCKING) ||
        !JB_CUDA(session, MemAlloc, &session->scratch, JB_SCRATCH_BYTES) ||
        !jb_timing_start(session) || !JB_CUDA(session, MemGetInfo, &free_bytes, &total_bytes))
        return false;
    session->free_at_start = free_bytes;
    session->store.comfortable_bytes = free_bytes / 4 * 3;
    session->store.unguarded = dl_iterate_phdr(is_compute_sanitizer, NULL) != 0;
    return true;
}

bool jb_startup_load_support(jb_session *session, const jb_gpu_request *request)
{
#define KERNEL(part, name) {JB_SUPPORT_##part, "jitbench_" #name, &session->support.name},
    const struct {
        int part;
        const char *name;
        CUfunction *function;
    } kernels[] = {JB_SUPPORT_KERNELS(KERNEL)};
    CUmodule *modules = session->support_modules;
    CUresult result = CUDA_SUCCESS;
    for (size_t part = 0; part < request->support.count && result == CUDA_SUCCESS; part++)
        if (!modules[part])
            result = session->driver.ModuleLoadDataEx(
                &modules[part], request->support.items[part].data, 0, NULL, NULL);
    if (result != CUDA_SUCCESS)
        return jb_session_fail_fatally(
            session, jb_string_printf(&session->request,
                                      "the driver cannot load what this toolkit compiles: %s\n"
                                      "  hint: if 'jitbench doctor' shows a driver older than "
                                      "NVRTC, update it or set CUDA_HOME to an older toolkit",
                                      jb_driver_describe(&session->driver, result)));
    for (size_t i = 0; i < JB_COUNT(kernels); i++)
        if (modules[kernels[i].part] && !JB_CUDA(session, ModuleGetFunction, kernels[i].function,
                                                 modules[kernels[i].part], kernels[i].name))
            return false;
    return JB_CUDA(session, FuncSetAttribute, session->support.poison_shared,
                   CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, session->gpu.max_shared);
}
