// Adds amounts to cells of a cubic grid. Several updates may name one cell.

struct alignas(16) Update {
    int x, y, z, amount;

    __device__ int cell(int side) const
    {
        return (z * side + y) * side + x;
    }
};

// Read, add, and retry if another thread got in between: two trips to memory at least.
__global__ void update_swap(int *cells, const Update *updates, int side, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Update update = updates[i];
    int *cell = cells + update.cell(side), found = *cell, assumed;
    do {
        assumed = found;
        found = atomicCAS(cell, assumed, assumed + update.amount);
    } while (found != assumed);
}

// The L2 does the addition, and the thread does not wait for it.
__global__ void update_add(int *cells, const Update *updates, int side, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    Update update = updates[i];
    atomicAdd(cells + update.cell(side), update.amount);
}

// The reference needs no atomics: every thread reads every update, and each cell has one owner.
__global__ void update_reference(int *cells, const Update *updates, int side, int count)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    for (int i = 0; i < count; i++) {
        int cell = updates[i].cell(side);
        if (cell % threads == thread)
            cells[cell] += updates[i].amount;
    }
}
