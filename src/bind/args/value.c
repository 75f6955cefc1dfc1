// A by-value argument: a number, a vector, a struct, or C++ that gives one.
#include <inttypes.h>

#include "base/code.h"
#include "bind/args/kinds.h"
#include "bind/maker.h"

static size_t size_of_lane(const jb_type_facts *type)
{
    if (type->pointer)
        return sizeof(uint64_t);
    return type->wide ? JB_WIDE_BYTES : jb_scalar_size(type->scalar);
}

static bool encode_lane(jb_binding *binding, jb_value lane, const jb_type_facts *type, int64_t at,
                        jb_parameter *parameter)
{
    char *bytes = (char *)parameter->bytes.data + at;
    if (lane.kind == JB_VALUE_UNRESOLVED)
        return true;
    if (type->pointer)
        return jb_encode_pointer(binding, lane, type, at, parameter);
    bool is_number = jb_value_is_number(lane) || lane.kind == JB_VALUE_WIDE;
    return (type->wide ? jb_wide_encode(type->wide_sign, lane, bytes)
                       : jb_scalar_encode(type->scalar, lane, bytes)) ||
           JB_MISFIT(binding, "it takes %s, but is given %s%s", jb_type_describe(binding, type),
                     jb_value_text(binding->arena, lane), is_number ? ", which does not fit" : "");
}

// A field that names a tensor map or a texture.
static bool encode_handle(jb_binding *binding, jb_value value, const jb_type_facts *type,
                          int64_t at, jb_parameter *parameter)
{
    const jb_work_arg *arg = &binding->work->args.items[value.arg];
    const jb_arg_binder *binder =
        arg->spec->kind == JB_ARG_TEXTURE ? &jb_texture_binder : &jb_tensor_map_binder;
    size_t first = parameter->patches.count;
    if (arg->spec->kind == JB_ARG_VALUE || arg->spec->kind == JB_ARG_WORDS)
        return JB_MISFIT(binding, "it cannot be given '%s'; write that value in its place",
                         arg->spec->name);
    if (!binder->pass(binding, arg, type, parameter))
        return false;
    for (size_t i = first; i < parameter->patches.count; i++)
        parameter->patches.items[i].at += at;
    return true;
}

bool jb_encode_lanes(jb_binding *binding, jb_values lanes, const jb_type_facts *type, int64_t at,
                     jb_parameter *parameter)
{
    size_t lane_size = size_of_lane(type);
    if (lanes.count == 0)
        return true;
    if (lanes.count == 1 && lanes.items[0].kind == JB_VALUE_OBJECT)
        return encode_handle(binding, lanes.items[0], type, at, parameter);
    // An empty struct, such as a functor, has no field to name, so 0 stands for it.
    if (lane_size == 0 && type->size == 1 && lanes.count == 1 &&
        jb_value_equal(lanes.items[0], jb_value_int(0)))
        return true;
    if (lane_size == 0 || lanes.count * lane_size != (size_t)type->size)
        return JB_MISFIT(binding, "it takes %s, but is given %s", jb_type_describe(binding, type),
                         lanes.count == 1
                             ? jb_value_text(binding->arena, lanes.items[0])
                             : jb_string_printf(binding->arena, "%zu values", lanes.count));
    for (size_t i = 0; i < lanes.count; i++)
        if (!encode_lane(binding, lanes.items[i], type, at + (int64_t)(i * lane_size), parameter))
            return false;
    return true;
}

static void write_code(jb_text *statements, const jb_work_arg *arg, const jb_work_part *part)
{
    jb_place place = arg->spec->value.items[part - arg->parts.items].lanes.items[0]->place;
    jb_code_add_line_mark(statements, place.document->path, place.line);
    if (*part->path)
        jb_text_printf(statements, "jb_out->%s = %s;\n", part->path, part->code);
    else if (arg->spec->type)
        jb_text_printf(statements, "%s jb_given = %s; jitbench_made jb_value = jb_given;\n",
                       arg->type.name, part->code);
    else
        jb_text_printf(statements, "jitbench_made jb_value = %s;\n", part->code);
    jb_text_add(statements, *part->path ? "" : "memcpy(jb_out, &jb_value, sizeof jb_value);\n");
}

static bool write_bit_field(jb_binding *binding, jb_text *statements, const jb_work_part *part)
{
    int64_t number = 0;
    if (part->lanes.count != 1 || !(jb_value_to_int(part->lanes.items[0], &number) ||
                                    part->lanes.items[0].kind == JB_VALUE_UNRESOLVED))
        return JB_MISFIT(binding, "a bit-field takes one whole number");
    jb_text_printf(statements,
                   "jb_out->%s = (decltype(jb_out->%s))%" PRId64
                   "LL; *jb_misfit |= (long long)jb_out->%s != %" PRId64 "LL;\n",
                   part->path, part->path, number, part->path, number);
    return true;
}

// What has no offset is left to `statements`.
static bool encode_part(jb_binding *binding, const jb_work_arg *arg, const jb_work_part *part,
                        jb_text *statements, jb_parameter *parameter)
{
    if (part->code) {
        write_code(statements, arg, part);
        return true;
    }
    jb_type_facts whole = jb_arg_facts(binding, arg),
                  type = part->layout >= 0 ? binding->binary->layouts.items[part->layout] : whole;
    if (type.offset < 0 || type.size > whole.size - type.offset)
        return JB_MISFIT(binding, "%s.%s lies outside %s", arg->spec->name, part->path,
                         arg->type.name);
    return (type.bit_field
                ? write_bit_field(binding, statements, part)
                : jb_encode_lanes(binding, part->lanes, &type, type.offset, parameter)) ||
           JB_MISFIT(binding, "%s%s%s: %s", arg->spec->name, *part->path ? "." : "", part->path,
                     binding->refusal);
}

static bool encode_as(jb_binding *binding, const jb_work_arg *arg, const char *type,
                      jb_parameter *parameter)
{
    jb_text statements = {.arena = binding->arena};
    *parameter = jb_parameter_make(binding->arena, NULL, (size_t)jb_arg_facts(binding, arg).size);
    JB_EACH (part, arg->parts)
        if (!encode_part(binding, arg, part, &statements, parameter))
            return false;
    return statements.length == 0 || binding->work->unresolved.count > 0 ||
           jb_maker_bind(binding, type, statements.data, arg->reached, parameter);
}

bool jb_encode_arg(jb_binding *binding, const jb_work_arg *arg, jb_parameter *parameter)
{
    return encode_as(binding, arg, arg->type.name, parameter);
}

static bool declare(jb_binding *binding, const jb_work_arg *arg)
{
    if (!arg->spec->symbol || binding->work->variant->host)
        return true;
    jb_constant constant = {0};
    if (!jb_encode_arg(binding, arg, &constant.value) ||
        !jb_find_variable(binding, arg->spec, jb_parameter_size(&constant.value), &constant.name))
        return false;
    JB_PUSH(binding->arena, binding->job->constants, constant);
    return true;
}

static bool pass(jb_binding *binding, const jb_work_arg *arg, const jb_type_facts *type,
                 jb_parameter *parameter)
{
    // The compiler converts it, as it would in a launch.
    if (jb_arg_is_cpp(arg->spec) && binding->function)
        return encode_as(
            binding, arg,
            jb_maker_parameter_type(binding->arena, binding->function, binding->position),
            parameter);
    jb_type_facts own = jb_arg_facts(binding, arg);
    bool same_type = type->size == own.size && type->scalar == own.scalar &&
                     (own.scalar || type->layout == own.layout);
    if (type->pointer || !same_type)
        return JB_MISFIT(binding, "it takes %s, but '%s' is a %s%s",
                         jb_type_describe(binding, type), arg->spec->name, arg->type.name,
                         type->pointer ? " passed by value" : "");
    return jb_encode_arg(binding, arg, parameter);
}

const jb_arg_binder jb_value_binder = {declare, pass};
