// A 9 x 9 convolution of an n x n image, whose input has a border of 4 on each side.
// A block is BX x BY threads, and each thread makes TX x TY outputs. With STAGE, the block first
// copies its part of the input to shared memory.
constexpr int TAPS = 9, WIDE = BX * TX, TALL = BY * TY;

__constant__ float weights[TAPS * TAPS];

__global__ void __launch_bounds__(BX *BY)
    convolve(float *__restrict__ out, const float *__restrict__ in, int n)
{
    const int pitch = n + TAPS - 1;
    const float *corner = in + blockIdx.y * TALL * pitch + blockIdx.x * WIDE;
#if STAGE
    __shared__ float tile[TALL + TAPS - 1][WIDE + TAPS - 1];
    for (int y = threadIdx.y; y < TALL + TAPS - 1; y += BY)
        for (int x = threadIdx.x; x < WIDE + TAPS - 1; x += BX)
            tile[y][x] = corner[y * pitch + x];
    __syncthreads();
#define PIXEL(y, x) tile[y][x]
#else
#define PIXEL(y, x) corner[(y)*pitch + (x)]
#endif

    float sums[TY][TX] = {};
#pragma unroll 1
    for (int dx = 0; dx < TAPS; dx++)
#pragma unroll
        for (int dy = 0; dy < TAPS; dy++)
#pragma unroll
            for (int y = 0; y < TY; y++)
#pragma unroll
                for (int x = 0; x < TX; x++)
                    sums[y][x] += weights[dy * TAPS + dx] *
                                  PIXEL(threadIdx.y * TY + y + dy, threadIdx.x + x * BX + dx);
    for (int y = 0; y < TY; y++)
        for (int x = 0; x < TX; x++)
            out[(blockIdx.y * TALL + threadIdx.y * TY + y) * n + blockIdx.x * WIDE + threadIdx.x +
                x * BX] = sums[y][x];
}
