// Records one launch: the GPU is idle before it and after it, and is read at both moments.
#include <string.h>

#include "base/clock.h"
#include "capture/recorder/recorder.h"

static bool is_extended(const jb_driver_call *call)
{
    return jb_string_starts(call->name, "cuLaunchKernelEx");
}

CUfunction jb_launched_by(const jb_driver_call *call)
{
    return is_extended(call) ? ((const jb_extended_launch_parameters *)call->parameters)->function
                             : *(const CUfunction *)call->parameters;
}

static void read_attribute(jb_take *take, const CUlaunchAttribute *attribute)
{
    enum { PREFERRED_CARVEOUT = 14 }; // older headers lack it
    jb_launch *launch = &take->recording.launch;
    const CUlaunchAttributeValue *value = &attribute->value;
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
        launch->cooperative = value->cooperative != 0;
    } else if (attribute->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
        launch->cluster[0] = value->clusterDim.x;
        launch->cluster[1] = value->clusterDim.y;
        launch->cluster[2] = value->clusterDim.z;
    } else if ((int)attribute->id == PREFERRED_CARVEOUT) {
        memcpy(&launch->carveout, value, sizeof launch->carveout);
    } else if (attribute->id == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW) {
        JB_PUSH(&take->arena, take->recording.remarks,
                "The program launches it with a policy for the L2, which the replay lacks.");
    } else if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
               value->programmaticStreamSerializationAllowed) {
        JB_PUSH(&take->arena, take->recording.remarks,
                "In the program it may overlap the kernel before it; the replay runs it alone.");
    }
}

static jb_launch_parameters read_launch(jb_take *take, const jb_driver_call *call)
{
    jb_launch *launch = &take->recording.launch;
    jb_launch_parameters plain = {0};
    launch->carveout = -1;
    launch->cooperative = jb_string_starts(call->name, "cuLaunchCooperativeKernel");
    if (is_extended(call)) {
        const jb_extended_launch_parameters *given = call->parameters;
        const CUlaunchConfig *config = given->config;
        plain = (jb_launch_parameters){given->function,
                                       {config->gridDimX, config->gridDimY, config->gridDimZ},
                                       {config->blockDimX, config->blockDimY, config->blockDimZ},
                                       config->sharedMemBytes,
                                       config->hStream,
                                       given->values,
                                       given->extra};
        for (unsigned i = 0; i < config->numAttrs; i++)
            read_attribute(take, &config->attrs[i]);
    } else {
        memcpy(&plain, call->parameters,
               launch->cooperative ? offsetof(jb_launch_parameters, extra) : sizeof plain);
    }
    for (int i = 0; i < 3; i++) {
        launch->grid[i] = plain.grid[i];
        launch->block[i] = plain.block[i];
    }
    launch->shared = plain.shared;
    return plain;
}

// Libraries such as cuBLAS give all parameters as one buffer.
static jb_bytes find_packed(void **extra)
{
    jb_bytes packed = {0};
    for (; extra && (uintptr_t)extra[0] != CU_LAUNCH_PARAM_END_AS_INT; extra += 2) {
        if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
            packed.data = extra[1];
        else if ((uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT)
            packed.size = *(size_t *)extra[1];
    }
    return packed;
}

static void read_parameters(jb_take *take, const jb_launch_parameters *launch)
{
    jb_bytes packed = find_packed(launch->extra);
    size_t offset, size;
    for (size_t i = 0;
         take->driver->FuncGetParamInfo(launch->function, i, &offset, &size) == CUDA_SUCCESS ||
         take->driver->KernelGetParamInfo((CUkernel)launch->function, i, &offset, &size) ==
             CUDA_SUCCESS;
         i++) {
        char *bytes = jb_arena_alloc(&take->arena, size, 1);
        if (launch->values)
            memcpy(bytes, launch->values[i], size);
        else if (packed.data && offset < packed.size)
            memcpy(bytes, (const char *)packed.data + offset,
                   size < packed.size - offset ? size : packed.size - offset);
        JB_PUSH(&take->arena, take->recording.parameters, (jb_bytes){bytes, size});
    }
}

static bool read_before(jb_take *take, const jb_driver_call *call)
{
    jb_launch_parameters launch = read_launch(take, call);
    read_parameters(take, &launch);
    take->tensors = jb_ranges_of_tensors(&take->arena, take->recorder->folder);
    take->mappings = jb_ranges_of_mappings(&take->arena);
    if (!jb_take_check(take, take->driver->CtxSynchronize(), "the work before it") ||
        !jb_take_variables(take))
        return false;
    JB_EACH (parameter, take->recording.parameters)
        if (!jb_take_reach(take, *parameter))
            return false;
    return jb_take_save_before(take) && jb_take_objects(take);
}

jb_take *jb_take_begin(jb_recorder *recorder, jb_name_match match, const jb_driver_call *call,
                       bool in_graph)
{
    const char *fault;
    jb_arena arena = {0};
    jb_take *take = JB_NEW(&arena, jb_take);
    *take = (jb_take){recorder, jb_recorder_driver_load(&fault), match, arena,
                      .launched = jb_launched_by(call)};
    take->recording.symbol = jb_string_copy(&take->arena, call->symbol);
    if (!take->driver)
        take->recording.refusal = fault;
    else if (in_graph) // waiting for the GPU now would spoil the program's graph
        take->recording.refusal = "it is launched inside a graph, or while one is being made. "
                                  "Capture a launch outside one, such as a warm-up's";
    else
        (void)read_before(take, call); // a refusal is saved like a recording
    take->began = jb_clock_seconds();
    return take;
}

static bool read_function(jb_take *take)
{
    CUfunction function = jb_function_of(take->driver, take->launched);
    jb_launch *launch = &take->recording.launch;
    int registers, carveout, cluster[3] = {0};
    if (!JB_TAKE_CUDA(take, FuncGetAttribute, &registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function) ||
        !JB_TAKE_CUDA(take, FuncGetAttribute, &carveout,
                      CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, function))
        return false;
    take->recording.registers = registers;
    launch->carveout = launch->carveout < 0 ? carveout : launch->carveout;
    for (int i = 0; i < 3 && !launch->cluster[2]; i++)
        if (take->driver->FuncGetAttribute(&cluster[i],
                                           CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i,
                                           function) == CUDA_SUCCESS) // older GPUs have no clusters
            launch->cluster[i] = cluster[i];
    return true;
}

static bool read_after(jb_take *take, CUresult result)
{
    if (!jb_take_check(take, result, "the launch") ||
        !jb_take_check(take, take->driver->CtxSynchronize(), "the kernel"))
        return false;
    take->recording.seconds = jb_clock_seconds() - take->began;
    return read_function(take) && jb_take_module(take) && jb_take_save_after(take);
}

void jb_take_end(jb_take *take, CUresult result)
{
    jb_error ignored; // capture finds the file missing
    if (!take->recording.refusal)
        (void)read_after(take, result);
    (void)jb_record_save(
        jb_recording_path(&take->arena, take->recorder->folder, take->match, "recording"),
        &jb_recording_shape, &take->recording, &ignored);
    jb_arena arena = take->arena;
    jb_arena_free(&arena);
}
