#include "bind/maker.h"

#include <string.h>

#include "base/code.h"
#include "base/embedded.h"
#include "bind/generator.h"

static jb_request write_request(jb_arena *arena, const jb_work *work, const char *helpers,
                                const char *type, const char *statements)
{
    jb_text text = {.arena = arena};
    jb_code_add_line_mark(&text, "jitbench's generator", 1);
    jb_text_add(&text, helpers);
    jb_code_add_line_mark(&text, "the spec's 'value'", 1);
    jb_text_printf(&text,
                   "typedef jitbench_bare<%s>::jb_type jitbench_made;\n"
                   "#undef " JB_CPP_ADDRESS "\n#define " JB_CPP_ADDRESS "(arg) jb_addresses[arg]\n"
                   "extern \"C\" __global__ void " JB_GENERATOR_KERNEL
                   "(jitbench_made *jb_out, void **jb_addresses, int *jb_misfit)\n"
                   "{\nif (blockIdx.x + threadIdx.x) return;\n%s}\n",
                   type, statements);
    jb_request request = jb_generator_after_source(arena, work, text.data, text.data);
    JB_PUSH(arena, request.layouts, (jb_layout_query){"jitbench_made", ""});
    return request;
}

static bool attach(jb_binding *binding, const jb_request *request, jb_arg_indices reached,
                   jb_parameter *parameter)
{
    jb_arena *arena = binding->arena;
    const jb_binary *binary;
    parameter->maker = JB_NEW(arena, jb_call);
    if (!jb_binding_build(binding, request, &binary, parameter->maker))
        return false;
    size_t size = (size_t)binary->layouts.items[0].size;
    JB_EACH (arg, reached) {
        int64_t at = *arg * (int64_t)sizeof(uint64_t), end = at + (int64_t)sizeof(uint64_t);
        JB_PUSH(arena, parameter->patches,
                (jb_patch){JB_ARG_BUFFER, (int64_t)size + at,
                           binding->work->args.items[*arg].spec->name});
        parameter->trailing = end > parameter->trailing ? end : parameter->trailing;
    }
    jb_bytes known = parameter->bytes;
    parameter->bytes = jb_parameter_make(arena, NULL, size + (size_t)parameter->trailing).bytes;
    if (known.size == size)
        memcpy((void *)parameter->bytes.data, known.data, size);
    return true;
}

bool jb_maker_bind(jb_binding *binding, const char *type, const char *statements,
                   jb_arg_indices reached, jb_parameter *parameter)
{
    jb_arena scratch = {0};
    jb_request request = write_request(&scratch, binding->work, "", type, statements);
    bool ok = attach(binding, &request, reached, parameter);
    jb_arena_free(&scratch);
    return ok;
}

static const char *name_parameter(jb_arena *arena, const char *function, size_t index)
{
    return jb_string_printf(arena, "decltype(jitbench_parameter_of<%zu>((%s)0))", index,
                            jb_kernel_name_read(arena, function).type);
}

const char *jb_maker_parameter_type(jb_arena *arena, const char *function, size_t index)
{
    return jb_string_printf(arena, "%s::jb_type", name_parameter(arena, function, index));
}

bool jb_maker_bind_default(jb_binding *binding, const char *kernel, size_t given, size_t index,
                           jb_parameter *parameter)
{
    jb_arena scratch = {0};
    jb_strings arguments = {0};
    for (size_t i = 0; i < given; i++)
        JB_PUSH(&scratch, arguments,
                jb_string_printf(&scratch, "*(%s *)jitbench_block",
                                 jb_maker_parameter_type(&scratch, kernel, i)));
    const char *statements = jb_string_printf(
        &scratch,
        "%s<<<1, 1>>>(%s);\nmemcpy(jb_out, jitbench_block + %s::jb_offset, sizeof *jb_out);\n",
        jb_kernel_name_read(&scratch, kernel).name, jb_strings_join(&scratch, arguments, ", "),
        name_parameter(&scratch, kernel, index));
    jb_request request =
        write_request(&scratch, binding->work, jb_embedded_text("bind/defaults.cuh"),
                      jb_maker_parameter_type(&scratch, kernel, index), statements);
    jb_strings_add_once(&scratch, &request.flags, "-rdc=true");
    bool ok = attach(binding, &request, (jb_arg_indices){0}, parameter);
    jb_arena_free(&scratch);
    return ok;
}
