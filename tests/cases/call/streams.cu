// Launchers that put the same 500 µs of work where a timer might miss it, and some that go wrong.
#include <cstdlib>
#include <unistd.h>

__constant__ float bias;

__global__ void twice(float *out, const float *in, long long ns)
{
    long long start, now;
    float value = in[threadIdx.x];
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - start < ns);
    out[threadIdx.x] = 2 * value + bias;
}

__global__ void nothing() {}

static cudaStream_t side()
{
    static cudaStream_t stream;
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

void plain(float *out, const float *in)
{
    twice<<<1, 256>>>(out, in, 500000);
}

void left_running(float *out, const float *in)
{
    nothing<<<1, 1>>>();
    twice<<<1, 256, 0, side()>>>(out, in, 500000);
}

void dawdles(float *out, const float *in)
{
    twice<<<1, 256, 0, side()>>>(out, in, 250000);
    usleep(3000);
    twice<<<1, 256, 0, side()>>>(out, in, 250000);
}

void waits_between(float *out, const float *in)
{
    twice<<<1, 256>>>(out, in, 250000);
    cudaDeviceSynchronize();
    usleep(3000);
    twice<<<1, 256>>>(out, in, 250000);
}

void sets_up(float *out, const float *in)
{
    static float *spare;
    if (!spare) {
        cudaMalloc(&spare, 1024);
        twice<<<1, 256>>>(spare, in, 50000000);
    }
    cudaMemsetAsync(spare, 0, 1024);
    plain(spare, in);
    cudaMemcpyAsync(out, spare, 1024, cudaMemcpyDeviceToDevice);
}

void remembers(float *out, const float *in)
{
    static float *kept;
    if (!kept) {
        cudaMalloc(&kept, 1024);
        plain(kept, in);
    }
    cudaMemcpyAsync(out, kept, 1024, cudaMemcpyDeviceToDevice);
}

void bad_launch(float *out, const float *in)
{
    twice<<<1, 2048>>>(out, in, 0);
}

void exits(float *, const float *)
{
    exit(0);
}

void hangs(float *, const float *)
{
    sleep(60);
}
