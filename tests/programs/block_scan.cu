// All of CUB and some of Thrust, of which the kernel uses a little.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>

template <int Threads, int Items>
__global__ void running_totals(int *totals, const int *values)
{
    using Load = cub::BlockLoad<int, Threads, Items, cub::BLOCK_LOAD_TRANSPOSE>;
    using Scan = cub::BlockScan<int, Threads>;
    __shared__ union { typename Load::TempStorage load; typename Scan::TempStorage scan; } shared;
    int mine[Items];
    Load(shared.load).Load(values + blockIdx.x * Threads * Items, mine);
    __syncthreads();
    Scan(shared.scan).InclusiveSum(mine, mine);
    totals[blockIdx.x * Threads + threadIdx.x] = mine[Items - 1];
}

struct Buffers { thrust::device_vector<int> values, totals; };

int main()
{
    constexpr int threads = 128;
    int *values = nullptr;
    size_t bytes = 0;
    cudaMalloc(&values, threads * 4 * sizeof(int));
    running_totals<threads, 4><<<1, threads>>>(values, values);
    return bytes;
}
