// Counts the lanes of `size` bytes in which a region differs from its source. Where they are equal
// it runs at the speed of memory.
KERNEL jitbench_changes(jb_region region, int size, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, (region.bytes + 15) / 16) {
        long long end = min(16 * index + 16, region.bytes);
        if (end % 16 == 0) {
            uint4 a = ((const uint4 *)region.data)[index],
                  b = ((const uint4 *)region.source)[index];
            if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w)
                continue;
        }
#pragma unroll 1
        for (long long at = 16 * index; at < end; at += size)
            jb_count_miss(&own, jb_load(size, region.data, at) != jb_load(size, region.source, at),
                          at);
    }
    tally_misses(tally, own.misses, own.first_miss, region.data, region.source, ~own.first_miss,
                 size);
}
