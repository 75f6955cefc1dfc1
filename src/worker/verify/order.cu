// Puts values in order: to find their median, and to compare outputs whose order is free.

// One pass of a radix search for the median size of the finite, nonzero values of `want` less
// `before`: by exponent, or, given an exponent, by the bits after it.
KERNEL jitbench_histogram(jb_view view, jb_operands in, int exponent, u64 *bins)
{
    __shared__ unsigned own[JB_HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < JB_HISTOGRAM_BINS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    FOR_EACH (index, view.values) {
        double size = jb_size_at(&view, in.want, in.before, jb_locate(&view, index));
        if (!isfinite(size) || size == 0 || !jb_counts(&view, in.valid, index))
            continue;
        int top = __double_as_longlong(size) >> (63 - 2 * JB_HISTOGRAM_BITS);
        if (exponent < 0 || top >> JB_HISTOGRAM_BITS == exponent)
            atomicAdd(&own[exponent < 0 ? top >> JB_HISTOGRAM_BITS : top % JB_HISTOGRAM_BINS], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < JB_HISTOGRAM_BINS; bin += blockDim.x)
        if (own[bin])
            atomicAdd(&bins[bin], (u64)own[bin]);
}

static __device__ bool comes_before(const jb_sort_keys &keys, u64 a, u64 b)
{
#pragma unroll 1
    for (int i = 0; i < keys.count; i++) {
        jb_encoding encoding = keys.items[i].encoding;
#pragma unroll 1
        for (int lane = 0; lane < keys.items[i].lanes; lane++) {
            int at = keys.items[i].offset + lane * encoding.size;
            u64 first = jb_sort_key(encoding, jb_load(encoding.size, a, at)),
                second = jb_sort_key(encoding, jb_load(encoding.size, b, at));
            if (first != second)
                return first < second;
        }
    }
    return false;
}

template <class T> static __device__ void exchange(byte *a, byte *b, long long bytes)
{
#pragma unroll 1
    for (long long i = 0; i < bytes / sizeof(T); i++) {
        T kept = ((T *)a)[i];
        ((T *)a)[i] = ((T *)b)[i];
        ((T *)b)[i] = kept;
    }
}

// One layer of a bitonic sort, in which every pair ascends, so that the count need be no power of
// two. Elements that are not valid go last, and `valid` moves with them.
KERNEL jitbench_sort(byte *data, byte *valid, long long count, long long stride,
                     long long partner_bits, jb_sort_keys keys)
{
    FOR_EACH (low, count) {
        long long high = low ^ partner_bits;
        if (high < low || high >= count || (valid && !valid[high]))
            continue;
        byte *a = data + low * stride, *b = data + high * stride;
        if (valid && !valid[low])
            exchange<byte>(valid + low, valid + high, 1);
        else if (!comes_before(keys, (u64)b, (u64)a))
            continue;
        if (stride % 4 == 0)
            exchange<unsigned>(a, b, stride);
        else
            exchange<byte>(a, b, stride);
    }
}
