// What the tool's own kernels share. One build serves every type, so formats are chosen at run
// time. A first run waits for these kernels, so they include no header and come in parts that
// compile side by side. Blocks are whole warps.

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

static __device__ void tally_miss(jb_tally *tally, u64 misses, u64 first_miss)
{
    tally_sum(&tally->misses, misses);
    tally_max(&tally->first_miss, first_miss);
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
