// Finds what was written in the bands around buffers.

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
