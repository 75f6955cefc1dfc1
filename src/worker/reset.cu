// Gives memory and caches the state that an execution starts from.

// A load that tells the L2 how much to prefer keeping its line.
#if __CUDA_ARCH__ >= 800
#define LOAD_AS(priority, value, address)                                                          \
    asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::" priority ".b64 policy, 1.0;"   \
                 "ld.global.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], policy; }"               \
                 : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)                      \
                 : "l"(address))
#else
#define LOAD_AS(priority, value, address) value = __ldcg(address)
#endif

static __device__ void fill(byte *data, long long bytes, u64 pattern)
{
    FOR_EACH (index, bytes / 16)
        ((ulonglong2 *)data)[index] = make_ulonglong2(pattern, pattern);
    FOR_EACH (index, bytes % 16)
        data[bytes / 16 * 16 + index] = pattern >> 8 * (index % 8);
}

// `pattern` is eight bytes that repeat; the buffer is 16-byte aligned.
KERNEL jitbench_fill(byte *data, long long bytes, u64 pattern)
{
    fill(data, bytes, pattern);
}

// Gives each region what it must hold. A source is the first thing that the L2 gives up, so a
// buffer that is restored stays as warm as one that is left alone.
KERNEL jitbench_reset(jb_regions regions)
{
#pragma unroll 1
    for (int i = 0; i < regions.count; i++) {
        jb_region region = regions.items[i];
        byte *data = (byte *)region.data;
        if (region.source) {
            FOR_EACH (index, region.bytes / 16) {
                uint4 value;
                LOAD_AS("evict_first", value, (const uint4 *)region.source + index);
                ((uint4 *)data)[index] = value;
            }
            FOR_EACH (index, region.bytes % 16)
                data[region.bytes - 1 - index] = ((byte *)region.source)[region.bytes - 1 - index];
        } else if (region.fill != JB_NO_BYTE) {
            fill(data, region.bytes, 0x0101010101010101ULL * region.fill);
        }
        FOR_EACH (index, region.band_poison == JB_NO_BYTE ? 0 : 2 * region.band) {
            byte *address = band_address(region, index);
            *address = jb_band_byte((u64)address, region.band_poison);
        }
    }
}

// Each block has all of an SM's shared memory, which keeps its contents for the next kernel.
KERNEL jitbench_poison_shared(int bytes, int poison)
{
    extern __shared__ unsigned words[];
    for (int i = threadIdx.x; i < bytes / 4; i += blockDim.x)
        ((volatile unsigned *)words)[i] = 0x01010101U * poison;
}

// Empties the L2 by reading zeros, which leaves no dirty line for the next kernel to evict. Only
// lines that ask to be kept displace those that an earlier kernel asked to keep.
KERNEL jitbench_flush(uint4 *zeros, long long count)
{
    FOR_EACH (index, count) {
        uint4 value;
        LOAD_AS("evict_last", value, zeros + index);
        if (value.x | value.y | value.z | value.w)
            zeros[index] = make_uint4(0, 0, 0, 0);
    }
}

// Withdraws that wish, so that all of the L2 is the next kernel's.
KERNEL jitbench_release(byte *zeros, long long lines)
{
#if __CUDA_ARCH__ >= 800
    FOR_EACH (index, lines)
        asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(zeros + 128 * index));
#endif
}

KERNEL jitbench_scramble(u64 *words, long long count)
{
    FOR_EACH (index, count) {
        u64 bits = (index + 1) * 0x9e3779b97f4a7c15ULL;
        words[index] = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
    }
}
