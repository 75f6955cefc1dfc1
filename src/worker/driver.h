// The CUDA driver, loaded at run time. Only the GPU worker uses it.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "base/error.h"

// Each function is asked for at the version of its typedef, so that one binary works with CUDA 12
// and 13 drivers whichever headers built it.
// clang-format off
#define JB_DRIVER_FUNCTIONS(X) \
    X(Init, 2000) X(DriverGetVersion, 2020) X(GetErrorName, 6000) X(GetErrorString, 6000) \
    X(DeviceGet, 2000) X(DeviceGetCount, 2000) X(DeviceGetName, 2000) X(DeviceGetAttribute, 2000) \
    X(DeviceTotalMem, 3020) X(DeviceGetPCIBusId, 4010) X(DevicePrimaryCtxRetain, 7000) \
    X(CtxSetCurrent, 4000) X(ModuleLoadDataEx, 2010) X(ModuleUnload, 2000) \
    X(ModuleGetFunction, 2000) X(ModuleGetGlobal, 3020) X(FuncGetAttribute, 2020) \
    X(FuncSetAttribute, 9000) X(OccupancyMaxActiveBlocksPerMultiprocessor, 6050) \
    X(MemAlloc, 3020) X(MemFree, 3020) X(MemGetInfo, 3020) X(MemHostAlloc, 2020) \
    X(MemFreeHost, 2000) X(MemHostGetDevicePointer, 3020) X(MemcpyHtoDAsync, 3020) \
    X(MemcpyDtoHAsync, 3020) X(MemcpyDtoDAsync, 3020) X(MemsetD8Async, 3020) \
    X(StreamCreate, 2000) X(StreamSynchronize, 2000) X(StreamWaitEvent, 3020) \
    X(StreamBeginCapture, 10010) X(StreamEndCapture, 10000) X(EventCreate, 2000) \
    X(EventSynchronize, 2000) X(StreamDestroy, 4000) \
    X(EventRecord, 2000) X(EventElapsedTime, 2000) X(GraphInstantiateWithFlags, 11040) \
    X(GraphUpload, 11010) X(GraphLaunch, 10000) X(GraphDestroy, 10000) X(GraphExecDestroy, 10000) \
    X(CtxSynchronize, 2000) X(FuncGetModule, 11000) \
    X(LaunchKernelEx, 11060) X(TensorMapEncodeTiled, 12000) X(Array3DCreate, 3020) \
    X(ArrayDestroy, 2000) X(Memcpy3DAsync, 3020) X(TexObjectCreate, 5000) X(TexObjectDestroy, 5000)
// clang-format on

typedef struct jb_driver {
#define JB_DRIVER_MEMBER(name, version) PFN_cu##name##_v##version name;
    JB_DRIVER_FUNCTIONS(JB_DRIVER_MEMBER)
    CUresult (*CtxWaitEvent)(CUcontext context, CUevent event); // NULL before CUDA 12.5
    const char *path;                                           // set as soon as the library loads
} jb_driver;

// Loads $JITBENCH_DRIVER or libcuda.so.1, and initialises it.
bool jb_driver_load(jb_driver *driver, jb_error *error);

// "CUDA_ERROR_ILLEGAL_ADDRESS (an illegal memory access was encountered)", in a static buffer.
const char *jb_driver_describe(const jb_driver *driver, CUresult result);
