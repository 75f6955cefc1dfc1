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

// Sixteen cells a load; a dot product with ones adds four of them in one instruction.
__global__ void sum_packed(unsigned *sums, const unsigned char *cells, int count)
{
    const unsigned ones = 0x01010101;
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = first < count % 16 ? cells[count - 1 - first] : 0;
    for (int i = first; i < count / 16; i += gridDim.x * blockDim.x) {
        uint4 x = ((const uint4 *)cells)[i];
        sum = __dp4a(x.x, ones, __dp4a(x.y, ones, __dp4a(x.z, ones, __dp4a(x.w, ones, sum))));
    }
    store_warp_sum(sums, sum);
}
