// The sum of each row, by a block, with CUB.
#include <cub/block/block_reduce.cuh>

template <int Block, cub::BlockReduceAlgorithm algorithm>
__global__ void row_sums(float *sums, const float *in, int cols)
{
    using Reduce = cub::BlockReduce<float, Block, algorithm>;
    __shared__ typename Reduce::TempStorage storage;
    float sum = 0;
    for (int col = threadIdx.x; col < cols; col += Block)
        sum += in[(size_t)blockIdx.x * cols + col];
    sum = Reduce(storage).Sum(sum);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}
