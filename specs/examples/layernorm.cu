// An ordinary program, with a CPU version of its kernel and a main(). jitbench takes it as it is.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

constexpr float epsilon = 1e-5f;

void layernorm_cpu(float *out, const float *in, const float *weight, const float *bias, int rows,
                   int cols)
{
    for (int row = 0; row < rows; row++, in += cols, out += cols) {
        double mean = 0, variance = 0;
        for (int col = 0; col < cols; col++)
            mean += (double)in[col] / cols;
        for (int col = 0; col < cols; col++)
            variance += (in[col] - mean) * (in[col] - mean) / cols;
        for (int col = 0; col < cols; col++)
            out[col] = (in[col] - mean) / std::sqrt(variance + epsilon) * weight[col] + bias[col];
    }
}

__device__ float warp_sum(float value)
{
    for (int half = 16; half > 0; half /= 2)
        value += __shfl_xor_sync(~0u, value, half);
    return value;
}

// A warp for each row.
__global__ void layernorm(float *out, const float *in, const float *weight, const float *bias,
                          int rows, int cols)
{
    size_t row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (row >= rows)
        return;
    in += row * cols;
    out += row * cols;
    int lane = threadIdx.x % 32;
    float sum = 0, squares = 0;
    for (int col = lane; col < cols; col += 32)
        sum += in[col];
    float mean = warp_sum(sum) / cols;
    for (int col = lane; col < cols; col += 32)
        squares += (in[col] - mean) * (in[col] - mean);
    float scale = rsqrtf(warp_sum(squares) / cols + epsilon);
    for (int col = lane; col < cols; col += 32)
        out[col] = (in[col] - mean) * scale * weight[col] + bias[col];
}

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

// Prints the largest difference between the two versions. The input's rows serve as weight and
// bias.
int main()
{
    const int rows = 64, cols = 768, bytes = rows * cols * sizeof(float);
    std::vector<float> in(rows * cols), wanted(in.size()), got(in.size());
    for (float &value : in)
        value = std::rand() / (float)RAND_MAX;
    layernorm_cpu(wanted.data(), in.data(), &in[0], &in[cols], rows, cols);

    float *gpu_in, *gpu_out;
    check(cudaMalloc(&gpu_in, bytes));
    check(cudaMalloc(&gpu_out, bytes));
    check(cudaMemcpy(gpu_in, in.data(), bytes, cudaMemcpyHostToDevice));
    layernorm<<<rows, 32>>>(gpu_out, gpu_in, gpu_in, gpu_in + cols, rows, cols);
    check(cudaGetLastError());
    check(cudaMemcpy(got.data(), gpu_out, bytes, cudaMemcpyDeviceToHost));

    float worst = 0;
    for (size_t i = 0; i < got.size(); i++)
        if (float error = std::fabs(got[i] - wanted[i]); error > worst || std::isnan(error))
            worst = error;
    std::printf("largest difference: %g\n", worst);
    return worst < 1e-4f ? 0 : 1;
}
