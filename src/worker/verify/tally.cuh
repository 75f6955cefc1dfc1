// Adds what each thread of a block has found to the tally of a comparison.
static __device__ void tally_values(jb_tally *tally, const jb_tally &own, const jb_view &view,
                                    const jb_operands &in)
{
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
    tally_block_max((u64 *)&tally->max_abs, __double_as_longlong(own.max_abs));
    tally_block_max((u64 *)&tally->max_rel, __double_as_longlong(own.max_rel));
    tally_block_max(&tally->max_ulp, own.max_ulp);
}
