#include "unit.h"

#include <string.h>

#include "plan/npy.h"

TEST(a_header_that_is_written_reads_back)
{
    static const struct {
        const char *type, *dtype;
        int64_t lanes;
    } cases[] = {
        {"f16", "<f2", 1}, {"float3", "<f4", 3}, {"c128", "<c16", 1},     {"u8", "|u1", 1},
        {"i64", "<i8", 1}, {"bool", "|b1", 1},   {"Particle", "|V12", 1},
    };
    const int64_t count = INT64_C(5) << 32;
    jb_arena arena = {0};
    for (size_t i = 0; i < JB_COUNT(cases); i++) {
        jb_bytes bytes = jb_npy_format(&arena, jb_type_find(&arena, cases[i].type), count, 12);
        jb_npy_header header;
        jb_error error;
        assert_true(jb_npy_parse(&arena, bytes, &header, &error));
        assert_string_equal(header.type.dtype, cases[i].dtype);
        assert_int_equal(header.items, count * cases[i].lanes);
        assert_int_equal(header.data_offset, bytes.size);
        assert_int_equal(bytes.size % 64, 0);
        while (bytes.size-- > 0)
            assert_false(jb_npy_parse(&arena, bytes, &header, &error));
    }
    jb_arena_free(&arena);
}

// -1 if the shape is refused.
static int64_t count_items(const char *shape)
{
    jb_arena arena = {0};
    const char *keys =
        jb_string_printf(&arena, "{'shape': %s, 'fortran_order': False, 'descr': '<f4'}", shape);
    jb_text file = {.arena = &arena};
    jb_text_printf(&file, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)strlen(keys), 0, keys);
    jb_npy_header header;
    jb_error error;
    bool ok = jb_npy_parse(&arena, (jb_bytes){file.data, file.length}, &header, &error);
    jb_arena_free(&arena);
    return ok ? header.items : -1;
}

TEST(a_shape_is_multiplied_out_without_overflow)
{
    assert_int_equal(count_items("()"), 1);
    assert_int_equal(count_items("(2L, 3L)"), 6);
    assert_int_equal(count_items("(4, 0)"), 0);
    assert_int_equal(count_items("(-1,)"), -1);
    assert_int_equal(count_items("(4294967296, 4294967296)"), -1);
    assert_int_equal(count_items("(99999999999999999999,)"), -1);
}

RUN_TESTS(cmocka_unit_test(a_header_that_is_written_reads_back),
          cmocka_unit_test(a_shape_is_multiplied_out_without_overflow))
