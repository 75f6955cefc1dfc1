#include "source/prepare.h"

#include <string.h>

#include "base/code.h"
#include "source/libraries.h"
#include "source/standard.h"

static jb_header_text emit_header(const jb_code_base *code, const jb_unit_file *file)
{
    jb_text text = {.arena = code->arena};
    jb_code_add_line_mark(&text, file->path, 1);
    jb_text_printf(&text, "%s\n", jb_file_emit(code, file));
    return (jb_header_text){file->path, text.data};
}

static const char *list_libraries(const jb_code_base *code, const char *cub_parts)
{
    jb_text lines = {.arena = code->arena};
    JB_EACH (line, code->leading)
        if ((*line)->header_kind == JB_HEADER_CUB)
            jb_text_add(&lines, cub_parts);
        else
            jb_text_printf(&lines, "#include <%s>\n", (*line)->header);
    jb_text_add(&lines, jb_standard_includes(code));
    return jb_text_string(&lines);
}

jb_device_code jb_prepare(jb_arena *arena, const jb_prepare_input *input)
{
    jb_code_base *code = jb_code_base_read(arena, input);
    jb_code_base_find_host(code);
    jb_code_base_select(code);
    const char *cub_parts = jb_libraries_of_cub(code);
    jb_device_code prepared = {
        .text = jb_file_emit(code, code->files.items[0]),
        .libraries = list_libraries(code, cub_parts),
        .prelude = jb_standard_prelude(code),
        .code = code,
    };
    if (jb_code_base_uses(code, "__int128") || jb_code_base_uses(code, "__int128_t") ||
        jb_code_base_uses(code, "__uint128_t"))
        JB_PUSH(arena, prepared.options, "-device-int128");
    if (code->has_generic_lambda)
        JB_PUSH(arena, prepared.options, JB_DEFAULT_DEVICE);
    for (size_t i = 1; i < code->files.count; i++)
        if (!code->files.items[i]->of_toolkit || !input->keep_includes)
            JB_PUSH(arena, prepared.headers, emit_header(code, code->files.items[i]));
    JB_EACH (alias, code->aliases)
        JB_PUSH(arena, prepared.headers, *alias);
    if (!input->keep_includes) {
        JB_PUSH(arena, prepared.headers, (jb_header_text){JB_CUB_PARTS, cub_parts});
        JB_PUSH(arena, prepared.headers, (jb_header_text){"assert.h", jb_standard_assert});
        JB_PUSH(arena, prepared.headers, (jb_header_text){"cassert", jb_standard_assert});
    }
    return prepared;
}

bool jb_device_code_equal(const jb_device_code *a, const jb_device_code *b)
{
    bool equal = jb_string_equal(a->text, b->text) && a->headers.count == b->headers.count;
    for (size_t i = 0; equal && i < a->headers.count; i++)
        equal = jb_string_equal(a->headers.items[i].text, b->headers.items[i].text);
    return equal;
}
