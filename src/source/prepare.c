#include "source/prepare.h"

#include <string.h>

#include "base/code.h"
#include "compile/flags.h"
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

jb_prepared jb_prepare(jb_arena *arena, const jb_prepare_input *input)
{
    jb_code_base *code = jb_code_base_read(arena, input);
    jb_code_base_find_host(code);
    jb_code_base_select(code);
    const char *cub_parts = jb_libraries_of_cub(code);
    jb_prepared prepared = {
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

bool jb_prepared_equal(const jb_prepared *a, const jb_prepared *b)
{
    bool equal = jb_string_equal(a->text, b->text) && a->headers.count == b->headers.count;
    for (size_t i = 0; equal && i < a->headers.count; i++)
        equal = jb_string_equal(a->headers.items[i].text, b->headers.items[i].text);
    return equal;
}

static void add_define(jb_text *lines, const char *name, size_t length, const char *value)
{
    jb_text_printf(lines, "#define %.*s ", (int)length, name);
    for (; *value; value++)
        jb_text_append(lines, *value == '\n' ? " " : value, 1);
    jb_text_add(lines, "\n");
}

static void read_flags(jb_arena *arena, jb_flags flags, jb_prepare_input *input)
{
    jb_text defines = {.arena = arena};
    JB_EACH (flag, flags) {
        const char *value = flag->value;
        size_t length = value ? strcspn(value, "=") : 0;
        if (value && jb_string_equal(flag->name, "-D"))
            add_define(&defines, value, length, value[length] ? value + length + 1 : "1");
        if (value && jb_string_equal(flag->name, "-include"))
            JB_PUSH(arena, input->included_first, value);
        input->default_device |= jb_string_equal(flag->name, JB_DEFAULT_DEVICE);
    }
    input->flag_defines = jb_text_string(&defines);
}

jb_prepare_input jb_prepare_input_of(jb_arena *arena, const jb_toolkit *toolkit,
                                     const jb_request *request)
{
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    jb_text defines = {.arena = arena}, wanted = {.arena = arena};
    JB_EACH (macro, request->defines)
        add_define(&defines, macro->name, strlen(macro->name), macro->value);
    JB_EACH (kernel, request->kernels)
        jb_text_printf(&wanted, "%s;\n", *kernel);
    JB_EACH (query, request->layouts)
        jb_text_printf(&wanted, "%s;\n", query->type);
    jb_text_add(&wanted, request->appendix ? request->appendix : "");
    jb_prepare_input input = {
        .text = request->source.text,
        .path = request->source.path,
        .lines_above = request->source.first_line - 1,
        .folder = request->source.folder,
        .folders = jb_request_header_folders(arena, request, flags),
        .toolkit_folders = toolkit->include,
        .defines = jb_text_string(&defines),
        .wanted = jb_text_string(&wanted),
        .only_wanted = request->appendix,
        .device_only = !request->source.folder,
    };
    read_flags(arena, flags, &input);
    return input;
}
