// Holds an output against what was expected.

KERNEL jitbench_compare(jb_view view, jb_operands in, jb_limits limits, int poison, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, view.values)
        jb_judge_value(&view, &in, index, &limits, poison, &own);
    tally_misses(tally, own.misses, own.first_miss, in.got, in.want,
                 jb_locate(&view, ~own.first_miss), view.encoding.size << view.complex);
    tally_sum(&tally->values, own.values);
    tally_sum(&tally->special_misses, own.special_misses);
    tally_sum(&tally->poisoned, own.poisoned);
    tally_sum(&tally->changed, own.changed);
    tally_sum(&tally->wanted_nans, own.wanted_nans);
    tally_sum(&tally->wanted_finite, own.wanted_finite);
    tally_sum(&tally->wanted_squares, own.wanted_squares);
    tally_sum(&tally->error_squares, own.error_squares);
    tally_sum(&tally->miss_squares, own.miss_squares);
    tally_sum(&tally->real_sum, own.real_sum);
    tally_sum(&tally->integer_sum, own.integer_sum);
    // Doubles that are not negative order as their bits do.
    tally_warp_max((u64 *)&tally->max_abs, __double_as_longlong(own.max_abs));
    tally_warp_max((u64 *)&tally->max_rel, __double_as_longlong(own.max_rel));
    tally_warp_max(&tally->max_ulp, own.max_ulp);
}
