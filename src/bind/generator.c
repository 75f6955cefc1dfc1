#include "bind/generator.h"

#include <inttypes.h>
#include <string.h>

#include "base/code.h"
#include "base/embedded.h"
#include "compile/flags.h"

// What code written for nvcc expects to find.
static const char conveniences[] =
    "typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long long "
    "int64_t;\n"
    "typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t, "
    "uint;\n"
    "typedef unsigned long long uint64_t;\n"
    "#ifndef M_PI\n#define M_PI 3.14159265358979323846\n#endif\n"
    "#ifndef INFINITY\n#define INFINITY __int_as_float(0x7f800000)\n#endif\n"
    "#ifndef NAN\n#define NAN __int_as_float(0x7fc00000)\n#endif\n"
    "#ifndef FLT_MAX\n#define FLT_MAX 3.402823466e38f\n#endif\n"
    "#ifndef INT_MAX\n#define INT_MAX 2147483647\n#endif\n"
    "#ifndef INT_MIN\n#define INT_MIN (-2147483647 - 1)\n#endif\n";

static const char random_functions[] =
    "auto uniform = [&](double jb_a, double jb_b) { return jb_random.jb_uniform(jb_a, jb_b); };\n"
    "auto normal = [&](double jb_a, double jb_b) { return jb_random.jb_normal(jb_a, jb_b); };\n"
    "auto randint = [&](long long jb_a, long long jb_b) { return jb_random.jb_randint(jb_a, jb_b); "
    "};\n"
    "(void)uniform, (void)normal, (void)randint;\n";

jb_type jb_generator_type_of(jb_arena *arena, const jb_work *work, int slot)
{
    const jb_name *name = &work->variant->scope.names.items[slot];
    jb_value value = work->values[slot];
    if (value.kind == JB_VALUE_BUFFER || value.kind == JB_VALUE_OBJECT)
        return work->args.items[value.arg].type;
    if (name->kind == JB_NAME_ARG && work->args.items[name->index].type.name)
        return work->args.items[name->index].type;
    if (value.kind == JB_VALUE_WORD || value.kind == JB_VALUE_NULL)
        return (jb_type){0};
    if (value.kind == JB_VALUE_WIDE)
        return jb_type_find(arena, "u64");
    if (value.kind == JB_VALUE_BOOL)
        return jb_type_find(arena, "bool");
    return jb_type_find(arena, value.kind == JB_VALUE_REAL ? "double" : "long long");
}

static const char *quoted_end(const char *at)
{
    return *at == '"' ? jb_code_skip_opaque(at) : NULL;
}

// A word stands in the code as text, so that `(T)x` works. `op == "add"` is decided here.
static const char *write_word(jb_text *text, const char *after_name, const char *word)
{
    const char *comparison = after_name + strspn(after_name, " ");
    bool compares = jb_string_starts(comparison, "==") || jb_string_starts(comparison, "!=");
    const char *literal = compares ? comparison + 2 + strspn(comparison + 2, " ") : "",
               *end = quoted_end(literal);
    if (!end) {
        jb_type type = jb_type_find(text->arena, word);
        jb_text_add(text, type.scalar ? jb_type_for_casts(text->arena, type) : word);
        return after_name;
    }
    bool equal = (size_t)(end - literal) == strlen(word) + 2 &&
                 strncmp(literal + 1, word, strlen(word)) == 0;
    jb_text_add(text, equal == (*comparison == '=') ? "true" : "false");
    return end;
}

static void write_code(jb_text *text, const jb_work *work, const char *code)
{
    size_t length;
    for (const char *at = code; work && (at = jb_code_next_name(at, &length));) {
        int slot = jb_scope_find(&work->variant->scope, jb_string_slice(text->arena, at, length));
        jb_value value =
            slot < 0 || (length == 1 && *at == 'i') ? (jb_value){0} : work->values[slot];
        if (value.kind != JB_VALUE_WORD && value.kind != JB_VALUE_NULL) {
            at += length;
            continue;
        }
        jb_text_append(text, code, (size_t)(at - code));
        code = at =
            write_word(text, at + length, value.kind == JB_VALUE_WORD ? value.word : "nullptr");
    }
    jb_text_add(text, code);
}

typedef struct writer {
    jb_arena *arena;
    const jb_work *work; // NULL for the default init
    jb_generator generator;
    jb_text types, parameters, aliases, body;
    jb_text macros; // #undefs of the user's macros that would rename a name
    bool needs_source;
    bool may_point; // its elements may hold pointers, which need not be to const
} writer;

static writer start_writing(jb_arena *arena, const jb_generator_task *task)
{
    writer out = {.arena = arena,
                  .work = task ? task->work : NULL,
                  .needs_source = task && (task->with_source || !task->element.scalar),
                  .may_point = task && !task->element.scalar};
    out.types = out.parameters = out.aliases = out.body = out.macros = (jb_text){.arena = arena};
    if (task)
        jb_text_printf(&out.types, "typedef %s jitbench_element;\n", task->element.name);
    return out;
}

static void take_name(writer *out, const jb_work *work, int slot)
{
    const char *name = work->variant->scope.names.items[slot].name;
    jb_type type = jb_generator_type_of(out->arena, work, slot);
    jb_value value = work->values[slot];
    if (!type.name) {
        out->needs_source |= value.kind == JB_VALUE_WORD &&
                             !jb_type_find(out->arena, value.word).scalar &&
                             jb_code_mentions(work->request.source.text, value.word);
        return;
    }
    size_t index = out->generator.slots.count;
    out->needs_source |= !type.scalar;
    jb_text_printf(&out->types, "typedef %s jitbench_taken%zu;\n", type.name, index);
    jb_text_printf(&out->macros, "#undef %s\n", name);
    jb_text_printf(&out->parameters, ", %sjitbench_taken%zu %sjb_taken%zu",
                   out->may_point ? "" : "const ", index, value.kind == JB_VALUE_BUFFER ? "*" : "",
                   index);
    jb_text_printf(&out->aliases, "const auto &%s = jb_taken%zu; (void)%s;\n", name, index, name);
    JB_PUSH(out->arena, out->generator.slots, slot);
}

static void write_part(writer *out, const jb_code_part *part, bool complex)
{
    const char *target =
        jb_string_printf(out->arena, "jb_out[i]%s%s", *part->path ? "." : "", part->path);
    bool is_body = jb_code_mentions(part->code, "return");
    jb_text *text = &out->body;
    out->generator.draws |= jb_code_mentions(part->code, "uniform") ||
                            jb_code_mentions(part->code, "normal") ||
                            jb_code_mentions(part->code, "randint");
    if (part->place.document)
        jb_code_add_line_mark(text, part->place.document->path, part->place.line);
    jb_text_printf(text, "{ auto &jb_target = %s; ", target);
    jb_text_printf(text,
                   "jitbench_assign(jb_target, %s, jb_seed + %" PRIu64
                   "ULL, jb_set, i, [&](jitbench_random &jb_random)%s {\n",
                   complex && !*part->path ? "true" : "false", jb_hash_of_string(part->path).low,
                   is_body ? " -> decltype(jitbench_result_for(jb_target))" : "");
    jb_text_printf(text, "%s{\n%s{", random_functions, jb_text_string(&out->aliases));
    if (part->place.document)
        jb_code_add_line_mark(text, part->place.document->path, part->place.line);
    jb_text_add(text, is_body ? "" : "return (");
    write_code(text, out->work, jb_string_trim(out->arena, part->code));
    if (!is_body && text->data[text->length - 1] == ';')
        text->data[--text->length] = '\0';
    jb_text_add(text, is_body ? "\n" : "\n);");
    jb_text_add(text, "}}}); }\n");
}

// Each costs compile time, so it is included only if something seems to want it.
static void write_includes(jb_text *text, const char *code)
{
    for (const jb_scalar_row *row = jb_scalars; row < jb_scalars + JB_SCALAR_COUNT; row++)
        if (row->header && strstr(code, strrchr(row->name, '_') + 1)) // "half" of "__half"
            jb_text_printf(text, "#include <%s>\n", row->header);
    if (strstr(code, "cuC") || strstr(code, "Complex"))
        jb_text_add(text, "#include <cuComplex.h>\n");
}

// Only what the source needs to compile: nothing that changes arithmetic.
static jb_strings keep_preprocessor_flags(jb_arena *arena, const jb_request *request)
{
    jb_strings wanted = jb_strings_of(
        (const char *[]){"-D", "-U", "-I", "-isystem", "-include", "-expt-relaxed-constexpr",
                         "-default-device", "-extended-lambda", "-rdc", "-device-int128", NULL});
    jb_flags flags = jb_flags_read(arena, request->flags, request->flags_folder);
    jb_strings kept = {0};
    JB_EACH (flag, flags)
        if (jb_strings_find(wanted, flag->name) >= 0 ||
            (jb_string_equal(flag->name, "-std") && flag->value &&
             jb_string_starts(flag->value, "c++2")))
            JB_PUSH(arena, kept, jb_flag_text(arena, flag));
    return kept;
}

jb_request jb_generator_after_source(jb_arena *arena, const jb_work *work, const char *includes,
                                     const char *code)
{
    jb_text text = {.arena = arena};
    write_includes(&text, includes);

    jb_code_add_line_mark(&text, "jitbench's generator", 1);
    jb_text_printf(&text, "#define " JB_CPP_ADDRESS "(arg) 0\n%s%s",
                   jb_embedded_text("bind/maker.cuh"), code);
    jb_request request = work->request;
    request.appendix = text.data;
    request.flags = keep_preprocessor_flags(arena, &request);
    request.flags_folder = ".";
    request.layouts = (__typeof__(request.layouts)){0};
    request.host = request.calls_gpu = request.keep_ptx = false;
    request.functions = request.link = (jb_strings){0};
    request.kernels = (jb_strings){0};
    JB_PUSH(arena, request.kernels, JB_GENERATOR_KERNEL);
    return request;
}

static jb_generator finish(writer *out, jb_arch own_arch, const char *declarations,
                           const char *kernel)
{
    jb_arena *arena = out->arena;
    jb_text text = {.arena = arena};
    write_includes(&text,
                   jb_string_printf(arena, "%s%s", out->types.data, jb_text_string(&out->body)));
    jb_code_add_line_mark(&text, "the spec's 'type'", 1);
    jb_text_printf(&text, "%s%s#undef i\n", out->types.data, jb_text_string(&out->macros));
    jb_code_add_line_mark(&text, "jitbench's generator", 1);
    jb_text_printf(&text, "%s%s%s%s%s", jb_embedded_text("base/scalar_kind.h"),
                   jb_embedded_text("compile/scalar_traits.cuh"),
                   jb_embedded_text("bind/generator.cuh"), declarations, kernel);

    jb_request *request = &out->generator.request;
    *request = jb_request_for_own_code("the spec's init or expect", text.data, own_arch);
    JB_PUSH(arena, request->kernels, JB_GENERATOR_KERNEL);
    out->generator.has_source = out->needs_source && out->work;
    if (out->generator.has_source)
        *request = jb_generator_after_source(arena, out->work, "", text.data);
    return out->generator;
}

static jb_generator finish_contents(writer *out, jb_arch own_arch)
{
    const char *kernel = jb_string_printf(
        out->arena,
        "extern \"C\" __global__ void " JB_GENERATOR_KERNEL
        "(jitbench_element *jb_out, long long jb_count, int jb_set, unsigned long long "
        "jb_seed%s)\n{\n%s"
        "#pragma unroll 1\nfor (long long jb_at = blockIdx.x * (long long)blockDim.x + "
        "threadIdx.x; jb_at < jb_count; jb_at += gridDim.x * (long long)blockDim.x) {\n"
        "const long long i = jb_at;\n%s}\n}\n",
        jb_text_string(&out->parameters), conveniences, out->body.data);
    return finish(out, own_arch, "", kernel);
}

jb_generator jb_generator_for_contents(jb_arena *arena, const jb_generator_task *task,
                                       const jb_contents *contents)
{
    writer out = start_writing(arena, task);
    JB_EACH (slot, contents->uses)
        take_name(&out, task->work, *slot);
    JB_EACH (part, contents->parts)
        write_part(&out, part, task->element.complex);
    return finish_contents(&out, task->own_arch);
}

bool jb_generator_has_default(const jb_arg *arg, jb_scalar scalar)
{
    return !arg->init && jb_scalar_is_floating(scalar) &&
           (arg->role == JB_ROLE_IN || arg->role == JB_ROLE_INOUT);
}

jb_generator jb_generator_for_default(jb_arena *arena, jb_arch arch, jb_scalar scalar, size_t size)
{
    writer out = start_writing(arena, NULL);
    jb_text_printf(&out.types, "typedef %s jitbench_element[%zu];\n", jb_scalar_name(scalar),
                   size / jb_scalar_size(scalar));
    write_part(&out, &(jb_code_part){.path = "", .code = "uniform(-1, 1)"}, false);
    return finish_contents(&out, arch);
}

jb_generator jb_generator_for_fields(jb_arena *arena, const jb_generator_task *task)
{
    enum { MOST_MEMBERS = 32 };
    writer out = start_writing(arena, task);
    jb_text declarations = {.arena = arena}, braces = {.arena = arena}, names = {.arena = arena};
    jb_text_add(&out.macros,
                "#undef count\n#undef fields\n#undef offset\n#undef lanes\n#undef scalar\n#undef "
                "values\n#undef stride\n#undef field\n#undef complex\n");
    jb_text_printf(&declarations,
                   "%s#define JITBENCH_MOST_MEMBERS %d\n#define JITBENCH_ALL_MEMBERS",
                   jb_embedded_text("worker/support_types.h"), MOST_MEMBERS);
    for (int count = 1; count <= MOST_MEMBERS; count++) {
        jb_text_printf(&braces, "%s{}", count > 1 ? "," : "");
        jb_text_printf(&names, "%sjb_%d", count > 1 ? "," : "", count);
        jb_text_printf(&declarations, " JITBENCH_MEMBERS(%d, (%s), (%s))", count, braces.data,
                       names.data);
    }
    jb_text_printf(&declarations, "\n%s", jb_embedded_text("bind/fields.cuh"));
    // Only addresses are taken, so any memory can stand for the struct.
    return finish(&out, task->own_arch, declarations.data,
                  "extern \"C\" __global__ void " JB_GENERATOR_KERNEL "(jb_field_list *jb_list)\n"
                  "{ if (blockIdx.x + threadIdx.x == 0) jitbench_list(*(const jitbench_element "
                  "*)jb_list, (const char *)jb_list, jb_list); }\n");
}
