// Forward FFTs of a batch of complex signals that lie end to end. Their length is a power of two.

__device__ float2 operator+(float2 a, float2 b)
{
    return {a.x + b.x, a.y + b.y};
}

__device__ float2 operator-(float2 a, float2 b)
{
    return {a.x - b.x, a.y - b.y};
}

// z * exp(-2 pi i k / n)
__device__ float2 twiddle(float2 z, int k, int n)
{
    float sine, cosine;
    sincospif(-2.f * k / n, &sine, &cosine);
    return {z.x * cosine - z.y * sine, z.x * sine + z.y * cosine};
}

// One pass of Stockham's FFT, which joins transforms of length `done` in pairs. It suits any n,
// but each of the log2(n) passes goes through device memory.
__global__ void fft_stockham_pass(float2 *out, const float2 *in, int n, int done, int samples)
{
    int pair = blockIdx.x * blockDim.x + threadIdx.x;
    if (pair >= samples / 2)
        return;
    int j = pair & (n / 2 - 1), k = j & (done - 1), signal = 2 * (pair - j);
    float2 a = in[signal + j], b = twiddle(in[signal + j + n / 2], k, 2 * done);
    out[signal + 2 * j - k] = a + b;
    out[signal + 2 * j - k + done] = a - b;
}

// A block keeps one signal in shared memory, in bit-reversed order, through all the passes.
template <int N> __global__ void fft_radix2(float2 *out, const float2 *in)
{
    __shared__ float2 data[N];
    for (int j = threadIdx.x; j < N; j += blockDim.x)
        data[__brev(j) >> (__clz(N) + 1)] = in[blockIdx.x * N + j];
    __syncthreads();
    for (int done = 1; done < N; done *= 2) {
        for (int j = threadIdx.x; j < N / 2; j += blockDim.x) {
            int k = j & (done - 1), at = 2 * j - k;
            float2 a = data[at], b = twiddle(data[at + done], k, 2 * done);
            data[at] = a + b;
            data[at + done] = a - b;
        }
        __syncthreads();
    }
    for (int j = threadIdx.x; j < N; j += blockDim.x)
        out[blockIdx.x * N + j] = data[j];
}

// Joining four at a time halves the passes, and Stockham's order needs no bit reversal.
// N is a power of four, and the block has N / 4 threads.
template <int N> __global__ void __launch_bounds__(N / 4) fft_radix4(float2 *out, const float2 *in)
{
    __shared__ float2 data[N];
    int j = threadIdx.x;
#pragma unroll
    for (int done = 1; done < N; done *= 4) {
        const float2 *from = done == 1 ? in + blockIdx.x * N : data;
        float2 *to = done == N / 4 ? out + blockIdx.x * N : data;
        int k = j & (done - 1), at = 4 * j - 3 * k;
        float2 a = from[j], b = twiddle(from[j + N / 4], k, 4 * done);
        float2 c = twiddle(from[j + N / 2], 2 * k, 4 * done);
        float2 d = twiddle(from[j + 3 * N / 4], 3 * k, 4 * done);
        float2 turned = {b.y - d.y, d.x - b.x}; // -i (b - d)
        __syncthreads();
        to[at] = (a + c) + (b + d);
        to[at + done] = (a - c) + turned;
        to[at + 2 * done] = (a + c) - (b + d);
        to[at + 3 * done] = (a - c) - turned;
        __syncthreads();
    }
}

// The reference works from the definition, in double precision. To be affordable it splits a signal
// into `ways` interleaved parts, transforms each, and then combines them.

// The sum over j < count of x[j * stride] * exp(-2 pi i j k / n), by Horner's rule.
template <class T> __device__ double2 dft_sum(const T *x, int stride, int count, int k, int n)
{
    double sine, cosine;
    sincospi(-2.0 * k / n, &sine, &cosine);
    double2 sum = {0, 0};
    for (int j = count - 1; j >= 0; j--)
        sum = {sum.x * cosine - sum.y * sine + x[j * stride].x,
               sum.x * sine + sum.y * cosine + x[j * stride].y};
    return sum;
}

__global__ void dft_parts(double2 *parts, const float2 *in, int n, int ways, int samples)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = i % n, length = n / ways;
    if (i < samples)
        parts[i] = dft_sum(in + (i - k) + k / length, ways, length, k % length, length);
}

__global__ void dft_combine(float2 *out, const double2 *parts, int n, int ways, int samples)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, k = i % n, length = n / ways;
    if (i < samples) {
        double2 sum = dft_sum(parts + (i - k) + k % length, length, ways, k, n);
        out[i] = {(float)sum.x, (float)sum.y};
    }
}
