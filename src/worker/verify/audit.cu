// Finds what a kernel left unwritten, and what it wrote where it should not.

// Finds values that kept their poison in two executions: `before` and `got`.
KERNEL jitbench_unwritten(jb_view view, jb_operands in, int first_poison, int second_poison,
                          jb_tally *tally)
{
    jb_tally own = {};
    int size = view.encoding.size;
    FOR_EACH (index, view.values) {
        bool miss = false;
        long long at = jb_locate(&view, index);
#pragma unroll 1
        for (int part = 0; part <= view.complex; part++, at += size)
            miss |= jb_is_poison(&view, jb_load(size, in.before, at), first_poison) &&
                    jb_is_poison(&view, jb_load(size, in.got, at), second_poison);
        jb_count_miss(&own, miss && jb_counts(&view, in.valid, index), index);
    }
    tally_misses(tally, own.misses, own.first_miss, 0, in.want, jb_locate(&view, ~own.first_miss),
                 size << view.complex);
}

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

// A miss's index is its place in the bands, after those of `earlier` regions and the ones before
// it.
KERNEL jitbench_guards(jb_regions regions, int earlier, jb_tally *tally)
{
    jb_tally own = {};
#pragma unroll 1
    for (int i = 0; i < regions.count; i++) {
        jb_region region = regions.items[i];
        FOR_EACH (index, 2 * region.band) {
            byte *address = band_address(region, index);
            jb_count_miss(&own, *address != jb_band_byte((u64)address, region.band_poison),
                          (earlier + i) * 2 * region.band + index);
        }
    }
    tally_misses(tally, own.misses, own.first_miss, 0, 0, 0, 0);
}
