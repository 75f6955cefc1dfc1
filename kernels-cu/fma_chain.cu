// Applies x = a * x + b to each element, depth times.
//
// Each step must wait for the one before. A thread that advances several chains in turn can issue
// them back to back, and so reuse a and b without fetching them from the registers again.
template <int Chains>
__global__ void fma_chain(float *out, const float *in, float a, float b, int depth, size_t n)
{
    size_t first = Chains * (blockIdx.x * (size_t)blockDim.x) + threadIdx.x;
    float x[Chains];
    for (int k = 0; k < Chains; k++)
        x[k] = first + k * blockDim.x < n ? in[first + k * blockDim.x] : 0;
#pragma unroll 128
    for (int step = 0; step < depth; step++)
        for (int k = 0; k < Chains; k++)
            x[k] = a * x[k] + b;
    for (int k = 0; k < Chains; k++)
        if (first + k * blockDim.x < n)
            out[first + k * blockDim.x] = x[k];
}
