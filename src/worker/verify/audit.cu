// Finds what a kernel left unwritten, and what it wrote where it should not.

// Finds values that kept their poison in two executions, under two patterns.
KERNEL jitbench_unwritten(jb_view view, const byte *first, int first_poison, const byte *second,
                          int second_poison, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, view.values) {
        bool miss = false;
        long long at = jb_locate(&view, index);
#pragma unroll 1
        for (int part = 0; part <= view.complex; part++, at += view.encoding.size)
            miss |= jb_is_poison(&view, jb_load(&view, first, at), first_poison) &&
                    jb_is_poison(&view, jb_load(&view, second, at), second_poison);
        jb_count_miss(&own, miss, index);
    }
    tally_misses(tally, own);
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
    jb_tally own = {};
    FOR_EACH (index, count) {
        bool miss = false;
#pragma unroll 1
        for (long long at = index * size; at < (index + 1) * size; at++)
            miss |= a[at] != b[at];
        jb_count_miss(&own, miss, index);
    }
    tally_misses(tally, own);
}

// Writes the bands on both sides of a buffer or, with a tally, checks them. The pattern depends on
// the address, so that an overrun which copies one buffer's band into another's is seen too.
KERNEL jitbench_guard(byte *data, long long bytes, long long band, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, 2 * band) {
        byte *address = index < band ? data + bytes + index : data + band - 1 - index;
        u64 mixed = (u64)address * 0x9e3779b97f4a7c15ULL;
        byte pattern = 1 + (byte)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9ULL >> 56) % 254;
        if (tally)
            jb_count_miss(&own, *address != pattern, index);
        else
            *address = pattern;
    }
    if (tally)
        tally_misses(tally, own);
}
