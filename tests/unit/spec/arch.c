#include "unit.h"

#include "spec/arch.h"

static jb_arch parse(const char *text)
{
    jb_arch arch;
    jb_error error;
    assert_true(jb_arch_parse(text, (jb_place){0}, &arch, &error));
    return arch;
}

TEST(spellings_become_the_compilers)
{
    static const char *const cases[][2] = {
        {"sm90", "sm_90"},           {"90", "sm_90"},        {"9.0a", "sm_90a"},
        {"12.0", "sm_120"},          {"SM-100F", "sm_100f"}, {"Native", "native"},
        {"compute80", "compute_80"},
    };
    for (size_t i = 0; i < JB_COUNT(cases); i++) {
        jb_arch arch = parse(cases[i][0]);
        assert_string_equal(jb_arch_name(&arch), cases[i][1]);
    }
}

TEST(near_misses_are_refused)
{
    static const char *const cases[] = {"", "sm_", "9", "sm_9000", "sm_90b", "sm_90aa", "9.00"};
    jb_error error;
    for (size_t i = 0; i < JB_COUNT(cases); i++)
        assert_false(jb_arch_parse(cases[i], (jb_place){0}, &(jb_arch){0}, &error));
}

static bool runs_on(const char *text, int capability)
{
    jb_arch arch = parse(text);
    return jb_arch_runs_on(&arch, capability);
}

TEST(a_cubin_runs_within_its_family_and_ptx_on_anything_later)
{
    assert_true(runs_on("sm_80", 89) && runs_on("compute_80", 120) && runs_on("sm_90a", 90));
    assert_true(runs_on("sm_100f", 103));
    assert_false(runs_on("sm_86", 80) || runs_on("sm_80", 90) || runs_on("compute_90", 89));
    assert_false(runs_on("sm_100a", 103) || runs_on("compute_90a", 100) || runs_on("sm_100f", 120));
}

RUN_TESTS(cmocka_unit_test(spellings_become_the_compilers),
          cmocka_unit_test(near_misses_are_refused),
          cmocka_unit_test(a_cubin_runs_within_its_family_and_ptx_on_anything_later))
