// Sums a grid of one-byte cells, and leaves a partial sum for each warp.

__device__ void store_warp_sum(unsigned *sums, unsigned sum)
{
    for (int half = 16; half > 0; half /= 2)
        sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0)
        sums[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = sum;
}

// A cell at a time: a warp's load brings only 32 bytes.
__global__ void sum_bytes(unsigned *sums, const unsigned char *cells, int count)
{
    unsigned sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += cells[i];
    store_warp_sum(sums, sum);
}

// A dot product with ones, in one instruction. It is __dp4a, which early NVRTC 12 lacks.
__device__ unsigned add_bytes(unsigned sum, unsigned four)
{
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(four), "r"(0x01010101));
    return sum;
}

// Sixteen cells a load, added four at a time.
__global__ void sum_packed(unsigned *sums, const unsigned char *cells, int count)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = first < count % 16 ? cells[count - 1 - first] : 0;
    for (int i = first; i < count / 16; i += gridDim.x * blockDim.x) {
        uint4 x = ((const uint4 *)cells)[i];
        sum = add_bytes(add_bytes(add_bytes(add_bytes(sum, x.w), x.z), x.y), x.x);
    }
    store_warp_sum(sums, sum);
}
