// Holds an output against what was expected.

KERNEL __launch_bounds__(JB_SUPPORT_BLOCK, JB_COMPARE_BLOCKS)
    jitbench_compare(jb_view view, jb_operands in, jb_limits limits, int poison, jb_tally *tally)
{
    jb_tally own = {};
    FOR_EACH (index, view.values)
        jb_judge_value(&view, &in, index, &limits, poison, &own);
    tally_values(tally, own, view, in);
}
