// What runs around a timed execution.

static __device__ u64 nanoseconds()
{
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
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

// Keeps the SMs busy. Reports their clock in GHz, and the longest that they were taken away.
KERNEL jitbench_spin(u64 duration_ns, jb_tally *tally)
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
        tally->real_sum = (double)(clock64() - first_cycle) / (double)(now - start);
        tally->longest_pause_ns = longest_pause;
    }
}

KERNEL jitbench_nothing() {}

KERNEL jitbench_scramble(u64 *words, long long count)
{
    FOR_EACH (index, count) {
        u64 bits = (index + 1) * 0x9e3779b97f4a7c15ULL;
        words[index] = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
    }
}
