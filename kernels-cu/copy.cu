// out = in

// One element a thread.
__global__ void copy_scalar(float *out, const float *in, size_t n)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
}

// Each 16-byte loads a thread, all in flight before the first store.
template <int Each> __global__ void copy_float4(float *out, const float *in, size_t n)
{
    size_t first = Each * (blockIdx.x * (size_t)blockDim.x) + threadIdx.x;
    float4 values[Each];
    for (int k = 0; k < Each; k++)
        if (first + k * blockDim.x < n / 4)
            values[k] = ((const float4 *)in)[first + k * blockDim.x];
    for (int k = 0; k < Each; k++)
        if (first + k * blockDim.x < n / 4)
            ((float4 *)out)[first + k * blockDim.x] = values[k];
    if (first < n % 4)
        out[n - 1 - first] = in[n - 1 - first];
}
