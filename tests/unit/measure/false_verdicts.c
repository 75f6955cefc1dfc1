// How often the contest errs, under each kind of noise. Run it alone to see the rates;
// $SIMULATED_TRIALS sets the number of contests behind each.
#include <stdlib.h>

#include "simulation.h"

static const noise models[] = {
    {"white", .white = 0.01},
    {"skewed", .white = 0.002, .tail = 0.015},
    {"spikes", .white = 0.004, .spike_share = 0.01},
    {"drifting", .white = 0.005, .drift = 0.005},
    {"correlated, shared", .white = 0.002, .shared = 0.02, .correlation = 0.9},
    {"correlated, own", .white = 0.002, .own = 0.01, .correlation = 0.8},
    {"order, coarse timer", .white = 0.002, .after_another = 0.02, .tick_us = 0.25},
    {"all at once", 0.004, 0.01, 0.005, 0.005, 0.01, 0.005, 0.8, 0.01, 0.032},
};

static const double KERNEL_US = 15;

// Shorter than the default, since a comparison on the margin uses all of it.
static const double MAX_TIME = 0.125;

typedef struct tally {
    size_t comparisons, verdicts[JB_VERDICT_SLOWER + 1], missed, not_best, samples;
} tally;

// The first `rivals` after the baseline take `ratio` times as long. `trailing` more are far slower.
typedef struct scenario {
    double ratio;
    size_t rivals, trailing, group;
} scenario;

static void run_trial(const noise *model, scenario plan, uint64_t seed, tally *counts)
{
    simulation world;
    simulation_start(&world, model, seed);
    for (size_t i = 0; i <= plan.rivals + plan.trailing; i++)
        simulation_enter(&world, KERNEL_US * (i == 0             ? 1
                                              : i <= plan.rivals ? plan.ratio
                                                                 : 1.5))
            ->measure.max_time = MAX_TIME;
    simulation_run(&world, plan.group);
    for (size_t i = 1; i <= plan.rivals; i++) {
        const jb_contender *rival = &world.entrants[i].contender;
        counts->comparisons++;
        counts->verdicts[rival->versus.verdict]++;
        counts->missed +=
            rival->versus.ratio.low > plan.ratio || rival->versus.ratio.high < plan.ratio;
        counts->not_best += !rival->best;
        counts->samples += world.entrants[i].taken;
    }
    simulation_end(&world);
}

// At most 1% of all comparisons may be errors. One model has fewer trials behind its rate, so that
// may lie above by `leeway` standard errors.
static void check_rates(scenario plan, size_t (*count_errors)(const tally *), double leeway)
{
    const char *asked = getenv("SIMULATED_TRIALS");
    size_t trials = (asked ? strtoul(asked, NULL, 10) : 1000) / plan.rivals;
    size_t model_count = JB_COUNT(models);
    double worst = 0, total = 0;
    print_message("# ratio %g, %s: %% wrong (faster, same, slower, unclear; interval missed; not "
                  "best), samples\n",
                  plan.ratio, plan.group ? "screened first" : "raced");
    for (size_t i = 0; i < model_count; i++) {
        tally counts = {0};
        for (size_t trial = 0; trial < trials; trial++)
            run_trial(&models[i], plan, (uint64_t)i << 32 | trial, &counts);
        double each = 100 / (double)counts.comparisons, rate = each * (double)count_errors(&counts);
        print_message("#   %-20s %5.2f (%6.2f %6.2f %6.2f %6.2f; %5.2f; %6.2f) %6.0f\n",
                      models[i].name, rate, each * (double)counts.verdicts[JB_VERDICT_FASTER],
                      each * (double)counts.verdicts[JB_VERDICT_SAME],
                      each * (double)counts.verdicts[JB_VERDICT_SLOWER],
                      each * (double)counts.verdicts[JB_VERDICT_UNCLEAR],
                      each * (double)counts.missed, each * (double)counts.not_best,
                      each * (double)counts.samples / 100);
        worst = fmax(worst, rate);
        total += rate;
    }
    assert_true(total <= (double)model_count);
    assert_true(worst <= 1 + leeway * sqrt(99 / (double)(trials * plan.rivals)));
}

static size_t called_different(const tally *counts)
{
    size_t verdicts = counts->verdicts[JB_VERDICT_FASTER] + counts->verdicts[JB_VERDICT_SLOWER];
    return verdicts > counts->not_best ? verdicts : counts->not_best;
}

// On the very margin, an interval that holds the truth settles nothing.
static size_t called_anything(const tally *counts)
{
    return counts->comparisons - counts->verdicts[JB_VERDICT_UNCLEAR];
}

static size_t not_called_slower(const tally *counts)
{
    return counts->comparisons - counts->verdicts[JB_VERDICT_SLOWER];
}

TEST(equal_inputs_are_not_called_different)
{
    check_rates((scenario){1, 1}, called_different, 0);
}

TEST(nor_after_screening)
{
    check_rates((scenario){1, 5, 4, 4}, called_different, 0);
}

TEST(the_margin_itself_is_unclear)
{
    check_rates((scenario){1 + jb_measure_defaults.margin, 1}, called_anything, 2);
}

TEST(so_it_is_from_below_and_after_screening)
{
    check_rates((scenario){1 - jb_measure_defaults.margin, 2, 4, 4}, called_anything, 2);
}

// A rule that never decides would pass the others.
TEST(two_percent_is_found)
{
    check_rates((scenario){1.02, 1}, not_called_slower, 0);
}

RUN_TESTS(cmocka_unit_test(equal_inputs_are_not_called_different),
          cmocka_unit_test(nor_after_screening), cmocka_unit_test(the_margin_itself_is_unclear),
          cmocka_unit_test(so_it_is_from_below_and_after_screening),
          cmocka_unit_test(two_percent_is_found))
