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
