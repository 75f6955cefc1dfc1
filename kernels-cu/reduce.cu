// The sum of n floats. The kernels that add to *total need it zeroed first.

constexpr int block = 1024; // 32 warps

// Every thread adds its element to the total, so they all queue for one address.
__global__ void sum_atomic(float *total, const float *in, size_t n)
{
    size_t i = blockIdx.x * (size_t)block + threadIdx.x;
    if (i < n)
        atomicAdd(total, in[i]);
}

// A tree in shared memory leaves one atomic a block.
__global__ void sum_tree(float *total, const float *in, size_t n)
{
    __shared__ float sums[block];
    size_t i = blockIdx.x * (size_t)block + threadIdx.x;
    sums[threadIdx.x] = i < n ? in[i] : 0;
    for (int half = block / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}

__device__ float warp_sum(float value)
{
    for (int half = 16; half > 0; half /= 2)
        value += __shfl_down_sync(~0u, value, half);
    return value;
}

// Thread 0 gets the result.
__device__ float block_sum(float value)
{
    __shared__ float sums[32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();
    return threadIdx.x < 32 ? warp_sum(sums[threadIdx.x]) : 0;
}

// Warp shuffles add from register to register: one barrier in place of ten.
__global__ void sum_shuffle(float *total, const float *in, size_t n)
{
    size_t i = blockIdx.x * (size_t)block + threadIdx.x;
    float sum = block_sum(i < n ? in[i] : 0);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

// This thread's share of the input, whatever the grid's size.
__device__ float thread_sum(const float *in, size_t n)
{
    size_t first = blockIdx.x * (size_t)block + threadIdx.x;
    float sum = first < n % 4 ? in[n - 1 - first] : 0;
#pragma unroll 4
    for (size_t i = first; i < n / 4; i += gridDim.x * block) {
        float4 x = ((const float4 *)in)[i];
        sum += (x.x + x.y) + (x.z + x.w);
    }
    return sum;
}

// Each thread first adds many elements, 16 bytes at a time, so the loads are nearly all the work.
__global__ void sum_strided(float *total, const float *in, size_t n)
{
    float sum = block_sum(thread_sum(in, n));
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

// Leaves a sum for each block; a second launch of one block adds those. With no atomics the order
// of the additions, and so the rounding, is the same every time.
__global__ void sum_by_block(float *sums, const float *in, size_t n)
{
    float sum = block_sum(thread_sum(in, n));
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

// The reference shares no code with the others.
__global__ void sum_reference(float *total, const float *in, size_t n)
{
    double sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    atomicAdd(total, (float)sum);
}
