// out = max(in, 0)

// One element a thread.
__global__ void relu_scalar(float *out, const float *in, size_t n)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = fmaxf(in[i], 0);
}

enum Access {
    cached,        // ordinary loads and stores
    streaming,     // used once, so the caches may evict it first
    write_through, // stores go on through the L2
};

template <Access access> __device__ void relu_four(float *out, const float *in, size_t n)
{
    size_t i = 4 * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);
    if (i + 4 > n) {
        for (; i < n; i++)
            out[i] = fmaxf(in[i], 0);
        return;
    }
    const float4 *from = (const float4 *)(in + i);
    float4 *to = (float4 *)(out + i);
    float4 x = access == streaming ? __ldcs(from) : *from;
    float4 y = make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
    if (access == streaming)
        __stcs(to, y);
    else if (access == write_through)
        __stwt(to, y);
    else
        *to = y;
}

// Four elements a thread, in 16-byte accesses.
template <Access access> __global__ void relu_float4(float *out, const float *in, size_t n)
{
    relu_four<access>(out, in, n);
}

// The same, with the block's size promised to the compiler.
template <int Block>
__global__ void __launch_bounds__(Block) relu_bounded(float *out, const float *in, size_t n)
{
    relu_four<streaming>(out, in, n);
}
