// counters.json has what an H200 read for tests/cases/explain, with each spec's best point first.
#include "explain/slowdown.h"

#include <string.h>

#include "results/file.h"
#include "unit.h"

static jb_results load(jb_arena *arena)
{
    jb_results results;
    jb_error error;
    if (!jb_results_load(arena, "tests/unit/explain/counters.json", &results, &error))
        fail_msg("%s", error.message);
    return results;
}

static jb_explain_record explain(jb_arena *arena, const jb_result *own, const jb_result *other)
{
    enum { SM_COUNT = 132 };
    jb_explain_record record = {0};
    jb_profile first = jb_profile_make(own, NULL), second = jb_profile_make(other, NULL);
    jb_slowdown_explain(arena, &first, &second, SM_COUNT, &record);
    return record;
}

TEST(the_planted_cause_comes_first_from_either_side)
{
    jb_arena arena = {0};
    jb_results results = load(&arena);
    const jb_result *best = results.points.items[0];
    size_t planted = 0;
    JB_EACH (each, results.points) {
        const jb_result *point = *each;
        if (jb_string_equal(point->variant, "best"))
            best = point;
        if (!jb_string_starts(point->variant, "slow-"))
            continue;
        const jb_explain_record both[] = {explain(&arena, point, best),
                                          explain(&arena, best, point)};
        for (size_t i = 0; i < JB_COUNT(both); i++)
            assert_string_equal(both[i].causes.count ? both[i].causes.items->cause : "none",
                                point->variant + strlen("slow-"));
        planted++;
    }
    assert_int_equal(planted, 18);
    jb_arena_free(&arena);
}

TEST(a_longer_time_alone_gets_no_cause)
{
    jb_arena arena = {0};
    jb_results results = load(&arena);
    JB_EACH (each, results.points) {
        jb_result longer = **each;
        longer.time_us = JB_CLONE(&arena, longer.time_us);
        longer.time_us->median *= 1.1;
        assert_int_equal(explain(&arena, &longer, *each).causes.count, 0);
    }
    jb_arena_free(&arena);
}

TEST(the_bound_is_the_busiest_unit_or_else_latency)
{
    static const char *const wanted[][3] = {{"memory", "best", "dram"},
                                            {"arithmetic", "best", "arithmetic"},
                                            {"arithmetic", "slow-small_grid", "latency"},
                                            {"transpose", "slow-bank_conflicts", "shared_memory"}};
    jb_arena arena = {0};
    jb_results results = load(&arena);
    for (size_t i = 0; i < JB_COUNT(wanted); i++) {
        const char *by = "none";
        JB_EACH (each, results.points) {
            jb_profile profile = jb_profile_make(*each, NULL);
            if (jb_string_equal((*each)->spec, wanted[i][0]) &&
                jb_string_equal((*each)->variant, wanted[i][1]))
                by = jb_profile_bound(&arena, &profile)->by;
        }
        assert_string_equal(by, wanted[i][2]);
    }
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(the_planted_cause_comes_first_from_either_side),
          cmocka_unit_test(a_longer_time_alone_gets_no_cause),
          cmocka_unit_test(the_bound_is_the_busiest_unit_or_else_latency))
