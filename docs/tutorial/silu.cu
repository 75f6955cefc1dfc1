// SiLU on the GPU in two ways, with a CPU version and a main().
#include <cmath>
#include <cstdio>
#include <vector>

void silu_cpu(float *out, const float *in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] / (1 + std::exp(-(double)in[i]));
}

__device__ float activate(float x)
{
    return x / (1 + expf(-x));
}

__global__ void silu(float *out, const float *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = activate(in[i]);
}

// Four elements a thread.
__global__ void silu_wide(float4 *out, const float4 *in, int quads)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads)
        return;
    float4 x = in[i];
    out[i] = make_float4(activate(x.x), activate(x.y), activate(x.z), activate(x.w));
}

int main()
{
    const int n = 1 << 20, bytes = n * sizeof(float);
    std::vector<float> in(n, 0.5f), wanted(n), got(n);
    silu_cpu(wanted.data(), in.data(), n);
    float *data;
    if (cudaMalloc(&data, 2 * bytes) || cudaMemcpy(data, in.data(), bytes, cudaMemcpyHostToDevice))
        return 1;
    silu<<<n / 256, 256>>>(data + n, data, n);
    if (cudaMemcpy(got.data(), data + n, bytes, cudaMemcpyDeviceToHost))
        return 1;
    std::printf("CPU %g, GPU %g\n", wanted[0], got[0]);
}
