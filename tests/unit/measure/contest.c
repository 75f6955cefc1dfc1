#include "simulation.h"

static const noise quiet = {"quiet", .white = 0.002};
static const noise rough = {"rough", 0.004, 0.01, 0.005, 0.005, 0.01, 0.005, 0.8, 0.01, 0.032};

TEST(the_fastest_of_many_leads_and_stragglers_cost_little)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        simulation world;
        simulation_start(&world, &rough, seed);
        for (size_t i = 0; i < MOST_SIMULATED; i++)
            simulation_enter(&world, i == 40 ? 20 : i == 41 ? 20.4 : 30 + (double)i * 10);
        simulation_run(&world, 16);
        assert_ptr_equal(world.contest.leader, &world.entrants[40].contender);
        size_t stragglers_samples = 0;
        for (size_t i = 0; i < MOST_SIMULATED; i++) {
            assert_int_equal(world.entrants[i].contender.best, i == 40);
            assert_true(world.entrants[i].contender.samples.count > 0);
            stragglers_samples += i >= 48 ? world.entrants[i].taken : 0;
        }
        assert_true(stragglers_samples / 16 < world.entrants[41].taken / 2);
        simulation_end(&world);
    }
}

TEST(a_large_group_is_judged_rightly_on_few_samples)
{
    size_t taken = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        simulation world;
        simulation_start(&world, &rough, seed);
        for (size_t i = 0; i < MOST_SIMULATED; i++)
            simulation_enter(&world, i == 0 ? 400 : 740 - 10 * (double)i);
        simulation_run(&world, MOST_SIMULATED);
        assert_ptr_equal(world.contest.leader, &world.entrants[MOST_SIMULATED - 1].contender);
        for (size_t i = 1; i < MOST_SIMULATED; i++) {
            const simulated *entrant = &world.entrants[i];
            jb_verdict verdict = entrant->contender.versus.verdict;
            assert_true(verdict != JB_VERDICT_FASTER || entrant->true_us < 400);
            assert_true(verdict != JB_VERDICT_SLOWER || entrant->true_us > 400);
            taken += i <= 10 ? entrant->taken : 0;
        }
        simulation_end(&world);
    }
    assert_true(taken / 200 / 10 < 6);
}

TEST(failures_do_not_each_cost_a_large_group_its_samples)
{
    simulation world;
    simulation_start(&world, &quiet, 1);
    for (size_t i = 0; i < MOST_SIMULATED; i++)
        simulation_enter(&world, 200 + 20 * (double)i);
    for (size_t i = 1; i <= 20; i++)
        world.entrants[i].fails_at = 4 * i;
    simulation_run(&world, MOST_SIMULATED);
    const simulated *last = &world.entrants[MOST_SIMULATED - 1];
    assert_true(last->contender.samples.count >= 4 && last->taken <= 12);
    assert_int_equal(last->contender.versus.verdict, JB_VERDICT_SLOWER);
    simulation_end(&world);
}

TEST(differences_within_the_margin_are_ties)
{
    simulation world;
    simulation_start(&world, &quiet, 1);
    jb_contender *first = simulation_enter(&world, 10.02), *leader = simulation_enter(&world, 10),
                 *slow = simulation_enter(&world, 10.2);
    simulation_run(&world, 0);
    assert_ptr_equal(world.contest.leader, leader);
    assert_true(first->best && leader->best && !slow->best);
    assert_int_equal(leader->versus.verdict, JB_VERDICT_SAME);
    assert_int_equal(slow->versus_leader.verdict, JB_VERDICT_SLOWER);
    assert_null(first->versus.rival);
    simulation_end(&world);
}

TEST(cost_is_time_over_work_and_a_yardstick_never_leads)
{
    simulation world;
    simulation_start(&world, &quiet, 2);
    jb_contender *small = simulation_enter(&world, 10), *large = simulation_enter(&world, 15),
                 *yardstick = simulation_enter(&world, 1);
    large->work = 2;
    yardstick->yardstick = true;
    simulation_run(&world, 0);
    assert_true(large->best && !small->best && !yardstick->best);
    assert_float_equal(large->versus.ratio.ratio, 0.75, 0.005);
    assert_float_equal(yardstick->versus.ratio.ratio, 0.1, 0.001);
    simulation_end(&world);
}

TEST(a_failure_at_any_moment_hands_on_the_lead_and_the_baseline)
{
    for (size_t moment = 1; moment < 16; moment++) {
        simulation world;
        simulation_start(&world, &quiet, moment);
        for (int i = 0; i < 6; i++)
            simulation_enter(&world, 10 + i);
        world.entrants[0].fails_at = moment * 3;
        simulation_run(&world, 3);
        assert_true(world.entrants[0].contender.failed);
        for (size_t i = 0; i < 6; i++) {
            const jb_contender *contender = &world.entrants[i].contender;
            assert_int_equal(contender->best, i == 1);
            if (i > 1)
                assert_ptr_equal(contender->versus.rival, &world.entrants[1].contender);
        }
        simulation_end(&world);
    }
}

TEST(fixed_counts_are_kept_to)
{
    simulation world;
    simulation_start(&world, &rough, 3);
    for (int i = 0; i < 2; i++) {
        jb_measure *measure = &simulation_enter(&world, 10)->measure;
        measure->samples = 7;
        measure->warmup = 3;
    }
    simulation_run(&world, 0);
    assert_int_equal(world.entrants[1].contender.samples.count, 7);
    assert_int_equal(world.entrants[1].taken, 10);
    simulation_end(&world);
}

TEST(an_open_comparison_ends_near_max_time)
{
    const double kernels_us[] = {2, 500, 50000};
    for (size_t i = 0; i < JB_COUNT(kernels_us); i++) {
        simulation world;
        simulation_start(&world, &quiet, 4);
        simulation_enter(&world, kernels_us[i]);
        jb_contender *rival =
            simulation_enter(&world, kernels_us[i] * (1 + jb_measure_defaults.margin));
        simulation_run(&world, 0);
        assert_int_equal(rival->versus.verdict, JB_VERDICT_UNCLEAR);
        assert_true(rival->best);
        assert_in_range(1e3 * world.seconds, 1, 1250 * jb_measure_defaults.max_time);
        simulation_end(&world);
    }
}

// The winner is far ahead, and the others lie right on the baseline's margin.
static void run_also_rans(simulation *world, size_t count, uint64_t seed)
{
    simulation_start(world, &quiet, seed);
    simulation_enter(world, 20);
    simulation_enter(world, 10);
    simulation_enter(world, 15);
    for (size_t i = 0; i < count; i++)
        simulation_enter(world, 20 * (1 + jb_measure_defaults.margin));
    simulation_run(world, 16);
    assert_ptr_equal(world->contest.leader, &world->entrants[1].contender);
    assert_int_equal(world->entrants[1].contender.versus.verdict, JB_VERDICT_FASTER);
}

TEST(a_long_sweep_spends_little_on_also_rans_and_a_short_one_serves_them_in_full)
{
    simulation world;
    run_also_rans(&world, 4, 5);
    assert_true(world.seconds > jb_measure_defaults.max_time);
    simulation_end(&world);

    run_also_rans(&world, 40, 5);
    assert_true(world.seconds < jb_measure_defaults.max_time / 5);
    for (size_t i = 3; i < world.count; i++) {
        const jb_contender *also_ran = &world.entrants[i].contender;
        assert_false(also_ran->best);
        assert_ptr_equal(also_ran->versus.rival, &world.entrants[0].contender);
        assert_int_equal(also_ran->versus.verdict, JB_VERDICT_UNCLEAR);
        assert_float_equal(also_ran->versus.ratio.ratio, 1 + jb_measure_defaults.margin, 0.005);
    }
    simulation_end(&world);
}

TEST(also_rans_that_cannot_afford_the_race_keep_an_interval_that_fits_their_verdict)
{
    simulation world;
    simulation_start(&world, &quiet, 6);
    simulation_enter(&world, 400);
    simulation_enter(&world, 200);
    simulation_enter(&world, 300);
    for (size_t i = 0; i < 40; i++)
        simulation_enter(&world, 408);
    simulation_run(&world, 16);
    for (size_t i = 3; i < world.count; i++) {
        jb_comparison versus = world.entrants[i].contender.versus;
        assert_in_range(world.entrants[i].taken, 4, 5);
        assert_int_equal(versus.verdict, JB_VERDICT_UNCLEAR);
        assert_int_equal(jb_ratio_judge(versus.ratio, jb_measure_defaults.margin), versus.verdict);
    }
    simulation_end(&world);
}

TEST(a_close_race_for_the_lead_goes_on_after_the_also_rans_have_left)
{
    simulation world;
    simulation_start(&world, &quiet, 6);
    simulation_enter(&world, 20);
    simulation_enter(&world, 10);
    simulation_enter(&world, 10 * (1 + jb_measure_defaults.margin));
    for (size_t i = 0; i < 40; i++)
        simulation_enter(&world, 20 * (1 + jb_measure_defaults.margin));
    simulation_run(&world, 16);
    assert_true(world.entrants[1].contender.best && world.entrants[2].contender.best);
    for (size_t i = 3; i < world.count; i++)
        assert_true(20 * world.entrants[i].taken < world.entrants[2].taken);
    simulation_end(&world);
}

TEST(where_code_lies_does_not_tell_twins_apart)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        simulation world;
        simulation_start(&world, &quiet, seed);
        for (size_t i = 0; i < 6; i++) {
            simulation_enter(&world, i == 5 ? 3.6 : 3)->has_large_code = true;
            for (size_t placement = 0; placement < JB_PLACEMENTS; placement++)
                world.entrants[i].placed[placement] = 0.1 * jb_random_unit(&world.random);
        }
        simulation_run(&world, 6);
        for (size_t i = 1; i < 5; i++)
            assert_in_range(world.entrants[i].contender.versus.verdict, JB_VERDICT_UNCLEAR,
                            JB_VERDICT_SAME);
        assert_int_equal(world.entrants[5].contender.versus.verdict, JB_VERDICT_SLOWER);
        assert_true(world.seconds < jb_measure_defaults.max_time / 4); // more would not help
        simulation_end(&world);
    }
}

RUN_TESTS(
    cmocka_unit_test(where_code_lies_does_not_tell_twins_apart),
    cmocka_unit_test(the_fastest_of_many_leads_and_stragglers_cost_little),
    cmocka_unit_test(a_large_group_is_judged_rightly_on_few_samples),
    cmocka_unit_test(failures_do_not_each_cost_a_large_group_its_samples),
    cmocka_unit_test(differences_within_the_margin_are_ties),
    cmocka_unit_test(cost_is_time_over_work_and_a_yardstick_never_leads),
    cmocka_unit_test(a_failure_at_any_moment_hands_on_the_lead_and_the_baseline),
    cmocka_unit_test(fixed_counts_are_kept_to),
    cmocka_unit_test(an_open_comparison_ends_near_max_time),
    cmocka_unit_test(a_long_sweep_spends_little_on_also_rans_and_a_short_one_serves_them_in_full),
    cmocka_unit_test(
        also_rans_that_cannot_afford_the_race_keep_an_interval_that_fits_their_verdict),
    cmocka_unit_test(a_close_race_for_the_lead_goes_on_after_the_also_rans_have_left))
