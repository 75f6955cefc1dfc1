#include "unit.h"

#include "spec/type.h"

TEST(names_give_a_spelling_and_a_size)
{
    static const struct {
        const char *written, *name;
        size_t size;
    } cases[] = {
        {"f16", "__half", 2},
        {"bf16", "__nv_bfloat16", 2},
        {"i8", "signed char", 1},
        {"const  std::uint64_t", "unsigned long long", 8},
        {"size_t", "unsigned long", 8},
        {"uchar3", "uchar3", 3},
        {"c128", "double2", 16},
        {"float5", "float5", 0},
        {"ns::Particle", "ns::Particle", 0},
    };
    jb_arena arena = {0};
    for (size_t i = 0; i < JB_COUNT(cases); i++) {
        jb_type type = jb_type_find(&arena, cases[i].written);
        assert_string_equal(type.name, cases[i].name);
        assert_int_equal(jb_type_size(type), cases[i].size);
    }
    assert_true(jb_type_find(&arena, "cuFloatComplex").complex);
    assert_false(jb_type_find(&arena, "float2").complex);
    jb_arena_free(&arena);
}

TEST(names_are_spelled_out_unless_the_source_has_its_own)
{
    static const char *const cases[][3] = {
        {"k<f16, pair<u8, int8_t>>", "", "k<__half, pair<unsigned char, signed char>>"},
        {"k_f16<ns::f16, f17, unsigned char>", "", "k_f16<ns::f16, f17, unsigned char>"},
        {"k<f16, f32>", "// f16\nusing f32 = double;", "k<__half, f32>"},
        {"k<f16, f32>", "#define L(t) load_##t\nvoid load_f32();", "k<__half, f32>"},
        {"k<i64, int64_t>", "#include \"own.h\"", "k<long long, int64_t>"},
    };
    jb_arena arena = {0};
    for (size_t i = 0; i < JB_COUNT(cases); i++)
        assert_string_equal(jb_type_spell_out(&arena, cases[i][0], cases[i][1], false),
                            cases[i][2]);
    assert_string_equal(jb_type_spell_out(&arena, "u8", "", true), "decltype((unsigned char)0)");
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(names_give_a_spelling_and_a_size),
          cmocka_unit_test(names_are_spelled_out_unless_the_source_has_its_own))
