// Compiled into the binary seeds: it has constant, shared and local memory, and a call.
__constant__ float gain = 2;

__device__ __noinline__ float pick(const float *values, int at)
{
    return gain * values[at];
}

extern "C" __global__ void first(float *out, int at)
{
    float local[4] = {out[0], out[1], out[2], out[3]};
    *out = pick(local, at);
}

__global__ void second(int *out)
{
    __shared__ int tile[32];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[0];
}
