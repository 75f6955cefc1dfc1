// Transposes a row-major matrix. A block of 32 x 8 threads takes a tile of 32 x 32.

constexpr int tile = 32, block_rows = 8;

// Reads run along rows, but each of a warp's writes lands in a different one.
__global__ void transpose_naive(float *out, const float *__restrict__ in, int rows, int cols)
{
    size_t col = blockIdx.x * tile + threadIdx.x, row = blockIdx.y * tile + threadIdx.y;
    for (int k = 0; k < tile; k += block_rows)
        if (row + k < rows && col < cols)
            out[col * rows + row + k] = in[(row + k) * cols + col];
}

// Turning the tile in shared memory lets writes run along rows too. With no padding, a column of
// the tile lies in one bank; one more word a row spreads it over all 32.
template <int Padding>
__global__ void transpose_tiled(float *out, const float *__restrict__ in, int rows, int cols)
{
    __shared__ float staged[tile][tile + Padding];
    size_t col = blockIdx.x * tile + threadIdx.x, row = blockIdx.y * tile + threadIdx.y;
    for (int k = 0; k < tile; k += block_rows)
        staged[threadIdx.y + k][threadIdx.x] =
            row + k < rows && col < cols ? in[(row + k) * cols + col] : 0;
    __syncthreads();
    col = blockIdx.x * tile + threadIdx.y;
    row = blockIdx.y * tile + threadIdx.x;
    for (int k = 0; k < tile; k += block_rows)
        if (col + k < cols && row < rows)
            out[(col + k) * rows + row] = staged[threadIdx.x][threadIdx.y + k];
}
