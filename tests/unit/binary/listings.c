// PTX and SASS, made comparable.
#include "unit.h"

#include <string.h>

#include "binary/instructions.h"
#include "binary/ptx.h"
#include "binary/sass.h"

static const char *module(jb_arena *arena, const char *tag, int label, const char *operation)
{
    return jb_string_printf(arena,
                            "// by %s\n.version 9.0\n.target sm_90\n"
                            ".visible .entry other%s() { ret; }\n"
                            ".func _Z1f%s() { %s.f32 %%f1, %%f1, %%f1; ret; }\n"
                            ".visible .entry _Z1k%s(.param .u64 _Z1k%s_param_0) {\n"
                            "\t.loc\t1 %d 0\n$L__BB%d_1:\n\tcall _Z1f%s, ();\n"
                            "\tbra $L__BB%d_1;\n}\n",
                            tag, tag, tag, operation, tag, tag, label, label, tag, label);
}

TEST(ptx_differs_only_where_the_kernel_or_its_callee_does)
{
    jb_arena arena = {0};
    const char *first = jb_ptx_normalise(&arena, module(&arena, "l", 0, "add"), "_Z1kl");
    assert_non_null(strstr(first, "add.f32"));
    assert_null(strstr(first, "other"));
    assert_string_equal(first, jb_ptx_normalise(&arena, module(&arena, "x", 7, "add"), "_Z1kx"));
    assert_string_not_equal(first,
                            jb_ptx_normalise(&arena, module(&arena, "l", 0, "mul"), "_Z1kl"));
    assert_string_equal(jb_ptx_normalise(&arena, module(&arena, "l", 0, "add"), "absent"), "");
    jb_arena_free(&arena);
}

TEST(sass_loses_addresses_and_keeps_callees)
{
    static const char listing[] = "//--------------------- .text._Z1kPf\n"
                                  "\t.section\t.text._Z1kPf,\"ax\",@progbits\n"
                                  "        /*0000*/                   CALL.ABS `(_Z1fv) ;\n"
                                  ".L_x_12:\n"
                                  "        /*0010*/                   BRA `(.L_x_12);\n"
                                  "//--------------------- .text.other\n"
                                  "\t.section\t.text.other,\"ax\",@progbits\n"
                                  "        /*0000*/                   EXIT ;\n"
                                  "//--------------------- .text._Z1fv\n"
                                  "\t.section\t.text._Z1fv,\"ax\",@progbits\n"
                                  "        /*0000*/                   RET ;\n";
    jb_arena arena = {0};
    assert_string_equal(jb_sass_normalise(&arena, listing, "_Z1kPf"),
                        "k:\n    CALL.ABS `(f) ;\n.L:\n    BRA `(.L);\nf:\n    RET ;\n");
    jb_arena_free(&arena);
}

TEST(registers_lose_their_numbers_and_nothing_else_does)
{
    jb_arena arena = {0};
    assert_string_equal(
        jb_without_register_numbers(
            &arena,
            "    @!P0 LOP3.LUT R12, R3.reuse, UR4, 0x12, c[0x4][0x18], c[0x3][0x8], SR_TID.X ;\n"),
        "    @!P LOP3.LUT R, R, UR, 0x12, c[0x4][], c[0x3][0x8], SR_TID.X ;\n");
    assert_string_equal(
        jb_without_register_numbers(&arena, "add.f32 %f12, %rd3, %clock64, 0f3F800000;"),
        "add.f32 %f, %rd, %clock64, 0f3F800000;");
    jb_arena_free(&arena);
}

static const char *count_kinds(jb_arena *arena, const char *listing)
{
    jb_text text = {.arena = arena};
    jb_settings kinds = jb_count_kinds(arena, jb_count_opcodes(arena, listing));
    JB_EACH (kind, kinds)
        jb_text_printf(&text, "%s %s;", kind->name, jb_value_text(arena, kind->value));
    return jb_text_string(&text);
}

TEST(instructions_are_counted_by_what_they_do)
{
    jb_arena arena = {0};
    assert_string_equal(
        count_kinds(
            &arena,
            "k:\n    @P LDG.E R, [R] ;\n.L:\n    FFMA R, R, R, R ;\n    FADD.FTZ R, R, R ;\n"
            "    IMAD.MOV.U32 R, RZ, RZ, R ;\n    HFMA2.MMA R, -RZ, RZ, 0, 1 ;\n    NOP;\n    "
            "NEWOP R ;\n"),
        "move 2;global_load 1;fp32 2;other 1;");
    assert_string_equal(
        count_kinds(
            &arena,
            ".reg .b32 %r<2>;\nlabel0:\n@%p ld.shared.f32 %f, [%r];\nadd.f64 %fd, %fd, %fd;\n"
            "add.s32 %r, %r, 1;\ncvt.f32.s32 %f, %r;\ncall.uni\nsymbol1,\n(\nparam0\n);\nret;\n"),
        "convert 1;shared 1;control 2;fp64 1;integer 1;");
    jb_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(registers_lose_their_numbers_and_nothing_else_does),
          cmocka_unit_test(instructions_are_counted_by_what_they_do),
          cmocka_unit_test(ptx_differs_only_where_the_kernel_or_its_callee_does),
          cmocka_unit_test(sass_loses_addresses_and_keeps_callees))
