// A .cu file, through all that reads C++ without a compiler. The same bytes also stand for the
// compilers' answers.
#include "fuzz.h"

#include "init/write.h"
#include "source/echo.h"
#include "source/expansion.h"
#include "source/prepare.h"

// With no folder to search, it opens no file.
static void echo(jb_arena *arena, const char *text)
{
    jb_headers headers = {0};
    jb_source_file computed = {0};
    JB_PUSH(arena, headers.files, (jb_source_file){"first", ""});
    JB_PUSH(arena, headers.files, (jb_source_file){"fuzz.cu", text, NULL, 1, JB_FILE_SOURCE});
    jb_headers_scan(&headers, &(jb_snapshot){arena}, "");
    jb_macros macros = jb_macros_survey(arena, &headers, (jb_defines){0});
    jb_mirror mirror = jb_mirror_make(arena, &headers, &(jb_mirror_options){.as_nvrtc = true});
    jb_echo unit = jb_echo_write(&macros, mirror, (jb_defines){0}, &computed);
    const char *log = jb_string_printf(arena, "#pragma message: \"`^%s", text);
    REQUIRE(jb_echo_read(arena, &unit, log, &computed).log, text);
    REQUIRE(jb_expansion_of_listing(arena, text, (jb_strings){0}), text);
}

static void draft(jb_arena *arena, const char *text)
{
    jb_outline outline = {"fuzz.cu", .code = jb_code_base_read(arena, text)};
    jb_kernel_outlines kernels = jb_kernels_list(outline.code);
    if (kernels.count == 0 || outline.code->too_deep)
        return;
    outline.kernel = kernels.items;
    jb_uses uses = jb_uses_find(outline.code, outline.kernel->declaration);
    jb_draft spec =
        jb_draft_start(&outline, uses.count ? uses.items : &(jb_use){0}, (jb_stretches){0}, NULL);
    jb_draft_finish(&spec, NULL);
    REQUIRE(*jb_spec_write(&outline, &spec, false), text);
}

FUZZ(arena, input)
{
    const char *text = AS_TEXT(arena, input);
    for (int mode = 0; mode < 2; mode++) {
        jb_prepare_input how = {text, "advance; Body;", .only_wanted = mode,
                                .default_device = mode && input.size % 2};
        jb_device_code prepared = jb_prepare(arena, &how);
        REQUIRE(prepared.text, text);
        jb_prepare_explain(&prepared, text);
    }
    echo(arena, text);
    draft(arena, text);
}
