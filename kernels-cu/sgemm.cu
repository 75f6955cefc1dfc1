// c = a * b for row-major matrices: a is m x k, b is k x n.

// A thread for each element of c: two loads from device memory for each multiply-add.
__global__ void sgemm_naive(float *c, const float *a, const float *b, int m, int n, int k)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

__device__ float at_or_zero(const float *matrix, int row, int col, int rows, int cols)
{
    return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

// The block stages tiles in shared memory, so each load from device memory serves Tile threads.
template <int Tile>
__global__ void sgemm_shared(float *c, const float *a, const float *b, int m, int n, int k)
{
    __shared__ float a_tile[Tile][Tile], b_tile[Tile][Tile];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
    float sum = 0;
    for (int start = 0; start < k; start += Tile) {
        a_tile[y][x] = at_or_zero(a, row, start + x, m, k);
        b_tile[y][x] = at_or_zero(b, start + y, col, k, n);
        __syncthreads();
        for (int i = 0; i < Tile; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

// Where a thread's p-th row or column lies in the tile. Threads take runs of four in turn, so that
// they read shared memory 16 bytes at a time without bank conflicts.
__device__ int place(int p, int thread, int threads)
{
    return (p / 4 * threads + thread) * 4 + p % 4;
}

// Each thread keeps Patch x Patch sums in registers, so each value that it reads from shared memory
// serves Patch multiply-adds. The block makes Rows x Cols of c, Depth terms at a time.
template <int Rows, int Cols, int Depth, int Patch>
__global__ void __launch_bounds__(Rows / Patch * (Cols / Patch))
    sgemm_registers(float *c, const float *a, const float *b, int m, int n, int k)
{
    constexpr int across = Cols / Patch, down = Rows / Patch, threads = across * down;
    static_assert(Patch % 4 == 0 && Rows * Depth % threads == 0 && Cols * Depth % threads == 0);
    __shared__ __align__(16) float a_tile[Depth][Rows + 4], b_tile[Depth][Cols];
    int x = threadIdx.x % across, y = threadIdx.x / across;
    int top = blockIdx.y * Rows, left = blockIdx.x * Cols;
    float sums[Patch][Patch] = {};

    for (int start = 0; start < k; start += Depth) {
#pragma unroll
        for (int first = 0; first < Rows * Depth; first += threads) {
            int row = (first + threadIdx.x) / Depth, i = (first + threadIdx.x) % Depth;
            a_tile[i][row] = at_or_zero(a, top + row, start + i, m, k);
        }
#pragma unroll
        for (int first = 0; first < Cols * Depth; first += threads) {
            int i = (first + threadIdx.x) / Cols, col = (first + threadIdx.x) % Cols;
            b_tile[i][col] = at_or_zero(b, start + i, left + col, k, n);
        }
        __syncthreads();
#pragma unroll 4
        for (int i = 0; i < Depth; i++)
            for (int p = 0; p < Patch; p++)
                for (int q = 0; q < Patch; q++)
                    sums[p][q] += a_tile[i][place(p, y, down)] * b_tile[i][place(q, x, across)];
        __syncthreads();
    }

#pragma unroll
    for (int p = 0; p < Patch; p++) {
        for (int q = 0; q < Patch; q++) {
            int row = top + place(p, y, down), col = left + place(q, x, across);
            if (row < m && col < n)
                c[row * n + col] = sums[p][q];
        }
    }
}
