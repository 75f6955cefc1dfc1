// out = factor * in. Each thread takes Each elements; the kernels differ in which.

// A run of its own, as on a CPU: each of a warp's accesses is scattered over many cache lines.
template <int Each>
__global__ void scale_chunked(float *out, const float *in, float factor, size_t n)
{
    size_t first = Each * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);
    for (size_t i = first; i < first + Each && i < n; i++)
        out[i] = factor * in[i];
}

// Neighbouring threads take neighbouring elements, and every load starts before the first store.
template <int Each>
__global__ void scale_coalesced(float *out, const float *in, float factor, size_t n)
{
    size_t first = Each * (blockIdx.x * (size_t)blockDim.x) + threadIdx.x;
    float values[Each];
    for (int k = 0; k < Each; k++)
        values[k] = first + k * blockDim.x < n ? in[first + k * blockDim.x] : 0;
    for (int k = 0; k < Each; k++)
        if (first + k * blockDim.x < n)
            out[first + k * blockDim.x] = factor * values[k];
}
