// The tool's own kernels. One build serves every type, so formats are chosen at run time, and it
// includes no header, so that it compiles quickly. Blocks are whole warps.

typedef unsigned long long u64;
typedef unsigned char byte;

#define KERNEL extern "C" __global__ void
#define FOR_EACH(index, count)                                                                     \
    _Pragma("unroll 1") for (long long index = blockIdx.x * (long long)blockDim.x + threadIdx.x;   \
                             index < (count); index += gridDim.x * (long long)blockDim.x)

static __device__ void tally_sum(u64 *total, u64 own)
{
    for (int distance = 16; distance; distance /= 2)
        own += __shfl_xor_sync(~0U, own, distance);
    if (own && threadIdx.x % 32 == 0)
        atomicAdd(total, own);
}

// Reading first spares nearly every thread its atomic.
static __device__ void tally_max(u64 *most, u64 own)
{
    if (own > *(volatile u64 *)most)
        atomicMax(most, own);
}

static __device__ u64 nanoseconds()
{
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __device__ long long locate(const jb_view &view, long long index)
{
    int size = view.scalar_size << view.complex, lanes = view.field.lanes;
    if ((long long)size * lanes == view.stride)
        return index * size;
    return index / lanes * view.stride + view.field.offset + index % lanes * size;
}

// A null buffer reads as zeros.
static __device__ u64 load_bits(const byte *buffer, long long at, int size)
{
    if (!buffer)
        return 0;
    const byte *address = buffer + at;
    return size == 4   ? *(const unsigned *)address
           : size == 8 ? *(const u64 *)address
           : size == 2 ? *(const unsigned short *)address
                       : *address;
}

static __device__ bool is_floating(const jb_view &view)
{
    return view.field.scalar >= JB_SCALAR_F16;
}

static __device__ bool is_signed(const jb_view &view)
{
    return view.field.scalar >= JB_SCALAR_I8 && view.field.scalar <= JB_SCALAR_I64;
}

static __device__ long long sign_extend(const jb_view &view, u64 bits)
{
    int spare = 64 - 8 * view.scalar_size;
    return (long long)(bits << spare) >> spare;
}

static __device__ double to_double(const jb_view &view, u64 bits)
{
    float widened;
    switch (view.field.scalar) {
    case JB_SCALAR_F64: return __longlong_as_double(bits);
    case JB_SCALAR_F32: return __uint_as_float(bits);
    case JB_SCALAR_BF16: return __uint_as_float(bits << 16);
    case JB_SCALAR_F16:
        asm("cvt.f32.f16 %0, %1;" : "=f"(widened) : "h"((unsigned short)bits));
        return widened;
    default: return is_signed(view) ? (double)sign_extend(view, bits) : (double)bits;
    }
}

// How many representable values apart two numbers are.
static __device__ u64 steps_between(const jb_view &view, u64 a, u64 b)
{
    u64 sign = 1ULL << (8 * view.scalar_size - 1);
    if (is_floating(view)) {
        a = a & sign ? sign - (a ^ sign) : sign + a;
        b = b & sign ? sign - (b ^ sign) : sign + b;
    } else if (is_signed(view)) {
        a ^= sign;
        b ^= sign;
    }
    return a > b ? a - b : b - a;
}

// Scaled, so that the squares neither overflow nor vanish.
static __device__ __noinline__ double norm(double a, double b)
{
    double larger = fmax(fabs(a), fabs(b)), smaller = fmin(fabs(a), fabs(b));
    return smaller == 0 || isinf(larger)
               ? larger
               : larger * sqrt(1 + (smaller / larger) * (smaller / larger));
}

static __device__ bool is_poison(u64 bits, int size, int poison)
{
    return bits == (0x0101010101010101ULL * poison) >> (64 - 8 * size);
}

// Compares `got` with `want`, and counts what looks like `poison`. Without `want` it only counts;
// without `got` it tries zeros.
KERNEL jitbench_compare(jb_view view, const byte *got, const byte *want, double rtol, double atol,
                        int poison, jb_tally *tally)
{
    u64 misses = 0, first_miss = 0, poisoned = 0, changed = 0, max_ulp = 0;
    double max_abs = 0, max_rel = 0;
    FOR_EACH (index, view.values) {
        long long at = locate(view, index);
        double error = 0, size = 0;
        bool miss = false, differs = false;
#pragma unroll 1
        for (int part = 0; part <= view.complex; part++, at += view.scalar_size) {
            u64 got_bits = load_bits(got, at, view.scalar_size),
                want_bits = load_bits(want, at, view.scalar_size);
            poisoned += is_poison(got_bits, view.scalar_size, poison);
            if (!want)
                continue;
            differs |= got_bits != want_bits;
            double a = to_double(view, got_bits), b = to_double(view, want_bits);
            if (!isfinite(a) || !isfinite(b)) {
                miss |= !(a == b || (isnan(a) && isnan(b)));
                continue;
            }
            u64 steps = steps_between(view, got_bits, want_bits);
            double gap = is_floating(view) ? fabs(a - b) : (double)steps;
            max_ulp = max(max_ulp, steps);
            error = part ? norm(error, gap) : gap;
            size = part ? norm(size, b) : fabs(b);
        }
        miss |= !(error <= atol + rtol * size);
        max_abs = fmax(max_abs, error);
        if (size > 0 && error > max_rel * size)
            max_rel = error / size;
        changed += differs;
        misses += miss;
        first_miss = miss ? max(first_miss, ~(u64)index) : first_miss;
    }
    tally_sum(&tally->misses, misses);
    tally_sum(&tally->poisoned, poisoned);
    tally_sum(&tally->changed, changed);
    tally_max(&tally->first_miss, first_miss);
    tally_max(&tally->max_abs, __double_as_longlong(max_abs));
    tally_max(&tally->max_rel, __double_as_longlong(max_rel));
    tally_max(&tally->max_ulp, max_ulp);
}

static __device__ void tally_miss(jb_tally *tally, u64 misses, u64 first_miss)
{
    tally_sum(&tally->misses, misses);
    tally_max(&tally->first_miss, first_miss);
}

// Finds values that kept their poison in two executions, under two patterns.
KERNEL jitbench_unwritten(jb_view view, const byte *first, int first_poison, const byte *second,
                          int second_poison, jb_tally *tally)
{
    u64 misses = 0, first_miss = 0;
    FOR_EACH (index, view.values) {
        bool miss = false;
        long long at = locate(view, index);
#pragma unroll 1
        for (int part = 0; part <= view.complex; part++, at += view.scalar_size)
            miss |=
                is_poison(load_bits(first, at, view.scalar_size), view.scalar_size, first_poison) &&
                is_poison(load_bits(second, at, view.scalar_size), view.scalar_size, second_poison);
        misses += miss;
        first_miss = miss ? max(first_miss, ~(u64)index) : first_miss;
    }
    tally_miss(tally, misses, first_miss);
}

// Whether two 16-byte-aligned buffers differ at all, at the speed of memory.
KERNEL jitbench_any_change(const byte *a, const byte *b, long long bytes, jb_tally *tally)
{
    unsigned changed = 0;
    FOR_EACH (index, bytes / 16) {
        uint4 x = ((const uint4 *)a)[index], y = ((const uint4 *)b)[index];
        changed |= (x.x ^ y.x) | (x.y ^ y.y) | (x.z ^ y.z) | (x.w ^ y.w);
    }
    FOR_EACH (index, bytes % 16)
        changed |= a[bytes - 1 - index] ^ b[bytes - 1 - index];
    tally_max(&tally->changed, changed != 0);
}

KERNEL jitbench_count_changes(const byte *a, const byte *b, long long count, long long size,
                              jb_tally *tally)
{
    u64 misses = 0, first_miss = 0;
    FOR_EACH (index, count) {
        bool miss = false;
#pragma unroll 1
        for (long long at = index * size; at < (index + 1) * size; at++)
            miss |= a[at] != b[at];
        misses += miss;
        first_miss = miss ? max(first_miss, ~(u64)index) : first_miss;
    }
    tally_miss(tally, misses, first_miss);
}

// Writes the bands on both sides of a buffer or, with a tally, checks them. The pattern depends on
// the address, so that an overrun which copies one buffer's band into another's is seen too.
KERNEL jitbench_guard(byte *data, long long bytes, long long band, jb_tally *tally)
{
    u64 misses = 0, first_miss = 0;
    FOR_EACH (index, 2 * band) {
        byte *address = index < band ? data + bytes + index : data + band - 1 - index;
        u64 mixed = (u64)address * 0x9e3779b97f4a7c15ULL;
        byte pattern = 1 + (byte)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9ULL >> 56) % 254;
        if (!tally) {
            *address = pattern;
        } else if (*address != pattern) {
            misses++;
            first_miss = max(first_miss, ~(u64)index);
        }
    }
    if (tally)
        tally_miss(tally, misses, first_miss);
}

// One pass of a radix search for the median size of the finite, nonzero values: by exponent, or,
// given an exponent, by the bits after it.
KERNEL jitbench_histogram(jb_view view, const byte *values, int exponent, u64 *bins)
{
    __shared__ unsigned own[JB_HISTOGRAM_BINS];
    for (int bin = threadIdx.x; bin < JB_HISTOGRAM_BINS; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    FOR_EACH (index, view.values) {
        long long at = locate(view, index);
        double size = fabs(to_double(view, load_bits(values, at, view.scalar_size)));
        double other =
            view.complex
                ? to_double(view, load_bits(values, at + view.scalar_size, view.scalar_size))
                : 0;
        if (!isfinite(size) || !isfinite(other) || (size == 0 && other == 0))
            continue;
        int top = __double_as_longlong(view.complex ? norm(size, other) : size) >>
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
        u64 bits = load_bits(values, locate(view, index), view.scalar_size);
        real += to_double(view, bits);
        integer += is_signed(view) ? sign_extend(view, bits) : bits;
    }
    for (int distance = 16; distance; distance /= 2)
        real += __shfl_xor_sync(~0U, real, distance);
    if (real != 0 && threadIdx.x % 32 == 0)
        atomicAdd(&tally->real_sum, real);
    tally_sum(&tally->integer_sum, integer);
}

// `pattern` is eight bytes that repeat; the buffer is 16-byte aligned.
KERNEL jitbench_fill(byte *data, long long bytes, u64 pattern)
{
    FOR_EACH (index, bytes / 16)
        ((ulonglong2 *)data)[index] = make_ulonglong2(pattern, pattern);
    FOR_EACH (index, bytes % 16)
        data[bytes / 16 * 16 + index] = pattern >> 8 * (index % 8);
}

// Empties the L2 by reading zeros, which leaves no dirty line for the next kernel to evict.
KERNEL jitbench_flush(uint4 *zeros, long long count)
{
    FOR_EACH (index, count) {
        uint4 value = __ldcg(zeros + index);
        if (value.x | value.y | value.z | value.w)
            zeros[index] = make_uint4(0, 0, 0, 0);
    }
}

// Holds its stream until the host has queued a whole execution. The limit frees it if the host is
// itself waiting for the stream.
KERNEL jitbench_gate(const volatile unsigned *opened, unsigned ticket, u64 limit_ns)
{
    for (u64 start = nanoseconds();
         (int)(*opened - ticket) < 0 && nanoseconds() - start < limit_ns;) {
    }
}

// Keeps the SMs busy, and reports their clock in GHz.
KERNEL jitbench_spin(u64 duration_ns, jb_tally *tally)
{
    u64 start = nanoseconds(), now = start;
    long long first_cycle = clock64();
    float busy = threadIdx.x;
    for (; now - start < duration_ns; now = nanoseconds())
        for (int i = 0; i < 16; i++)
            busy = fmaf(busy, 0.999f, 0.5f);
    if (blockIdx.x + threadIdx.x == 0 || busy < 0)
        tally->real_sum = (double)(clock64() - first_cycle) / (double)(now - start);
}
