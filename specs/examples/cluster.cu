// Divides each row by its sum. A cluster of blocks shares a row, and its blocks read one another's
// shared memory to get the sum. Needs sm_90 or later.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void normalize_rows(float *out, const float *in, int cols)
{
    __shared__ float block_sum;
    cg::cluster_group cluster = cg::this_cluster();
    size_t row = blockIdx.x / cluster.num_blocks();
    if (threadIdx.x == 0)
        block_sum = 0;
    __syncthreads();

    float sum = 0;
    for (int col = cluster.thread_rank(); col < cols; col += cluster.num_threads())
        sum += in[row * cols + col];
    for (int half = 16; half > 0; half /= 2)
        sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&block_sum, sum);
    cluster.sync();

    float row_sum = 0;
    for (int block = 0; block < cluster.num_blocks(); block++)
        row_sum += *cluster.map_shared_rank(&block_sum, block);
    cluster.sync(); // no block may end while another still reads its memory

    for (int col = cluster.thread_rank(); col < cols; col += cluster.num_threads())
        out[row * cols + col] = in[row * cols + col] / row_sum;
}
