#include "bind/encode.h"

#include <inttypes.h>

enum { TENSOR_MAP_BYTES = 128 };

#define REFUSE(encoder, ...)                                                                       \
    ((encoder)->refusal = jb_string_printf((encoder)->arena, __VA_ARGS__), false)

jb_type_facts jb_arg_facts(const jb_encoder *encoder, const jb_work_arg *arg)
{
    if (arg->layout >= 0)
        return encoder->binary->layouts.items[arg->layout];
    return (jb_type_facts){
        .size = (int64_t)jb_type_size(arg->type), .scalar = arg->type.scalar, .layout = -1};
}

static const char *describe_type(const jb_encoder *encoder, const jb_type_facts *type)
{
    int64_t lanes =
        type->scalar && !type->pointer ? type->size / (int64_t)jb_scalar_size(type->scalar) : 1;
    const char *name =
        type->scalar || type->to_void ? jb_scalar_name(type->scalar)
        : type->layout >= 0           ? encoder->work->request.layouts.items[type->layout].type
        : type->pointer
            ? "struct"
            : jb_string_printf(encoder->arena, "a struct of %" PRId64 " bytes", type->size);
    if (lanes > 1)
        return jb_string_printf(encoder->arena, "%" PRId64 " x %s", lanes, name);
    return jb_string_printf(encoder->arena, "%s%s%s", type->to_const ? "const " : "", name,
                            type->pointer ? " *" : "");
}

static bool is_integer(jb_scalar scalar)
{
    return scalar != JB_SCALAR_NONE && !jb_scalar_is_floating(scalar);
}

// A kernel may see memory as bytes, as its own structs, as integer vectors that only carry bits,
// or with another sign. Reading one number format as another is a mistake.
static bool may_point_to(const jb_type_facts *parameter, const jb_type_facts *element)
{
    if (!parameter->scalar)
        return parameter->layout < 0 || element->layout < 0 || parameter->layout == element->layout;
    if (!element->scalar || parameter->scalar == element->scalar)
        return true;
    return is_integer(parameter->scalar) &&
           (jb_scalar_size(parameter->scalar) == 1 || parameter->to_vector ||
            (is_integer(element->scalar) &&
             jb_scalar_size(parameter->scalar) == jb_scalar_size(element->scalar)));
}

static bool encode_pointer(jb_encoder *encoder, jb_value value, const jb_type_facts *type,
                           int64_t at, jb_parameter *encoded)
{
    if (value.kind == JB_VALUE_NULL)
        return true;
    if (value.kind != JB_VALUE_BUFFER)
        return REFUSE(encoder, "it takes %s, but is given %s; pass a buffer or null",
                      describe_type(encoder, type), jb_value_text(encoder->arena, value));
    const jb_work_arg *arg = &encoder->work->args.items[value.arg];
    jb_type_facts element = jb_arg_facts(encoder, arg);
    int64_t offset;
    if (arg->spec->symbol)
        return REFUSE(encoder,
                      "'%s' is a symbol, which the kernel reaches by name and is not passed",
                      arg->spec->name);
    if (!may_point_to(type, &element))
        return REFUSE(encoder, "it takes %s, but '%s' is a buffer of %s",
                      describe_type(encoder, type), arg->spec->name, arg->type.name);
    if (value.integer < 0 || (arg->count >= 0 && value.integer > arg->count) ||
        __builtin_mul_overflow(value.integer, element.size, &offset))
        return REFUSE(encoder,
                      "the offset %" PRId64 " lies outside '%s', which has %" PRId64 " elements",
                      value.integer, arg->spec->name, arg->count);
    JB_PUSH(encoder->arena, encoded->pointers,
            (jb_gpu_pointer){at, encoder->buffer_of[value.arg], offset});
    return true;
}

// Writes a pointer, or one value for each lane, at byte `at`.
static bool encode_lanes(jb_encoder *encoder, jb_values lanes, const jb_type_facts *type,
                         int64_t at, jb_parameter *encoded)
{
    size_t lane_size = type->pointer ? (size_t)type->size : jb_scalar_size(type->scalar);
    // An empty struct, such as a functor, has no field to name, so 0 stands for it.
    if (lane_size == 0 && type->size == 1 && lanes.count == 1 &&
        jb_value_equal(lanes.items[0], jb_value_int(0)))
        return true;
    if (lane_size == 0 || lanes.count * lane_size != (size_t)type->size)
        return REFUSE(encoder, "it takes %s, but is given %s", describe_type(encoder, type),
                      lanes.count == 1
                          ? jb_value_text(encoder->arena, lanes.items[0])
                          : jb_string_printf(encoder->arena, "%zu values", lanes.count));
    JB_EACH (lane, lanes) {
        if (lane->kind == JB_VALUE_UNRESOLVED)
            continue;
        if (type->pointer)
            return encode_pointer(encoder, *lane, type, at, encoded);
        if (!jb_scalar_encode(type->scalar, *lane,
                              (char *)encoded->bytes.data + at +
                                  (size_t)(lane - lanes.items) * lane_size))
            return REFUSE(encoder, "it takes %s, but is given %s%s", describe_type(encoder, type),
                          jb_value_text(encoder->arena, *lane),
                          jb_value_is_number(*lane) ? ", which does not fit" : "");
    }
    return true;
}

static jb_parameter make_room(jb_arena *arena, int64_t size)
{
    return (jb_parameter){.bytes = {jb_arena_alloc(arena, (size_t)size, 1), (size_t)size}};
}

bool jb_encode_arg(jb_encoder *encoder, const jb_work_arg *arg, jb_parameter *encoded)
{
    jb_type_facts whole = jb_arg_facts(encoder, arg);
    *encoded = make_room(encoder->arena, whole.size);
    JB_EACH (part, arg->parts) {
        jb_type_facts type =
            part->layout >= 0 ? encoder->binary->layouts.items[part->layout] : whole;
        if (type.offset < 0 || type.size > whole.size - type.offset)
            return REFUSE(encoder, "%s.%s lies outside %s", arg->spec->name, part->path,
                          arg->type.name);
        if (!encode_lanes(encoder, part->lanes, &type, type.offset, encoded))
            return REFUSE(encoder, "%s%s%s: %s", arg->spec->name, *part->path ? "." : "",
                          part->path, encoder->refusal);
    }
    return true;
}

// TMA clips to the dims, so dims that overstate the buffer would send it past the guard bands.
static bool encode_tensor_map(jb_encoder *encoder, const jb_work_arg *arg, jb_parameter *encoded)
{
    jb_tensor_map map = arg->tensor_map;
    const jb_work_arg *of = &encoder->work->args.items[map.buffer];
    *encoded = make_room(encoder->arena, TENSOR_MAP_BYTES);
    if (encoder->work->unresolved.count > 0)
        return true;
    int64_t size = jb_arg_facts(encoder, of).size;
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return REFUSE(
            encoder,
            "a tensor map's elements have 1, 2, 4 or 8 bytes, but those of '%s' have %" PRId64,
            of->spec->name, size);
    double reach = (double)size * ((double)map.offset + (double)map.dims[0]),
           packed = (double)size * (double)map.dims[0];
    for (int i = 1; i < map.rank; i++) {
        map.strides[i - 1] = map.strides[i - 1] ? map.strides[i - 1]
                             : packed < 0x1p62  ? (int64_t)packed
                                                : INT64_MAX;
        reach += (double)(map.dims[i] - 1) * (double)map.strides[i - 1];
        packed = (double)map.strides[i - 1] * (double)map.dims[i];
    }
    if (map.offset < 0 || reach > (double)size * (double)of->count)
        return REFUSE(encoder, "the tensor map '%s' spans %.0f bytes, but '%s' has %.0f",
                      arg->spec->name, reach, of->spec->name, (double)size * (double)of->count);
    map.buffer = encoder->buffer_of[map.buffer];
    encoded->tensor_map = JB_CLONE(encoder->arena, &map);
    return true;
}

bool jb_encode_value(jb_encoder *encoder, jb_value value, const jb_type_facts *parameter,
                     jb_parameter *encoded)
{
    if (value.kind != JB_VALUE_OBJECT) {
        *encoded = make_room(encoder->arena, parameter->size);
        return value.kind == JB_VALUE_UNRESOLVED ||
               encode_lanes(encoder, (jb_values){&value, 1, 0}, parameter, 0, encoded);
    }
    const jb_work_arg *arg = &encoder->work->args.items[value.arg];
    bool is_map = arg->spec->kind == JB_ARG_TENSOR_MAP;
    jb_type_facts own =
        is_map ? (jb_type_facts){.size = TENSOR_MAP_BYTES} : jb_arg_facts(encoder, arg);
    if (parameter->pointer || parameter->size != own.size || parameter->scalar != own.scalar ||
        (!is_map && !own.scalar && parameter->layout != own.layout))
        return REFUSE(encoder, "it takes %s, but '%s' is a %s%s", describe_type(encoder, parameter),
                      arg->spec->name, is_map ? "CUtensorMap" : arg->type.name,
                      parameter->pointer ? " passed by value" : "");
    return is_map ? encode_tensor_map(encoder, arg, encoded) : jb_encode_arg(encoder, arg, encoded);
}

static bool encode_fill(jb_encoder *encoder, const jb_work_step *step, jb_step *encoded)
{
    jb_value buffer = step->pass.items[0].value, value = step->pass.items[1].value;
    if (buffer.kind == JB_VALUE_UNRESOLVED)
        return true;
    const jb_work_arg *arg = &encoder->work->args.items[buffer.arg];
    jb_scalar scalar = jb_arg_facts(encoder, arg).scalar;
    encoded->fill_buffer = encoder->buffer_of[buffer.arg];
    if (arg->spec->symbol)
        return REFUSE(encoder,
                      "the symbol '%s' cannot be filled; it is restored before each execution",
                      arg->spec->name);
    if (value.kind == JB_VALUE_UNRESOLVED || jb_value_to_real(value) == 0)
        return true;
    if (!jb_scalar_encode(scalar, value, &encoded->pattern))
        return REFUSE(encoder, "'%s', a buffer of %s, cannot be filled with %s", arg->spec->name,
                      arg->type.name, jb_value_text(encoder->arena, value));
    for (size_t bits = 8 * jb_scalar_size(scalar); bits < 64; bits *= 2)
        encoded->pattern |= encoded->pattern << bits;
    return true;
}

static bool refuse_count(jb_encoder *encoder, const jb_kernel *kernel, const jb_work_step *step)
{
    jb_strings taken = {0}, given = {0};
    JB_EACH (parameter, kernel->parameters)
        JB_PUSH(encoder->arena, taken, describe_type(encoder, parameter));
    JB_EACH (passed, step->pass)
        JB_PUSH(encoder->arena, given, passed->text);
    return REFUSE(encoder,
                  "%s takes %zu parameters (%s), but is given %zu (%s); list them under 'pass'",
                  kernel->name, taken.count, jb_strings_join(encoder->arena, taken, ", "),
                  given.count, jb_strings_join(encoder->arena, given, ", "));
}

bool jb_encode_step(jb_encoder *encoder, const jb_work_step *step, jb_step *encoded)
{
    *encoded = (jb_step){.launch = step->launch, .untimed = step->untimed};
    if (step->kernel < 0)
        return encode_fill(encoder, step, encoded);
    const jb_kernel *kernel = &encoder->binary->kernels.items[step->kernel];
    if (kernel->parameters.count != step->pass.count)
        return refuse_count(encoder, kernel, step);
    encoded->call.symbol = kernel->symbol;
    for (size_t i = 0; i < step->pass.count; i++) {
        JB_PUSH(encoder->arena, encoded->call.parameters, (jb_parameter){0});
        if (!jb_encode_value(encoder, step->pass.items[i].value, &kernel->parameters.items[i],
                             JB_LAST(encoded->call.parameters)))
            return REFUSE(encoder, "'%s' does not fit parameter %zu of %s: %s",
                          step->pass.items[i].text, i + 1, kernel->name, encoder->refusal);
    }
    return true;
}
