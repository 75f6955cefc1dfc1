// A sum in one launch, with no atomics: the whole grid waits at a barrier between its two passes.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__device__ int warp_sum(int value)
{
    for (int half = 16; half > 0; half /= 2)
        value += __shfl_xor_sync(~0u, value, half);
    return value;
}

// `partial` has an element for each warp.
__global__ void grid_sum(int *total, int *partial, const int *in, int n)
{
    cg::grid_group grid = cg::this_grid();
    int thread = grid.thread_rank(), threads = grid.size(), sum = 0;
    for (int i = thread; i < n; i += threads)
        sum += in[i];
    sum = warp_sum(sum);
    if (thread % 32 == 0)
        partial[thread / 32] = sum;

    grid.sync();

    if (thread < 32) {
        sum = 0;
        for (int i = thread; i < threads / 32; i += 32)
            sum += partial[i];
        sum = warp_sum(sum);
        if (thread == 0)
            *total = sum;
    }
}
