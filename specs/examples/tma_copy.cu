// Copies a matrix, a tile a block, through shared memory with the tensor memory accelerator. One
// thread starts each transfer, and the hardware clips tiles at the edges. Needs sm_90 or later.
#include <cuda.h>

template <int Tile>
__global__ void copy_tiles(const __grid_constant__ CUtensorMap to,
                           const __grid_constant__ CUtensorMap from)
{
    __shared__ __align__(128) float tile[Tile * Tile];
    __shared__ unsigned long long barrier;
    unsigned tile_at = __cvta_generic_to_shared(tile),
             barrier_at = __cvta_generic_to_shared(&barrier);
    int x = blockIdx.x * Tile, y = blockIdx.y * Tile;

    // The barrier opens once this thread and all the tile's bytes have arrived.
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier_at) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier_at),
                 "n"(Tile * Tile * 4)
                 : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(tile_at),
                 "l"(&from), "r"(x), "r"(y), "r"(barrier_at)
                 : "memory");
    for (int open = 0; !open;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.s32 %0, "
                     "1, 0, p; }"
                     : "=r"(open)
                     : "r"(barrier_at)
                     : "memory");

    // The block must keep its shared memory until the store has read it.
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&to),
        "r"(x), "r"(y), "r"(tile_at)
        : "memory");
    asm volatile("cp.async.bulk.commit_group;");
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}
