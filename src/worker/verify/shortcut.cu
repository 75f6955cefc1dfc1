// jitbench_compare, where jb_has_shortcut holds. Spelling that out lets the compiler drop the rest.
KERNEL __launch_bounds__(JB_SUPPORT_BLOCK, JB_SHORTCUT_BLOCKS)
    jitbench_compare_floats(jb_view given, jb_operands in, jb_limits limits, int poison,
                            jb_tally *tally)
{
    int size = given.encoding.size == 2 ? 2 : 4;
    jb_view view = {given.values, size, 0, 1, false, {size, true, given.encoding.fraction_bits}};
    in.valid = 0;
    __builtin_assume(view.encoding.fraction_bits && in.want);
    jb_tally own = {};
    FOR_EACH (quartet, (view.values + JB_QUARTET - 1) / JB_QUARTET)
        jb_judge_quartet(&view, &in, quartet * JB_QUARTET, &limits, poison, &own);
    tally_values(tally, own, view, in);
}
