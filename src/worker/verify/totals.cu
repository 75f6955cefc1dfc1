// Figures of a whole buffer.

// One pass of a radix search for the median size of the finite, nonzero values: by exponent, or,
// given an exponent, by the bits after it.
KERNEL jitbench_histogram(jb_view view, const byte *values, int exponent, u64 *bins)
{
    __shared__ unsigned own[JB_HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < JB_HISTOGRAM_BINS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    FOR_EACH (index, view.values) {
        long long at = jb_locate(&view, index);
        double size = fabs(jb_bits_to_double(view.encoding, jb_load(&view, values, at)));
        double other =
            view.complex
                ? jb_bits_to_double(view.encoding, jb_load(&view, values, at + view.encoding.size))
                : 0;
        if (!isfinite(size) || !isfinite(other) || (size == 0 && other == 0))
            continue;
        int top = __double_as_longlong(view.complex ? jb_norm(size, other) : size) >>
                  (63 - 2 * JB_HISTOGRAM_BITS);
        if (exponent < 0 || top >> JB_HISTOGRAM_BITS == exponent)
            atomicAdd(&own[exponent < 0 ? top >> JB_HISTOGRAM_BITS : top % JB_HISTOGRAM_BINS], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < JB_HISTOGRAM_BINS; bin += blockDim.x)
        if (own[bin])
            atomicAdd(&bins[bin], (u64)own[bin]);
}

KERNEL jitbench_sum(jb_view view, const byte *values, jb_tally *tally)
{
    double real = 0;
    u64 integer = 0;
    FOR_EACH (index, view.values) {
        u64 bits = jb_load(&view, values, jb_locate(&view, index));
        real += jb_bits_to_double(view.encoding, bits);
        integer += jb_bits_to_integer(view.encoding, bits);
    }
    for (int distance = 16; distance; distance /= 2)
        real += __shfl_xor_sync(~0U, real, distance);
    if (real != 0 && threadIdx.x % 32 == 0)
        atomicAdd(&tally->real_sum, real);
    tally_sum(&tally->integer_sum, integer);
}
