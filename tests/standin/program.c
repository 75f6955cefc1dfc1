// The stand-in's side of `capture`: what the recorder asks of the driver and of CUPTI, and calls
// with which tests/captured.py plays a program.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "capture/recorder/callbacks.h"
#include "standin.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
// NOLINTBEGIN(readability-non-const-parameter, performance-no-int-to-ptr): the driver's signatures

typedef enum place { ON_DEVICE, ON_HOST, MANAGED, ON_OTHER_DEVICE } place;

static struct {
    jb_callback_fn *callback;
    struct allocation {
        CUdeviceptr start;
        size_t bytes;
        place place;
    } allocations[16];
    size_t allocation_count, parameter_count;
    const size_t *parameter_sizes;
    int registers;
} program;

static const struct allocation *find(CUdeviceptr address)
{
    for (size_t i = 0; i < program.allocation_count; i++)
        if (address - program.allocations[i].start < program.allocations[i].bytes)
            return &program.allocations[i];
    return NULL;
}

void standin_start(void)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *library = path ? dlopen(path, RTLD_NOW) : NULL;
    int (*start)(void) = NULL;
    *(void **)&start = library ? dlsym(library, "InitializeInjection") : NULL;
    if (path && (!start || start() != 1))
        abort();
}

void *standin_allocate(size_t bytes, place where)
{
    void *memory = aligned_alloc(512, (bytes / 512 + 2) * 512);
    if (!memory)
        abort();
    program.allocations[program.allocation_count++] =
        (struct allocation){(CUdeviceptr)memory, bytes, where};
    return memset(memory, 0, bytes);
}

static void tell(int domain, uint32_t id, const void *data)
{
    if (program.callback)
        program.callback(NULL, domain, id, data);
}

void standin_call(const char *name)
{
    tell(JB_DOMAIN_DRIVER, 0, &(jb_driver_call){true, name, NULL, &(CUresult){CUDA_SUCCESS}});
}

// As with lazy loading, the module is loaded by the launch.
void standin_launch(const char *symbol, const struct jb_loaded_module *module, int registers,
                    size_t count, const size_t *sizes, void **values, unsigned blocks,
                    bool by_graph)
{
    jb_launch_parameters launch = {
        (CUfunction)&program, {blocks, 1, 1}, {64, 1, 1}, .values = values};
    jb_driver_call call = {false, by_graph ? "cuGraphLaunch" : "cuLaunchKernel", &launch,
                           &(CUresult){CUDA_SUCCESS}, symbol};
    program.parameter_count = count;
    program.parameter_sizes = sizes;
    program.registers = registers;
    tell(JB_DOMAIN_DRIVER, 0, &call);
    tell(JB_DOMAIN_RESOURCE, JB_RESOURCE_MODULE_LOADED, &(jb_module_event){.module = module});
    standin_compute(symbol, values);
    standin_trace_kernel(symbol, blocks);
    call.has_returned = true;
    tell(JB_DOMAIN_DRIVER, 0, &call);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *asked, void **answers,
                                CUdeviceptr address)
{
    const struct allocation *own = find(address);
    for (unsigned i = 0; own && i < count; i++) {
        if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(int *)answers[i] = own->place == ON_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        else
            *(int *)answers[i] =
                own->place ==
                (asked[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED ? MANAGED : ON_OTHER_DEVICE);
    }
    return CUDA_SUCCESS;
}

// clang-format off
int cuptiSubscribe(void **subscriber, jb_callback_fn *callback, void *unused) { program.callback = callback; return 0; }
int cuptiEnableDomain(uint32_t enable, void *subscriber, int domain) { return 0; }
int cuptiEnableCallback(uint32_t enable, void *subscriber, int domain, uint32_t id) { return 0; }

#define GIVES(...) { __VA_ARGS__; return CUDA_SUCCESS; }
#define FAILS { return CUDA_ERROR_INVALID_HANDLE; }
CUresult cuGetErrorName(CUresult result, const char **name) GIVES(*name = "CUDA_ERROR_UNKNOWN")
CUresult cuCtxSynchronize(void) GIVES((void)0)
CUresult cuCtxGetDevice(CUdevice *device) GIVES(*device = 0)
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) FAILS
CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size) GIVES(if (index >= program.parameter_count) FAILS *offset = 0; *size = program.parameter_sizes[index])
CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) GIVES(*function = (CUfunction)kernel)
CUresult cuFuncGetModule(CUmodule *module, CUfunction function) GIVES(*module = (CUmodule)function)
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute asked, CUfunction function) GIVES(*value = asked == CU_FUNC_ATTRIBUTE_NUM_REGS ? program.registers : -(asked == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT))
CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) FAILS
CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) GIVES(if (!find(address)) FAILS *start = find(address)->start; *bytes = find(address)->bytes)
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) GIVES(memcpy(to, (void *)from, bytes))
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) FAILS
CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array) FAILS
    // clang-format on
    // NOLINTEND(readability-non-const-parameter, performance-no-int-to-ptr)
