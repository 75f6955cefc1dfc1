// The potential that n charges make at each other's places: all pairs, one reciprocal square root
// each. A thread works on OWN places, SPLIT threads share the charges for the same places, and the
// inner loop is unrolled UNROLL times. With STAGE, charges pass through shared memory.
__global__ void __launch_bounds__(BLOCK)
    potential(float *__restrict__ out, const float4 *__restrict__ charges, int n)
{
    const int lane = threadIdx.x % SPLIT;
    const int first = (blockIdx.x * BLOCK + threadIdx.x) / SPLIT * OWN;
    float4 places[OWN];
    float sums[OWN] = {};
    for (int k = 0; k < OWN; k++)
        places[k] = charges[first + k];

    for (int start = 0; start < n; start += BLOCK) {
#if STAGE
        __shared__ float4 group[BLOCK];
        __syncthreads();
        group[threadIdx.x] = charges[start + threadIdx.x];
        __syncthreads();
#else
        const float4 *group = charges + start;
#endif
        constexpr int unrolled = UNROLL;
#pragma unroll unrolled
        for (int j = 0; j < BLOCK / SPLIT; j++) {
            const float4 other = group[j * SPLIT + lane];
            for (int k = 0; k < OWN; k++) {
                const float x = other.x - places[k].x, y = other.y - places[k].y,
                            z = other.z - places[k].z;
                sums[k] += other.w * rsqrtf(x * x + y * y + z * z + 0.01f);
            }
        }
    }
    for (int k = 0; k < OWN; k++) {
        for (int distance = SPLIT / 2; distance > 0; distance /= 2)
            sums[k] += __shfl_xor_sync(0xffffffff, sums[k], distance);
        if (lane == 0)
            out[first + k] = sums[k];
    }
}
