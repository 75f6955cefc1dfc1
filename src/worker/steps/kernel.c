// Finding a step's kernel, holding its launch against the GPU's limits, and launching it.
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "worker/library.h"
#include "worker/steps/steps.h"

// Points that share a build share its functions, and with them these attributes.
typedef struct function_settings {
    CUfunction function;
    bool known;
    int most_threads, registers, static_shared, local_bytes;
    int carveout, dynamic_shared; // as last set
    double load_ms;
} function_settings;

enum { SHARED_WITHOUT_OPT_IN = 48 * 1024 };

static bool learn(jb_session *session, CUfunction function, function_settings *settings)
{
    settings->known =
        JB_CUDA(session, FuncGetAttribute, &settings->most_threads,
                CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function) &&
        JB_CUDA(session, FuncGetAttribute, &settings->registers, CU_FUNC_ATTRIBUTE_NUM_REGS,
                function) &&
        JB_CUDA(session, FuncGetAttribute, &settings->static_shared,
                CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function) &&
        JB_CUDA(session, FuncGetAttribute, &settings->local_bytes,
                CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function) &&
        // A cluster of over 8 blocks needs this, whether the launch or the source asks for it.
        (session->gpu.capability < 90 ||
         JB_CUDA(session, FuncSetAttribute, function,
                 CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
    settings->carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;
    // The limit without opting in is on static and dynamic memory together.
    settings->dynamic_shared = SHARED_WITHOUT_OPT_IN - settings->static_shared;
    return settings->known;
}

static int64_t volume(const int64_t *dimensions)
{
    return dimensions[0] * dimensions[1] * dimensions[2];
}

static bool check_dimensions(jb_session *session, const jb_launch *launch)
{
    const jb_gpu_description *gpu = &session->gpu;
    for (int i = 0; i < 3; i++) {
        bool block_fits = launch->block[i] <= gpu->max_block[i];
        if (!block_fits || launch->grid[i] > gpu->max_grid[i])
            return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                                   "the %s has %" PRId64 " %s along %c; this GPU allows %d",
                                   block_fits ? "grid" : "block",
                                   block_fits ? launch->grid[i] : launch->block[i],
                                   block_fits ? "blocks" : "threads", "xyz"[i],
                                   block_fits ? gpu->max_grid[i] : gpu->max_block[i]);
        if (launch->cluster[i] && launch->grid[i] % launch->cluster[i] != 0)
            return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                                   "the grid's %" PRId64
                                   " blocks along %c are no multiple of the cluster's %" PRId64,
                                   launch->grid[i], "xyz"[i], launch -> cluster[i]);
    }
    return (!launch->cluster[0] && !launch->dependent) || gpu->capability >= 90 ||
           JB_SESSION_FAIL(session, JB_STATUS_SKIPPED, "%s need sm_90 or later",
                           launch->dependent ? "dependent launches" : "clusters");
}

static bool check_limits(jb_session *session, const jb_launch *launch,
                         const function_settings *settings)
{
    if (!check_dimensions(session, launch))
        return false;
    if (volume(launch->block) > settings->most_threads)
        return JB_SESSION_FAIL(
            session, JB_STATUS_SKIPPED,
            "the block has %" PRId64
            " threads; with its %d registers and any launch bounds, this kernel allows %d",
            volume(launch->block), settings->registers, settings->most_threads);
    if (launch->shared > session->gpu.max_shared - settings->static_shared)
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                               "a block needs %d static and %" PRId64
                               " dynamic bytes of shared memory; this GPU allows %d in all",
                               settings->static_shared, launch->shared, session->gpu.max_shared);
    return true;
}

static bool apply_settings(jb_session *session, const jb_launch *launch,
                           function_settings *settings)
{
    if (launch->shared > settings->dynamic_shared) {
        if (!JB_CUDA(session, FuncSetAttribute, settings->function,
                     CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)launch->shared))
            return false;
        settings->dynamic_shared = (int)launch->shared;
    }
    if (launch->carveout != settings->carveout) {
        if (!JB_CUDA(session, FuncSetAttribute, settings->function,
                     CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, launch->carveout))
            return false;
        settings->carveout = launch->carveout;
    }
    return true;
}

static bool describe(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    const jb_launch *launch = &step->spec->launch;
    const function_settings *settings = *(function_settings **)step->own;
    int threads = (int)volume(launch->block), blocks;
    if (!JB_CUDA(session, OccupancyMaxActiveBlocksPerMultiprocessor, &blocks, step->function,
                 threads, (size_t)launch->shared))
        return false;
    step->waves = (double)launch->grid[0] * (double)launch->grid[1] * (double)launch->grid[2] *
                  stage->job->measure.streams / (fmax(blocks, 1) * session->gpu.sm_count);
    if (stage->history.findings.resources.registers >= 0) // findings are of the first timed kernel
        return true;
    stage->history.findings.occupancy =
        blocks * ceil(threads / 32.0) * 32 / session->gpu.max_threads_per_sm;
    stage->history.findings.resources =
        (jb_resources){settings->registers, settings->static_shared, settings->local_bytes, -1, -1};
    stage->history.findings.load_ms = settings->load_ms;
    return true;
}

static bool find_function(jb_session *session, jb_module image, const char *symbol,
                          function_settings **result)
{
    function_settings *settings = *result =
        jb_store_note(&session->store, jb_store_key(image.key, symbol, 0), sizeof *settings);
    CUmodule module;
    double load_ms = 0;
    if (settings->known)
        return true;
    if (!jb_module_find(session, &image, &module, &load_ms))
        return false;
    // With lazy loading, the code reaches the GPU only now.
    double start = jb_clock_seconds();
    if (!JB_CUDA(session, ModuleGetFunction, &settings->function, module, symbol) ||
        !learn(session, settings->function, settings))
        return false;
    settings->load_ms = load_ms + 1e3 * (jb_clock_seconds() - start);
    return true;
}

static bool ready(jb_session *session, jb_stage *stage, jb_staged_step *step)
{
    const jb_call *call = &step->spec->call;
    int streams = stage->job->measure.streams;
    function_settings **by_stream = step->own =
        JB_NEW_ARRAY(&stage->arena, function_settings *, (size_t)streams);
    for (int stream = 0; stream < streams; stream++)
        if (!find_function(session, jb_job_module(stage->job, call->module, stream), call->symbol,
                           &by_stream[stream]))
            return false;
    function_settings *settings = by_stream[0];
    step->function = settings->function;
    stage->uses_shared |= settings->static_shared > 0 || step->spec->launch.shared > 0;
    return check_limits(session, &step->spec->launch, settings) &&
           apply_settings(session, &step->spec->launch, settings) &&
           (step->spec->untimed || describe(session, stage, step));
}

static bool enqueue(jb_session *session, const jb_stage *stage, const jb_staged_step *step,
                    int stream)
{
    (void)stage;
    const jb_launch *launch = &step->spec->launch;
    CUlaunchAttribute attributes[3] = {0};
    CUlaunchConfig config = {
        (unsigned)launch->grid[0],
        (unsigned)launch->grid[1],
        (unsigned)launch->grid[2],
        (unsigned)launch->block[0],
        (unsigned)launch->block[1],
        (unsigned)launch->block[2],
        (unsigned)launch->shared,
        session->streams[stream],
        attributes,
        0,
    };
    if (launch->cluster[0])
        attributes[config.numAttrs++] = (CUlaunchAttribute){
            .id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            .value.clusterDim = {(unsigned)launch->cluster[0], (unsigned)launch->cluster[1],
                                 (unsigned)launch->cluster[2]}};
    if (launch->cooperative)
        attributes[config.numAttrs++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    if (launch->dependent)
        attributes[config.numAttrs++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                .value.programmaticStreamSerializationAllowed = 1};
    function_settings *settings = ((function_settings **)step->own)[stream];
    if (!apply_settings(session, launch, settings))
        return false;
    session->queued++;
    CUresult result =
        session->driver.LaunchKernelEx(&config, settings->function, step->parameters[stream], NULL);
    if (jb_session_check(session, result, "cuLaunchKernelEx"))
        return true;
    bool too_large = result == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
                     result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
                     result == CUDA_ERROR_INVALID_CLUSTER_SIZE;
    if (too_large || result == CUDA_ERROR_INVALID_VALUE)
        jb_session_set_failure(session, too_large ? JB_STATUS_SKIPPED : JB_STATUS_BAD_ARGUMENTS,
                               "the driver refused this launch: %s",
                               jb_driver_describe(&session->driver, result));
    return false;
}

const jb_step_runner jb_kernel_runner = {ready, enqueue};
