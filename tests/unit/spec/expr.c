// What C has no answer for. tests/cli/test_expressions.py holds the rest against the C compiler.
#include "unit.h"

#include <string.h>

#include "spec/template.h"

static bool look_up(jb_environment *environment, const jb_term *name, jb_value *value,
                    jb_error *error)
{
    (void)environment, (void)error;
    *value = name->op == JB_OP_DEVICE   ? (jb_value){.kind = JB_VALUE_UNRESOLVED, .word = "unknown"}
             : *name->value.word == 'T' ? jb_value_word("double")
                                        : jb_value_int(6);
    return true;
}

// `wanted` is the text that the template gives, or words of its error.
static void check(const char *text, bool valid, const char *wanted)
{
    jb_arena arena = {0};
    jb_environment environment = {look_up, &arena};
    jb_template *pattern;
    jb_value value;
    jb_error error;
    bool ok = jb_template_parse(&arena, text, (jb_place){0}, &pattern, &error) &&
              jb_template_expand(pattern, &environment, &value, &error);
    const char *got = ok ? value.word : error.message;
    if (ok != valid || (ok ? strcmp(got, wanted) != 0 : !strstr(got, wanted)))
        fail_msg("%s gives %s, not %s", text, got, wanted);
    jb_arena_free(&arena);
}

TEST(text_takes_names_and_expressions)
{
    check("k<$T, ${n}, $(min(n, 4, 5) * (1 + 1))>", true, "k<double, 6, 8>");
    check("$$n costs $n$$", true, "$n costs 6$");
    check("$(1e6) $(0.1) $(1 / 3.0) $(true)", true, "1000000 0.1 0.3333333333333333 true");
    check("$(n", false, "$$");
}

TEST(words_compare_and_have_a_size)
{
    check("$(T == \"double\") $(T != 'double') $(T == 0)", true, "1 0 0");
    check("$(sizeof(T) + sizeof(unsigned short))", true, "10");
    check("$(n > 4 ? \"wide\" : \"narrow\")", true, "wide");
    check("$(T + 1)", false, "the word 'double'");
}

TEST(not_binds_as_in_python)
{
    check("$(not n == 5) $(!n == 5) $(not 0 and 0) $(1 or 0 and 0)", true, "1 0 0 1");
}

TEST(a_whole_double_serves_as_an_integer)
{
    check("$(1e3 % 7) $(1 << log2(8)) $(cdiv(7.0, 2))", true, "6 8 4");
    check("$(floor(7) / 2) $(floor(7.5) / 2)", true, "3 3.5");
    check("$(1 << 0.5)", false, "a whole number");
}

TEST(the_edges_of_64_bits)
{
    check("$(-1 << 63) $(cdiv(9223372036854775807, 2))", true,
          "-9223372036854775808 4611686018427387904");
    check("$(1 << 63)", false, "overflow");
    check("$((-1 << 63) / -1)", false, "overflow");
    check("$(-(-1 << 63))", false, "overflow");
    check("$(abs(-1 << 63))", false, "overflow");
}

TEST(an_unknown_device_spreads_only_through_what_is_evaluated)
{
    check("a$(max(1, device.sm_count) * 2)", true, "unknown");
    check("$(0 && device.cc) $(n ? 2 : device.cc)", true, "0 2");
}

RUN_TESTS(cmocka_unit_test(text_takes_names_and_expressions),
          cmocka_unit_test(words_compare_and_have_a_size), cmocka_unit_test(not_binds_as_in_python),
          cmocka_unit_test(a_whole_double_serves_as_an_integer),
          cmocka_unit_test(the_edges_of_64_bits),
          cmocka_unit_test(an_unknown_device_spreads_only_through_what_is_evaluated))
