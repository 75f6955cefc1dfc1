// The driver that the program has loaded.
#include "base/file.h"
#include "base/library.h"
#include "capture/recorder/recorder.h"

static jb_recorder_driver driver;
static jb_error failure;

static void load(void)
{
#define SYMBOL(name, version, ...) {"cu" #name #version, offsetof(jb_recorder_driver, name)},
    static const jb_library_symbol symbols[] = {JB_RECORDER_DRIVER(SYMBOL)};
    const char *path = jb_environment_get("JITBENCH_DRIVER");
    void *library;
    if (jb_library_open(path ? path : "libcuda.so.1", &library, &failure) &&
        !jb_library_bind(library, symbols, JB_COUNT(symbols), &driver, &failure))
        jb_error_set(&failure, JB_EXIT_MACHINE, "that needs a driver for CUDA 12.4 or later");
}

const jb_recorder_driver *jb_recorder_driver_load(const char **fault)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load); // it has no errors
    *fault = failure.message;
    return failure.code == JB_EXIT_OK ? &driver : NULL;
}

bool jb_take_check(jb_take *take, CUresult result, const char *call)
{
    const char *name = NULL;
    return result == CUDA_SUCCESS ||
           JB_TAKE_REFUSE(take, "%s failed in the program, with %s", call,
                          take->driver->GetErrorName(result, &name) == CUDA_SUCCESS
                              ? name
                              : "an unknown error");
}

// The runtime passes a CUkernel where the driver's interface says CUfunction.
CUfunction jb_function_of(const jb_recorder_driver *cuda, CUfunction launched)
{
    size_t offset, size;
    CUfunction function;
    if (cuda->FuncGetParamInfo(launched, 0, &offset, &size) == CUDA_SUCCESS)
        return launched;
    return cuda->KernelGetFunction(&function, (CUkernel)launched) == CUDA_SUCCESS ? function
                                                                                  : launched;
}
