#include "bind/binding.h"

#include <inttypes.h>
#include <string.h>

// As the host compiler and the linker say it. NULL if the build lacked no file.
static const char *find_missing(jb_arena *arena, const char *log)
{
    jb_strings lines = jb_string_split(arena, log ? log : "", '\n');
    JB_EACH (line, lines) {
        const char *header = strstr(*line, "fatal error: "),
                   *library = strstr(*line, "cannot find -l");
        if (header && strstr(header, "No such file"))
            return header + strlen("fatal error: ");
        if (library)
            return library;
    }
    return NULL;
}

static bool refuse_build(jb_binding *binding, const jb_binary *binary)
{
    const char *missing =
        binding->work->request.optional ? find_missing(binding->arena, binary->log) : NULL;
    binding->status = missing || binary->outcome != JB_BUILD_REJECTED ? JB_STATUS_SKIPPED
                                                                      : JB_STATUS_COMPILE_ERROR;
    binding->refusal =
        missing ? jb_string_printf(binding->arena, "this machine lacks what it needs: %s", missing)
                : binary->message;
    return false;
}

jb_module jb_binary_module(const jb_binary *binary)
{
    jb_bytes image = binary->linked.size > 0 ? binary->linked : binary->image;
    return (jb_module){jb_hash_of(image.data, image.size), image};
}

bool jb_binding_add_module(jb_binding *binding, const jb_binary *binary)
{
    if (binary->outcome != JB_BUILD_OK)
        return refuse_build(binding, binary);
    if (binary->link_fault) {
        binding->status = JB_STATUS_COMPILE_ERROR;
        binding->refusal = binary->link_fault;
        return false;
    }
    JB_PUSH(binding->arena, binding->job->modules, jb_binary_module(binary));
    JB_LAST(binding->job->modules)->is_library =
        binary == binding->binary && binding->work->request.host;
    return true;
}

bool jb_binding_build(jb_binding *binding, const jb_request *request, const jb_binary **binary,
                      jb_call *call)
{
    jb_pool *pool = binding->binder->pool;
    if (!jb_pool_wait(pool, jb_pool_submit(pool, request), binary, binding->error) ||
        !jb_binding_add_module(binding, *binary))
        return false;
    *call = jb_binary_call(*binary, 0, (int)binding->job->modules.count - 1);
    return true;
}

jb_call jb_binary_call(const jb_binary *binary, size_t kernel, int module)
{
    const jb_kernel *called = &binary->kernels.items[kernel];
    jb_hash code = called->code_hash;
    jb_hash_add_hash(&code, binary->data_hash);
    return (jb_call){.module = module, .symbol = called->symbol, .code = code};
}

jb_type_facts jb_arg_facts(const jb_binding *binding, const jb_work_arg *arg)
{
    if (arg->layout >= 0)
        return binding->binary->layouts.items[arg->layout];
    return (jb_type_facts){
        .size = (int64_t)jb_type_size(arg->type), .scalar = arg->type.scalar, .layout = -1};
}

static jb_scalar scalar_for_number(jb_value value, int64_t size)
{
    bool is_real = value.kind == JB_VALUE_REAL,
         has_sign = is_real || (value.kind == JB_VALUE_INT && value.integer < 0);
    for (jb_scalar scalar = JB_SCALAR_I8; scalar < JB_SCALAR_COUNT; scalar++)
        if ((int64_t)jb_scalar_size(scalar) == size && !jb_scalars[scalar].header &&
            jb_scalar_is_floating(scalar) == is_real &&
            (bool)jb_scalars[scalar].encoding.has_sign == has_sign)
            return scalar;
    return JB_SCALAR_NONE;
}

jb_type_facts jb_facts_for_value(const jb_binding *binding, jb_value value, int64_t size)
{
    jb_type_facts facts = {size, .layout = -1};
    bool is_long = size == sizeof(uint64_t);
    if (value.kind != JB_VALUE_OBJECT) {
        facts.pointer = facts.to_void =
            is_long && (value.kind == JB_VALUE_BUFFER || value.kind == JB_VALUE_NULL);
        facts.scalar = facts.pointer ? JB_SCALAR_NONE : scalar_for_number(value, size);
        return facts;
    }
    const jb_work_arg *arg = &binding->work->args.items[value.arg];
    if (arg->spec->kind == JB_ARG_VALUE && jb_arg_facts(binding, arg).size == size)
        return jb_arg_facts(binding, arg);
    facts.pointer = is_long && arg->spec->kind == JB_ARG_TENSOR_MAP;
    facts.scalar = is_long && arg->spec->kind == JB_ARG_TEXTURE ? JB_SCALAR_U64 : JB_SCALAR_NONE;
    return facts;
}

static const char *name_lane(const jb_binding *binding, const jb_type_facts *type)
{
    if (type->wide)
        return type->wide_sign ? "__int128" : "unsigned __int128";
    if (type->to_pointer)
        return "pointer";
    if (type->scalar || type->to_void)
        return jb_scalar_name(type->scalar);
    if (type->layout >= 0)
        return binding->work->request.layouts.items[type->layout].type;
    return type->pointer
               ? "struct"
               : jb_string_printf(binding->arena, "a struct of %" PRId64 " bytes", type->size);
}

const char *jb_type_describe(const jb_binding *binding, const jb_type_facts *type)
{
    int64_t lanes =
        type->scalar && !type->pointer ? type->size / (int64_t)jb_scalar_size(type->scalar) : 1;
    const char *name = name_lane(binding, type);
    if (lanes > 1)
        return jb_string_printf(binding->arena, "%" PRId64 " x %s", lanes, name);
    return jb_string_printf(binding->arena, "%s%s%s", type->to_const ? "const " : "", name,
                            type->pointer ? " *" : "");
}

jb_parameter jb_parameter_make(jb_arena *arena, const void *bytes, size_t size)
{
    return (jb_parameter){
        .bytes = {bytes ? jb_arena_copy(arena, bytes, size) : jb_arena_alloc(arena, size, 1),
                  size}};
}
