// Only a call gives default arguments. A launch from the device asks these two for a block to write
// its parameters into, and then to start the kernel.
__device__ __align__(256) char jitbench_block[32768];
#undef __cudaCDP2GetParameterBufferV2
#undef __cudaCDP2LaunchDeviceV2
extern "C" __device__ void *__cudaCDP2GetParameterBufferV2(void *, dim3, dim3, unsigned)
{
    return jitbench_block;
}
extern "C" __device__ cudaError_t __cudaCDP2LaunchDeviceV2(void *, cudaStream_t)
{
    return cudaSuccess;
}
