#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"
#include "worker/driver.h"
#include "worker/regions.h"

// NOLINTBEGIN(readability-non-const-parameter, performance-no-int-to-ptr): the driver's signatures
#pragma GCC diagnostic ignored "-Wunused-parameter"

enum {
    LARGEST_REAL_COPY = 1 << 22,
    MOST_SCRIPTS = 4096,
    EVENT_NS = 1500,
    SUPPORT_NS = 2000,
    HOT_NS = 5000000
};

struct CUfunc_st {
    struct CUfunc_st *next;
    double microseconds;
    char name[];
};

struct CUmod_st {
    struct CUfunc_st *functions;
    uint64_t hash;
    char variable[1 << 12];
};

struct CUevent_st {
    uint64_t time;
};

typedef struct operation {
    bool is_copy;
    double microseconds, waves;
} operation;

struct CUgraph_st {
    operation *operations;
    size_t count;
};

static struct {
    int device;
    uint64_t now, random;
    size_t allocated;
    CUresult sticky;
    standin_fault pending; // what the next check will find

    uint64_t hot_until; // the clock is lowered until then
    CUgraph capturing;
    uint64_t queued_script; // the last since results were fetched
    int launches[MOST_SCRIPTS];
} gpu = {.now = 1000};

double standin_number(const char *variable, double fallback)
{
    const char *text = getenv(variable);
    return text ? strtod(text, NULL) : fallback;
}

bool standin_is(const char *variable, const char *value)
{
    const char *text = getenv(variable);
    return text && strcmp(text, value) == 0;
}

static size_t memory_bytes(void)
{
    return (size_t)standin_number("STANDIN_MEMORY_MIB", 16384) << 20;
}

static void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

static void play(operation step)
{
    if (gpu.capturing) {
        CUgraph graph = gpu.capturing;
        graph->operations = checked(realloc(graph->operations, ++graph->count * sizeof step));
        graph->operations[graph->count - 1] = step;
        return;
    }
    gpu.random = gpu.random * 6364136223846793005U + 1442695040888963407U;
    double noise = standin_number("STANDIN_NOISE", 0.001) * sqrt(12) *
                   ((double)(gpu.random >> 11) * 0x1p-53 - 0.5);
    uint64_t start = gpu.now;
    gpu.now +=
        (uint64_t)llround(1e3 * (step.microseconds + standin_tracing_us(step.waves)) * (1 + noise));
    if (!step.is_copy)
        standin_trace(start, gpu.now);
}

static void hold(void)
{
    if (fclose(checked(fopen("held", "w"))) != 0)
        abort();
    for (int waited_ms = 0; waited_ms < 300000 && access("released", F_OK) != 0; waited_ms += 5)
        usleep(5000);
}

static void hold_at(const char *moment)
{
    if (standin_is("STANDIN_HOLD", moment))
        hold();
}

// Zeros miss, as does what an update started from, and an output while a wrong value is pending.
static void play_comparison(const jb_view *view, const jb_operands *in, jb_tally *tally)
{
    bool misses =
        !in->got || in->got == in->before || (in->want && gpu.pending == FAULT_WRONG_VALUE);
    *tally =
        (jb_tally){.values = (jb_bits)view->values, .wanted_finite = 1, .real_sum = in->got != 0};
    jb_count_miss(tally, misses && !standin_is("STANDIN_DATA", "zeros"), 0);
}

static void play_finding(standin_fault fault, jb_tally *tally)
{
    jb_count_miss(tally, gpu.pending == fault, 0);
    gpu.pending = gpu.pending == fault ? FAULT_NONE : gpu.pending;
}

static double clock_share(void)
{
    return gpu.now < gpu.hot_until ? 0.8 : 1;
}

static void play_reset(const jb_regions *regions)
{
    for (const jb_region *region = regions->items; region < regions->items + regions->count;
         region++) {
        size_t bytes = region->bytes <= LARGEST_REAL_COPY ? (size_t)region->bytes : 0;
        if (region->source)
            memmove((void *)region->data, (void *)region->source, bytes);
        if (region->band > 0 && region->band_poison != JB_NO_BYTE) // its last bytes are enough
            memset((char *)region->data - sizeof(double), region->band_poison, sizeof(double));
    }
}

static void play_support(const char *name, void **parameters)
{
    double microseconds = SUPPORT_NS / 1e3;
    if (strcmp(name, "compare") == 0 || strcmp(name, "compare_floats") == 0) {
        play_comparison(parameters[0], parameters[1], *(jb_tally **)parameters[4]);
    } else if (strcmp(name, "guards") == 0) {
        play_finding(FAULT_OVERRUN, *(jb_tally **)parameters[2]);
    } else if (strcmp(name, "changes") == 0) {
        play_finding(FAULT_CHANGED_INPUT, *(jb_tally **)parameters[2]);
    } else if (strcmp(name, "reset") == 0) {
        play_reset(parameters[0]);
    } else if (strcmp(name, "gate") == 0) {
        **(float **)parameters[4] = (float)(1.5 * clock_share());
        microseconds = (double)*(uint64_t *)parameters[3] / 1e3;
    } else if (strcmp(name, "spin") == 0) {
        hold_at("trial");
        **(jb_spin **)parameters[1] = (jb_spin){1.5, standin_is("STANDIN_NVML", "contended") ||
                                                             standin_is("STANDIN_NVML", "desktop")
                                                         ? 2000000
                                                         : 100};
    }
    play((operation){false, microseconds});
}

static void play_fault(standin_fault fault, bool in_company)
{
    if (fault == FAULT_ADDRESS || (fault == FAULT_IN_COMPANY && in_company))
        gpu.sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
    if (fault == FAULT_WATCHDOG)
        gpu.sticky = CUDA_ERROR_LAUNCH_TIMEOUT;
    if (fault == FAULT_HANG)
        sleep(60);
    if (fault == FAULT_ABORT)
        abort();
    for (int i = 0; i < (fault == FAULT_PRINT ? 100000 : fault == FAULT_FLOOD ? INT32_MAX : 0); i++)
        printf("the kernel says %d\n", i);
    if (fault == FAULT_WRONG_VALUE || fault == FAULT_OVERRUN || fault == FAULT_CHANGED_INPUT)
        gpu.pending = fault;
    if (fault == FAULT_RACE)
        gpu.pending = FAULT_WRONG_VALUE;
}

static void play_kernel(CUfunction function, void **parameters, double waves)
{
    double microseconds = function->microseconds;
    gpu.pending = gpu.pending == FAULT_WRONG_VALUE ? FAULT_NONE : gpu.pending;
    if (strstr(function->name, "scripted")) {
        int fault = *(int *)parameters[1], from_launch = *(int *)parameters[2];
        microseconds = *(double *)parameters[0];
        uint64_t script = hash_bytes((uint64_t)fault << 32 | (unsigned)from_launch, &microseconds,
                                     sizeof microseconds);
        int launch = gpu.launches[script % MOST_SCRIPTS]++;
        if (fault == FAULT_RACE ? launch == from_launch : fault && launch >= from_launch)
            play_fault((standin_fault)fault, gpu.queued_script && gpu.queued_script != script);
        gpu.queued_script = script;
        if (microseconds == standin_number("STANDIN_HOLD", NAN))
            hold();
    }
    standin_compute(function->name, parameters);
    if (strstr(function->name, "scripted"))
        standin_count(microseconds);
    FILE *log = getenv("STANDIN_LOG") ? checked(fopen(getenv("STANDIN_LOG"), "a")) : NULL;
    if (log && (fprintf(log, "%d %s %g\n", gpu.device, function->name, microseconds) < 0 ||
                fclose(log) != 0))
        abort();
    if (getenv("STANDIN_SLEEP"))
        usleep((useconds_t)standin_number("STANDIN_SLEEP", 0));
    bool heats = microseconds == standin_number("STANDIN_HEAT", NAN);
    play((operation){false, heats ? microseconds : microseconds / clock_share(), waves});
    if (heats)
        gpu.hot_until = gpu.now + HOT_NS;
}

static int attribute_value(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return 9;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return 100;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 4 << 20;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return 200 << 10;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 2048;
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return 1000000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return 4000;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return 1500000;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED: return standin_is("STANDIN_DRIVER", "integrated");
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return 65535;
    default: return 0;
    }
}

// An allocation starts with its size. Large ones are never touched, so they cost no real memory.
static CUresult MemAlloc(CUdeviceptr *address, size_t bytes)
{
    size_t *block = bytes <= memory_bytes() - gpu.allocated
                        ? calloc(1, 16 + (bytes <= 2 * (size_t)LARGEST_REAL_COPY
                                              ? bytes
                                              : 2 * (size_t)LARGEST_REAL_COPY))
                        : NULL;
    if (!block)
        return CUDA_ERROR_OUT_OF_MEMORY;
    gpu.allocated += *block = bytes;
    *address = (CUdeviceptr)(block + 2);
    return gpu.sticky;
}

static CUresult MemFree(CUdeviceptr address)
{
    size_t *block = (size_t *)address - 2;
    gpu.allocated -= *block;
    free(block);
    return gpu.sticky;
}

static CUresult copy(int direction, void *to, const void *from, size_t bytes)
{
    if (bytes <= LARGEST_REAL_COPY)
        memmove(to, from, bytes);
    play((operation){true, 1 + (double)bytes / (direction <= 2 ? 25e3 : 400e3)});
    return gpu.sticky;
}

static CUresult ModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                                 CUjit_option *options, void **values)
{
    enum { SECTION_TABLE_AT = 40 }; // in an ELF header; the code lies before that table
    if (standin_is("STANDIN_DRIVER", "old"))
        return CUDA_ERROR_INVALID_IMAGE;
    if (standin_is("STANDIN_DRIVER", "old_ptx") && memcmp(image, "\177ELF", 4) != 0)
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    uint64_t size = strlen(image);
    if (memcmp(image, "\177ELF", 4) == 0)
        memcpy(&size, (const char *)image + SECTION_TABLE_AT, sizeof size);
    *module = checked(calloc(1, sizeof **module));
    (*module)->hash = hash_bytes(1, image, size);
    return gpu.sticky;
}

static CUresult ModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    for (*function = module->functions; *function; *function = (*function)->next)
        if (strcmp((*function)->name, name) == 0)
            return gpu.sticky;
    *function = checked(calloc(1, sizeof **function + strlen(name) + 1));
    memcpy((*function)->name, name, strlen(name));
    (*function)->microseconds =
        10 + (double)(hash_bytes(module->hash, name, strlen(name)) % 1000) / 100;
    (*function)->next = module->functions;
    module->functions = *function;
    return gpu.sticky;
}

static CUresult ModuleUnload(CUmodule module)
{
    for (CUfunction next; module->functions; module->functions = next) {
        next = module->functions->next;
        free(module->functions);
    }
    free(module);
    return gpu.sticky;
}

static CUresult LaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                               void **extra)
{
    static const char own[] = "jitbench_";
    if (strncmp(function->name, own, strlen(own)) == 0)
        play_support(function->name + strlen(own), parameters);
    else if (!gpu.sticky)
        play_kernel(function, parameters, config->gridDimX * (config->blockDimX / (100 * 2048.0)));
    return CUDA_SUCCESS;
}

static CUresult GraphLaunch(CUgraphExec executable, CUstream stream)
{
    CUgraph graph = (CUgraph)executable;
    for (size_t i = 0; i < graph->count; i++)
        play(graph->operations[i]);
    return gpu.sticky;
}

static CUresult GetErrorName(CUresult result, const char **name)
{
    *name = result == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
            : result == CUDA_ERROR_NO_DEVICE     ? "CUDA_ERROR_NO_DEVICE"
                                                 : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

static CUresult Init(unsigned flags)
{
    gpu.random = (uint64_t)getpid();
    hold_at("start");
    return standin_number("STANDIN_DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

// clang-format off
#define CALL(name, parameters, ...) static CUresult name parameters { __VA_ARGS__; return gpu.sticky; }
static CUresult GetErrorString(CUresult result, const char **text) { *text = "scripted"; return CUDA_SUCCESS; }
CALL(DriverGetVersion, (int *version), *version = (int)standin_number("STANDIN_VERSION", 13000))
CALL(DeviceGet, (CUdevice *device, int ordinal), *device = ordinal)
CALL(DeviceGetCount, (int *count), *count = (int)standin_number("STANDIN_DEVICES", 1))
CALL(DeviceGetName, (char *name, int size, CUdevice device), snprintf(name, (size_t)size, "jitbench stand-in%s", getenv("STANDIN_NAME") ? getenv("STANDIN_NAME") : ""))
CALL(DeviceGetAttribute, (int *value, CUdevice_attribute attribute, CUdevice device), *value = attribute_value(attribute))
CALL(DeviceTotalMem, (size_t *bytes, CUdevice device), *bytes = memory_bytes())
CALL(DeviceGetPCIBusId, (char *address, int size, CUdevice device), snprintf(address, (size_t)size, "0000:%02x:00.0", device))
CALL(DevicePrimaryCtxRetain, (CUcontext *context, CUdevice device), if (standin_is("STANDIN_DRIVER", "busy")) return CUDA_ERROR_DEVICE_UNAVAILABLE; gpu.device = device; *context = (CUcontext)&gpu)
CALL(CtxSetCurrent, (CUcontext context), hold_at("context"))
CALL(ModuleGetGlobal, (CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name), *address = (CUdeviceptr)module->variable; *bytes = sizeof module->variable)
CALL(FuncGetAttribute, (int *value, CUfunction_attribute attribute, CUfunction function), *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : attribute == CU_FUNC_ATTRIBUTE_NUM_REGS ? 32 : 0)
CALL(FuncSetAttribute, (CUfunction function, CUfunction_attribute attribute, int value), (void)0)
CALL(OccupancyMaxActiveBlocksPerMultiprocessor, (int *blocks, CUfunction function, int threads, size_t shared), *blocks = threads < 64 ? 32 : 2048 / threads)
CALL(MemGetInfo, (size_t *available, size_t *total), *available = memory_bytes() - gpu.allocated; *total = memory_bytes())
CALL(MemHostAlloc, (void **memory, size_t bytes, unsigned flags), *memory = checked(calloc(1, bytes)))
CALL(MemFreeHost, (void *memory), free(memory))
CALL(MemHostGetDevicePointer, (CUdeviceptr *address, void *memory, unsigned flags), *address = (CUdeviceptr)memory)
CALL(MemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t bytes, CUstream stream), copy(1, (void *)to, from, bytes))
CALL(MemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t bytes, CUstream stream), gpu.queued_script = 0; copy(2, to, (void *)from, bytes))
CALL(MemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream), copy(8, (void *)to, (void *)from, bytes))
CALL(MemsetD8Async, (CUdeviceptr to, unsigned char byte, size_t bytes, CUstream stream), memset((void *)to, byte, bytes <= LARGEST_REAL_COPY ? bytes : 0))
CALL(StreamCreate, (CUstream *stream, unsigned flags), *stream = (CUstream)&gpu)
CALL(StreamDestroy, (CUstream stream), (void)0)
CALL(StreamSynchronize, (CUstream stream), (void)0)
CALL(StreamWaitEvent, (CUstream stream, CUevent event, unsigned flags), (void)0)
CALL(StreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode), gpu.capturing = checked(calloc(1, sizeof *gpu.capturing)))
CALL(StreamEndCapture, (CUstream stream, CUgraph *graph), *graph = gpu.capturing; gpu.capturing = NULL)
CALL(EventCreate, (CUevent *event, unsigned flags), *event = checked(calloc(1, sizeof **event)))
CALL(EventRecord, (CUevent event, CUstream stream), event->time = gpu.now + EVENT_NS; gpu.now += 2 * (uint64_t)EVENT_NS)
CALL(CtxSynchronize, (void), (void)0)
CALL(FuncGetModule, (CUmodule *module, CUfunction function), *module = NULL)
CALL(EventSynchronize, (CUevent event), (void)0)
CALL(EventElapsedTime, (float *milliseconds, CUevent start, CUevent end), *milliseconds = (float)((double)(end->time - start->time) / 1e6))
CALL(GraphInstantiateWithFlags, (CUgraphExec *executable, CUgraph graph, unsigned long long flags), *executable = (CUgraphExec)graph)
CALL(GraphUpload, (CUgraphExec executable, CUstream stream), (void)0)
CALL(GraphDestroy, (CUgraph graph), (void)0)
CALL(GraphExecDestroy, (CUgraphExec executable), free(((CUgraph)executable)->operations); free(executable))
CALL(Array3DCreate, (CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape), *array = checked(malloc(1)))
CALL(ArrayDestroy, (CUarray array), free(array))
CALL(Memcpy3DAsync, (const CUDA_MEMCPY3D *what, CUstream stream), (void)0)
CALL(TexObjectCreate, (CUtexObject *object, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *reading, const CUDA_RESOURCE_VIEW_DESC *view), *object = 1)
CALL(TexObjectDestroy, (CUtexObject object), (void)0)
CALL(TensorMapEncodeTiled, (CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address, const cuuint64_t *dims, const cuuint64_t *strides,
     const cuuint32_t *box, const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
     CUtensorMapFloatOOBfill fill), memset(map, 0, sizeof *map))
// clang-format on

CUresult cuGetProcAddress_v2(const char *wanted, void **address, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *found)
{
    // Assigning them to the product's table checks each signature.
#define ASSIGN(name, version) .name = (name),
    static const jb_driver table = {JB_DRIVER_FUNCTIONS(ASSIGN)};
#define ENTRY(name, version) {"cu" #name, &table.name},
    static const struct {
        const char *name;
        const void *pointer;
    } entries[] = {JB_DRIVER_FUNCTIONS(ENTRY)};
    if (standin_is("STANDIN_DRIVER", "stub"))
        return CUDA_ERROR_STUB_LIBRARY;
    for (size_t i = 0; i < JB_COUNT(entries); i++) {
        if (strcmp(entries[i].name, wanted) == 0) {
            memcpy(address, entries[i].pointer, sizeof *address);
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_NOT_FOUND;
}
// NOLINTEND(readability-non-const-parameter, performance-no-int-to-ptr)
