// What the tool's own kernels share. One build serves every type, so formats are chosen at run
// time. A first run waits for these kernels, so they include no header and come in parts that
// compile side by side. Blocks are whole warps.

typedef unsigned long long u64;
typedef unsigned char byte;

#define KERNEL extern "C" __global__ void
#define FOR_EACH(index, count)                                                                     \
    _Pragma("unroll 1") for (long long index = blockIdx.x * (long long)blockDim.x + threadIdx.x;   \
                             index < (count); index += gridDim.x * (long long)blockDim.x)

static __device__ void tally_sum(u64 *total, u64 own)
{
    for (int distance = 16; distance; distance /= 2)
        own += __shfl_xor_sync(~0U, own, distance);
    if (own && threadIdx.x % 32 == 0)
        atomicAdd(total, own);
}

// Reading first spares nearly every thread its atomic.
static __device__ void tally_max(u64 *most, u64 own)
{
    if (own > *(volatile u64 *)most)
        atomicMax(most, own);
}

static __device__ void tally_misses(jb_tally *tally, const jb_tally &own)
{
    tally_sum(&tally->misses, own.misses);
    tally_max(&tally->first_miss, own.first_miss);
}
