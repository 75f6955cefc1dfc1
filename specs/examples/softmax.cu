// The softmax of each row. A block is one warp, and takes one row.
__global__ void softmax(float *out, const float *in, int cols)
{
    in += (size_t)blockIdx.x * cols;
    out += (size_t)blockIdx.x * cols;

    // Taking away the largest value keeps exp from overflowing.
    float largest = in[0], sum = 0;
    for (int col = threadIdx.x; col < cols; col += 32)
        largest = fmaxf(largest, in[col]);
    for (int half = 16; half > 0; half /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, half));

    for (int col = threadIdx.x; col < cols; col += 32)
        sum += expf(in[col] - largest);
    for (int half = 16; half > 0; half /= 2)
        sum += __shfl_xor_sync(~0u, sum, half);

    for (int col = threadIdx.x; col < cols; col += 32)
        out[col] = expf(in[col] - largest) / sum;
}
