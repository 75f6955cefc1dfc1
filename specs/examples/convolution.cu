// A one-dimensional convolution, with zeros beyond the ends. The spec defines RADIUS.

// A warp's threads all want the same tap at once, which is what constant memory is good at.
__constant__ float filter[2 * RADIUS + 1];

__global__ void convolve(float *out, const float *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
#pragma unroll
    for (int shift = -RADIUS; shift <= RADIUS; shift++)
        if (i - shift >= 0 && i - shift < n)
            sum += filter[RADIUS + shift] * in[i - shift];
    out[i] = sum;
}
