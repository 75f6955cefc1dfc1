// What the tool's own kernels share. One build serves every type, so formats are chosen at run
// time. A first run waits for these kernels, so they include no header and come in parts that
// compile side by side. Blocks are whole warps.

typedef unsigned long long u64;
typedef unsigned char byte;

#define KERNEL extern "C" __global__ void
#define FOR_EACH(index, count)                                                                     \
    _Pragma("unroll 1") for (long long index = blockIdx.x * (long long)blockDim.x + threadIdx.x;   \
                             index < (count); index += gridDim.x * (long long)blockDim.x)

// Every thread of the block calls it, and the first gets the answer; the others get 0. Atomics on
// one line take turns, so a block makes only one of each.
template <class T, class F> static __device__ T reduce_block(T own, F combine)
{
    __shared__ T warps[32];
    if (!__syncthreads_or(own != 0))
        return 0;
#pragma unroll 1
    for (int distance = 16; distance; distance /= 2)
        own = combine(own, __shfl_xor_sync(~0U, own, distance));
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = own;
    __syncthreads();
    if (threadIdx.x > 0)
        return 0;
#pragma unroll 1
    for (int warp = 1; warp < blockDim.x / 32; warp++)
        own = combine(own, warps[warp]);
    return own;
}

template <class T> static __device__ __noinline__ void tally_sum(T *total, T own)
{
    own = reduce_block(own, [](T a, T b) { return a + b; });
    if (own != 0)
        atomicAdd(total, own);
}

static __device__ __noinline__ void tally_block_max(u64 *most, u64 own)
{
    own = reduce_block(own, [](u64 a, u64 b) { return max(a, b); });
    if (own != 0)
        atomicMax(most, own);
}

// Reading first spares nearly every thread its atomic.
static __device__ __noinline__ void tally_max(u64 *most, u64 own)
{
    if (own > *(volatile u64 *)most)
        atomicMax(most, own);
}

// With the first miss go its `bytes` in `got` and in `wanted`, at `at`.
static __device__ __noinline__ void tally_misses(jb_tally *tally, u64 misses, u64 first_miss,
                                                 u64 got, u64 wanted, long long at, int bytes)
{
    tally_sum(&tally->misses, misses);
    if (!misses || first_miss < *(volatile u64 *)&tally->first_miss)
        return;
    tally_max(&tally->first_miss, first_miss);
#pragma unroll 1
    for (int done = 0; done < bytes; done += 2) {
        tally_max(&tally->got[done / 2], first_miss << 16 | jb_load(min(bytes, 2), got, at + done));
        tally_max(&tally->wanted[done / 2],
                  first_miss << 16 | jb_load(min(bytes, 2), wanted, at + done));
    }
}

// The band after the buffer comes first, and both count outward.
static __device__ byte *band_address(const jb_region &region, long long index)
{
    return (byte *)region.data +
           (index < region.band ? region.bytes + index : region.band - 1 - index);
}
