// Holds an execution back, and reads the clock.

static __device__ u64 nanoseconds()
{
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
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

KERNEL jitbench_nothing() {}
