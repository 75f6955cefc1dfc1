#include "worker/driver.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/library.h"

static const struct {
    const char *name;
    int version;
    size_t offset;
} functions[] = {
#define ENTRY(name, version) {"cu" #name, version, offsetof(jb_driver, name)},
    JB_DRIVER_FUNCTIONS(ENTRY)};

const char *jb_driver_describe(const jb_driver *driver, CUresult result)
{
    static char text[256];
    const char *name, *meaning;
    if (driver->GetErrorName && driver->GetErrorString &&
        driver->GetErrorName(result, &name) == CUDA_SUCCESS &&
        driver->GetErrorString(result, &meaning) == CUDA_SUCCESS && name && meaning)
        snprintf(text, sizeof text, "%s (%s)", name, meaning);
    else
        snprintf(text, sizeof text, "CUDA error %d", (int)result);
    return text;
}

static bool bind(void *library, jb_driver *driver, jb_error *error)
{
    PFN_cuGetProcAddress_v12000 get_address;
    if (!jb_library_bind(library, &(jb_library_symbol){.name = "cuGetProcAddress_v2"}, 1,
                         &get_address, error))
        return JB_FAIL(error, JB_EXIT_MACHINE, "the driver %s is older than CUDA 12; update it",
                       driver->path);
    for (size_t i = 0; i < JB_COUNT(functions); i++) {
        void *address = NULL;
        CUdriverProcAddressQueryResult found;
        CUresult result = get_address(functions[i].name, &address, functions[i].version,
                                      CU_GET_PROC_ADDRESS_LEGACY_STREAM, &found);
        if (result == CUDA_ERROR_STUB_LIBRARY)
            return JB_FAIL(
                error, JB_EXIT_MACHINE,
                "%s is the toolkit's stub, not a driver; take its folder off LD_LIBRARY_PATH",
                driver->path);
        if (result != CUDA_SUCCESS || !address)
            return JB_FAIL(error, JB_EXIT_MACHINE, "the driver %s lacks %s; update it",
                           driver->path, functions[i].name);
        memcpy((char *)driver + functions[i].offset, &address, sizeof address);
    }
    void *address = NULL;
    CUdriverProcAddressQueryResult found;
    if (get_address("cuCtxWaitEvent", &address, 12050, CU_GET_PROC_ADDRESS_LEGACY_STREAM, &found) ==
        CUDA_SUCCESS)
        memcpy(&driver->CtxWaitEvent, &address, sizeof address);
    return true;
}

bool jb_driver_load(jb_driver *driver, jb_error *error)
{
    const char *chosen = jb_environment_get("JITBENCH_DRIVER"),
               *visible = getenv("CUDA_VISIBLE_DEVICES");
    void *library;
    if (!jb_library_open(chosen ? chosen : "libcuda.so.1", &library, error))
        return JB_FAIL(
            error, JB_EXIT_MACHINE,
            "there is no GPU to run on: the NVIDIA driver was not found on the library path (%s); "
            "install it, or give this container the GPU",
            error->message);
    driver->path = jb_library_path(library);
    if (!bind(library, driver, error))
        return false;
    CUresult result = driver->Init(0);
    return result == CUDA_SUCCESS ||
           JB_FAIL(error, JB_EXIT_MACHINE,
                   "there is no GPU to run on: the driver %s answers %s; check nvidia-smi%s%s",
                   driver->path, jb_driver_describe(driver, result),
                   visible ? ", and CUDA_VISIBLE_DEVICES=" : "", visible ? visible : "");
}
