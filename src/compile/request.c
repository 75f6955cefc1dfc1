#include "compile/request.h"

#include <string.h>

static const jb_shape source_shape = JB_STRUCT_SHAPE(
    jb_source, JB_ONE(jb_source, path, jb_shape_string), JB_ONE(jb_source, folder, jb_shape_string),
    JB_ONE(jb_source, text, jb_shape_string), JB_PLAIN(jb_source, first_line),
    JB_PLAIN(jb_source, hash));

static const jb_shape macro_shape = JB_STRUCT_SHAPE(
    jb_macro, JB_ONE(jb_macro, name, jb_shape_string), JB_ONE(jb_macro, value, jb_shape_string));

static const jb_shape query_shape =
    JB_STRUCT_SHAPE(jb_layout_query, JB_ONE(jb_layout_query, type, jb_shape_string),
                    JB_ONE(jb_layout_query, path, jb_shape_string));

const jb_shape jb_request_shape = JB_STRUCT_SHAPE(
    jb_request, JB_ONE(jb_request, source, source_shape),
    JB_ONE(jb_request, appendix, jb_shape_string), JB_MANY(jb_request, defines, macro_shape),
    JB_MANY(jb_request, flags, jb_shape_string), JB_ONE(jb_request, flags_folder, jb_shape_string),
    JB_MANY(jb_request, include, jb_shape_string), JB_PLAIN(jb_request, arch),
    JB_PLAIN(jb_request, compiler), JB_ONE(jb_request, toolkit, jb_shape_string),
    JB_MANY(jb_request, kernels, jb_shape_string), JB_MANY(jb_request, layouts, query_shape),
    JB_PLAIN(jb_request, host), JB_PLAIN(jb_request, calls_gpu), JB_PLAIN(jb_request, optional),
    JB_MANY(jb_request, functions, jb_shape_string), JB_MANY(jb_request, link, jb_shape_string),
    JB_ONE(jb_request, variant, jb_shape_string), JB_PLAIN(jb_request, expand_only),
    JB_PLAIN(jb_request, untouched), JB_PLAIN(jb_request, keep_ptx),
    JB_ONE(jb_request, prebuilt, jb_shape_string), JB_PLAIN(jb_request, prebuilt_identity));

jb_hash jb_request_identity(const jb_request *request)
{
    jb_hash hash = request->source.hash;
    jb_hash_add_string(&hash, request->source.path);
    jb_hash_add_string(&hash, request->source.folder);
    jb_hash_add_int(&hash, request->source.first_line);
    jb_hash_add_string(&hash, request->appendix);
    jb_hash_add_string(&hash, request->prebuilt);
    jb_hash_add_hash(&hash, request->prebuilt_identity);
    JB_EACH (macro, request->defines) {
        jb_hash_add_string(&hash, macro->name);
        jb_hash_add_string(&hash, macro->value);
    }
    jb_hash_add_strings(&hash, request->flags);
    jb_hash_add_string(&hash, request->flags_folder);
    jb_hash_add_strings(&hash, request->include);
    jb_hash_add_string(&hash, request->arch.name);
    jb_hash_add_string(&hash, request->toolkit);
    jb_hash_add_strings(&hash, request->kernels);
    jb_hash_add_strings(&hash, request->functions);
    jb_hash_add_strings(&hash, request->link);
    jb_hash_add_int(&hash, 2 * request->calls_gpu + request->optional);
    JB_EACH (query, request->layouts) {
        jb_hash_add_string(&hash, query->type);
        jb_hash_add_string(&hash, query->path);
    }
    jb_hash_add_int(&hash, 4 * (int)request->compiler + 2 * request->host + request->keep_ptx);
    jb_hash_add_int(&hash, 2 * request->expand_only + request->untouched);
    return hash;
}

jb_kernel_name jb_kernel_name_read(jb_arena *arena, const char *kernel)
{
    const char *list = kernel + strlen(kernel);
    for (int depth = 0; jb_string_ends(kernel, ")") && list > kernel && (depth > 0 || !*list);) {
        list--;
        depth += (*list == ')') - (*list == '(');
    }
    const char *name = jb_string_slice(arena, kernel, (size_t)(list - kernel));
    // It may also be a macro's call, which has no lower-case letter.
    if (!*list || !strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))
        return (jb_kernel_name){kernel, jb_string_printf(arena, "decltype(&%s)", kernel), kernel};
    const char *type = jb_string_printf(arena, "decltype((void (*)%s)&%s)", list, name);
    return (jb_kernel_name){name, type, jb_string_printf(arena, "(void (*)%s)%s", list, name)};
}

jb_request jb_request_for_own_code(const char *name, const char *text, jb_arch arch)
{
    return (jb_request){
        .source = {.path = name, .text = text, .first_line = 1, .hash = jb_hash_of_string(text)},
        .arch = arch,
        .compiler = JB_COMPILER_NVRTC};
}
