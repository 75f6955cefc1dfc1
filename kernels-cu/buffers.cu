// Fills a buffer, zeroes it, or converts another into it, for any floating-point types.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum class Op { fill, zero, convert };

template <class T, int Width> struct alignas(Width * sizeof(T)) Pack {
    T lanes[Width];
};

template <Op op, int Width, class Out, class In>
__device__ void write_pack(Out *out, const In *in, float value, size_t i)
{
    Pack<In, Width> from;
    Pack<Out, Width> to;
    if (op == Op::convert)
        from = *(const Pack<In, Width> *)(in + i);
    for (int k = 0; k < Width; k++)
        to.lanes[k] = Out(op == Op::convert ? float(from.lanes[k]) : op == Op::fill ? value : 0.f);
    *(Pack<Out, Width> *)(out + i) = to;
}

// A thread writes Width elements in one access. The narrower the type, the more that matters.
template <Op op, int Width, class Out, class In>
__global__ void write_buffer(Out *out, const In *in, float value, size_t n)
{
    size_t i = Width * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);
    if (i + Width <= n)
        write_pack<op, Width>(out, in, value, i);
    else
        for (; i < n; i++)
            write_pack<op, 1>(out, in, value, i);
}
