// PTX and SASS, made comparable.
#include "unit.h"

#include <string.h>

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

RUN_TESTS(cmocka_unit_test(ptx_differs_only_where_the_kernel_or_its_callee_does),
          cmocka_unit_test(sass_loses_addresses_and_keeps_callees))
