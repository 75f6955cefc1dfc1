// The shortcut must come to the tally that the rules do.
#include "unit.h"

#include "base/arena.h"
#include "base/random.h"
#include "base/scalar.h"
#include "worker/verify/shortcut.h"

enum { MOST_VALUES = 11, TRIALS = 20000 };

static const jb_limits all_limits[] = {
    {.scale = 1},
    {.rtol = 0.01, .scale = 1},
    {.rtol = 1e-5, .atol = 0.5, .scale = 0.25},
    {.rtol = 1e300, .atol = 1e300, .scale = 1},
    {.rtol = 0.1, .scale = 1, .change_rtol = 0.01, .size_rtol = 1e-6, .change_atol = 1e-30},
};

// Any bits, or those near another value, zero, infinity or poison; now and then of the other sign.
static jb_bits draw(jb_random *random, jb_encoding encoding, jb_bits other, int poison)
{
    jb_bits sign = jb_sign_bit(encoding), fraction = (1ULL << encoding.fraction_bits) - 1;
    const jb_bits centres[] = {other,
                               other,
                               other,
                               0,
                               (sign - 1) & ~fraction,
                               0x01010101ULL * (unsigned)poison,
                               jb_random_next(random)};
    const int reaches[] = {0, 1, 3, 100, 100000};
    int reach = reaches[jb_random_below(random, JB_COUNT(reaches))];
    jb_bits bits = centres[jb_random_below(random, JB_COUNT(centres))] +
                   jb_random_below(random, 2 * (uint64_t)reach + 1) - (jb_bits)reach;
    return jb_random_below(random, 8) ? bits : bits ^ sign;
}

// Sums are taken in another order.
static void assert_near(double quick, double plain, double size)
{
    assert_true(jb_is_same_special(quick, plain) || fabs(quick - plain) <= 1e-12 * size);
}

static void assert_same_tally(jb_view view, jb_operands in, const jb_limits *limits, int poison)
{
    jb_tally quick = {0}, plain = {0};
    double largest = 0;
    for (long long first = 0; first < view.values; first += JB_QUARTET)
        jb_judge_quartet(&view, &in, first, limits, poison, &quick);
    for (long long index = 0; index < view.values; index++) {
        jb_judge_value(&view, &in, index, limits, poison, &plain);
        largest = fmax(largest, jb_size_at(&view, in.got, 0, jb_locate(&view, index)));
    }
    assert_memory_equal(&quick, &plain, offsetof(jb_tally, max_rel));
    assert_int_equal(quick.max_ulp, plain.max_ulp);
    assert_int_equal(quick.integer_sum, plain.integer_sum);
    assert_near(quick.max_rel, plain.max_rel, plain.max_rel);
    assert_near(quick.wanted_squares, plain.wanted_squares, plain.wanted_squares);
    assert_near(quick.error_squares, plain.error_squares, plain.error_squares);
    assert_near(quick.miss_squares, plain.miss_squares, plain.miss_squares);
    assert_near(quick.real_sum, plain.real_sum, largest);
}

static void try_once(jb_random *random, jb_encoding encoding)
{
    jb_bits got[2 * MOST_VALUES], want[2 * MOST_VALUES], before[2 * MOST_VALUES];
    unsigned char valid[MOST_VALUES];
    int poison = jb_poison((unsigned)jb_random_next(random));
    size_t size = (size_t)encoding.size;
    for (size_t i = 0; i < JB_COUNT(got); i++) {
        jb_bits wanted = draw(random, encoding, jb_random_next(random), poison);
        memcpy((char *)want + i * size, &wanted, size);
        memcpy((char *)got + i * size, &(jb_bits){draw(random, encoding, wanted, poison)}, size);
        memcpy((char *)before + i * size, &(jb_bits){draw(random, encoding, wanted, poison)}, size);
        valid[i / 2] = jb_random_below(random, 2);
    }
    jb_view view = {(long long)jb_random_below(random, MOST_VALUES + 1), encoding.size, .lanes = 1,
                    .encoding = encoding};
    jb_operands in = {(uintptr_t)got, (uintptr_t)want, (uintptr_t)before};
    switch (jb_random_below(random, 12)) {
    case 0: in.got = 0; break;
    case 1: in.want = 0; break;
    case 2: in.before = 0; break;
    case 3: in.valid = (uintptr_t)valid; break;
    case 4: view.stride *= 2; break;
    case 5:
        view.stride *= 2;
        view.complex = true;
        break;
    default: break;
    }
    if (jb_has_shortcut(&view, &in))
        assert_same_tally(view, in, &all_limits[jb_random_below(random, JB_COUNT(all_limits))],
                          poison);
}

TEST(every_format_gets_the_tally_of_the_rules)
{
    jb_random random = {1};
    for (int scalar = 0; scalar < JB_SCALAR_COUNT; scalar++)
        for (int trial = 0; jb_scalars[scalar].encoding.size > 0 && trial < TRIALS; trial++)
            try_once(&random, jb_scalars[scalar].encoding);
}

TEST(every_value_of_two_bytes_reads_as_the_rules_read_it)
{
    const jb_scalar scalars[] = {JB_SCALAR_F16, JB_SCALAR_BF16};
    for (size_t i = 0; i < JB_COUNT(scalars); i++) {
        jb_encoding encoding = jb_scalars[scalars[i]].encoding;
        for (unsigned bits = 0; bits <= 0xffff; bits++) {
            double real = jb_bits_to_double(encoding, bits);
            assert_int_equal(jb_word_is_finite(encoding, bits << 16), isfinite(real) != 0);
            assert_true(!isfinite(real) || jb_word_to_double(encoding, bits << 16) == real);
        }
    }
}

TEST(an_ordinary_hit_takes_the_shortcut)
{
    const float got = 1.001F, want = 1;
    unsigned got_word, want_word;
    jb_tally tally = {0};
    memcpy(&got_word, &got, sizeof got);
    memcpy(&want_word, &want, sizeof want);
    jb_encoding encoding = jb_scalars[JB_SCALAR_F32].encoding;
    assert_true(jb_take_hit(encoding, got_word, want_word, 0, false, &all_limits[1], 0xff, &tally));
    assert_false(jb_take_hit(encoding, got_word, want_word, 0, false, all_limits, 0xff, &tally));
    assert_int_equal(tally.values, 1);
}

RUN_TESTS(cmocka_unit_test(every_format_gets_the_tally_of_the_rules),
          cmocka_unit_test(every_value_of_two_bytes_reads_as_the_rules_read_it),
          cmocka_unit_test(an_ordinary_hit_takes_the_shortcut))
