// Holds an output against what was expected.

KERNEL jitbench_compare(jb_view view, const byte *got, const byte *want, jb_limits limits,
                        int poison, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, view.values)
        jb_judge_value(&view, got, want, index, limits, poison, &own);
    tally_misses(tally, own);
    tally_sum(&tally->poisoned, own.poisoned);
    tally_sum(&tally->changed, own.changed);
    // Doubles that are not negative order as their bits do.
    tally_max((u64 *)&tally->max_abs, __double_as_longlong(own.max_abs));
    tally_max((u64 *)&tally->max_rel, __double_as_longlong(own.max_rel));
    tally_max(&tally->max_ulp, own.max_ulp);
}
