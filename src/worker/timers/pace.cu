// What runs around an execution.

static __device__ u64 nanoseconds()
{
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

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

// The timer may tick only once a microsecond, so both ends are taken as it does.
static __device__ float read_ghz(u64 window_ns)
{
    u64 before = nanoseconds(), start, now;
    while ((start = nanoseconds()) == before) {
    }
    long long first_cycle = clock64();
    while ((now = nanoseconds()) - start < window_ns) {
    }
    return (float)(clock64() - first_cycle) / (float)(now - start);
}

// Reads the clock, and holds its stream until the host has queued a whole execution. The limit
// frees it if the host is itself waiting for the stream. Then it waits for its place in the beat,
// if any.
KERNEL jitbench_gate(const volatile unsigned *opened, unsigned ticket, u64 limit_ns,
                     jb_gate_timing timing, float *ghz)
{
    *ghz = read_ghz(timing.window_ns);
    u64 start = nanoseconds();
    while ((int)(*opened - ticket) < 0 && nanoseconds() - start < limit_ns) {
    }
    if (timing.beat_ns == 0)
        return;
    start = nanoseconds();
    u64 wait_ns = (timing.phase_ns + timing.beat_ns - start % timing.beat_ns) % timing.beat_ns;
    while (nanoseconds() - start < wait_ns) {
    }
}

// Keeps the SMs busy. Reports their clock in GHz, and the longest that they were taken away.
KERNEL jitbench_spin(u64 duration_ns, jb_spin *spin)
{
    u64 start = nanoseconds(), now = start, longest_pause = 0;
    long long first_cycle = clock64();
    float busy = threadIdx.x;
    while (now - start < duration_ns) {
        for (int i = 0; i < 16; i++)
            busy = fmaf(busy, 0.999f, 0.5f);
        u64 before = now;
        now = nanoseconds();
        longest_pause = max(longest_pause, now - before);
    }
    if (blockIdx.x + threadIdx.x == 0 || busy < 0) {
        spin->ghz = (double)(clock64() - first_cycle) / (double)(now - start);
        spin->longest_pause_ns = longest_pause;
    }
}

KERNEL jitbench_scramble(u64 *words, long long count)
{
    FOR_EACH (index, count) {
        u64 bits = (index + 1) * 0x9e3779b97f4a7c15ULL;
        words[index] = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
    }
}

KERNEL jitbench_nothing() {}
