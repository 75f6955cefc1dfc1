// Holds an output against what was expected.

// How many representable values apart two numbers are.
static __device__ u64 steps_between(const jb_view &view, u64 a, u64 b)
{
    u64 sign = 1ULL << (8 * view.scalar_size - 1);
    if (is_floating(view)) {
        a = a & sign ? sign - (a ^ sign) : sign + a;
        b = b & sign ? sign - (b ^ sign) : sign + b;
    } else if (is_signed(view)) {
        a ^= sign;
        b ^= sign;
    }
    return a > b ? a - b : b - a;
}

// Compares `got` with `want`, and counts what looks like `poison`. Without `want` it only counts;
// without `got` it tries zeros.
KERNEL jitbench_compare(jb_view view, const byte *got, const byte *want, double rtol, double atol,
                        int poison, jb_tally *tally)
{
    u64 misses = 0, first_miss = 0, poisoned = 0, changed = 0, max_ulp = 0;
    double max_abs = 0, max_rel = 0;
    FOR_EACH (index, view.values) {
        long long at = locate(view, index);
        double error = 0, size = 0;
        bool miss = false, differs = false;
#pragma unroll 1
        for (int part = 0; part <= view.complex; part++, at += view.scalar_size) {
            u64 got_bits = load_bits(got, at, view.scalar_size),
                want_bits = load_bits(want, at, view.scalar_size);
            poisoned += is_poison(got_bits, view.scalar_size, poison);
            if (!want)
                continue;
            differs |= got_bits != want_bits;
            double a = to_double(view, got_bits), b = to_double(view, want_bits);
            if (!isfinite(a) || !isfinite(b)) {
                miss |= !(a == b || (isnan(a) && isnan(b)));
                continue;
            }
            u64 steps = steps_between(view, got_bits, want_bits);
            double gap = is_floating(view) ? fabs(a - b) : (double)steps;
            max_ulp = max(max_ulp, steps);
            error = part ? norm(error, gap) : gap;
            size = part ? norm(size, b) : fabs(b);
        }
        miss |= !(error <= atol + rtol * size);
        max_abs = fmax(max_abs, error);
        if (size > 0 && error > max_rel * size)
            max_rel = error / size;
        changed += differs;
        misses += miss;
        first_miss = miss ? max(first_miss, ~(u64)index) : first_miss;
    }
    tally_sum(&tally->misses, misses);
    tally_sum(&tally->poisoned, poisoned);
    tally_sum(&tally->changed, changed);
    tally_max(&tally->first_miss, first_miss);
    tally_max(&tally->max_abs, __double_as_longlong(max_abs));
    tally_max(&tally->max_rel, __double_as_longlong(max_rel));
    tally_max(&tally->max_ulp, max_ulp);
}
