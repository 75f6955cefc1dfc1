#include "job/job.h"

#include <string.h>

#include "base/wire.h"

// Why a member is left out of an identity.
enum {
    CARRIED = 1, // a key or a hash stands for it, or it changes no result
    NAMING = 2,  // it says where code is, and not what that does
    CHECKING = 4,
};

#define PLAIN(member) JB_PLAIN(RECORD, member)
#define STRING(member) JB_ONE(RECORD, member, jb_shape_string)
#define ASIDE(why, member, arity, shape) JB_ASIDE(why, RECORD, member, arity, shape)

static const jb_shape hash_shape = JB_PLAIN_SHAPE(jb_hash), int_shape = JB_PLAIN_SHAPE(int);

#define RECORD jb_module
static const jb_shape module_shape = JB_STRUCT_SHAPE(RECORD, PLAIN(key), PLAIN(is_library),
                                                     ASIDE(CARRIED, image, ONE, jb_shape_bytes));
#undef RECORD

#define RECORD jb_patch
static const jb_shape patch_shape =
    JB_STRUCT_SHAPE(RECORD, PLAIN(kind), PLAIN(at), STRING(buffer), PLAIN(offset),
                    JB_ONE(RECORD, details, jb_shape_bytes));
#undef RECORD

static const jb_shape call_shape;

static const jb_shape parameter_shape = JB_STRUCT_SHAPE(
    jb_parameter, JB_ONE(jb_parameter, bytes, jb_shape_bytes),
    JB_MANY(jb_parameter, patches, patch_shape),
    JB_ASIDE(0, jb_parameter, maker, OPTIONAL, call_shape), JB_PLAIN(jb_parameter, trailing));

#define RECORD jb_call
static const jb_shape call_shape = JB_STRUCT_SHAPE(
    RECORD, ASIDE(NAMING, module, ONE, int_shape), ASIDE(NAMING, symbol, ONE, jb_shape_string),
    PLAIN(code), JB_MANY(RECORD, parameters, parameter_shape),
    JB_MANY(RECORD, stream_parameters, jb_shape_int));
#undef RECORD

#define RECORD jb_step
static const jb_shape step_shape = JB_STRUCT_SHAPE(
    RECORD, PLAIN(kind), JB_ONE(RECORD, call, call_shape), PLAIN(launch), PLAIN(untimed));
#undef RECORD

#define RECORD jb_filling
static const jb_shape filling_shape =
    JB_STRUCT_SHAPE(RECORD, PLAIN(origin), PLAIN(key), PLAIN(varies), PLAIN(is_zero),
                    JB_ONE(RECORD, call, call_shape), ASIDE(CARRIED, path, ONE, jb_shape_string),
                    PLAIN(file_offset));
#undef RECORD

#define RECORD jb_tolerance
static const jb_shape tolerance_shape =
    JB_STRUCT_SHAPE(RECORD, PLAIN(rtol), PLAIN(atol), PLAIN(outliers), PLAIN(exact), PLAIN(check));
#undef RECORD

#define RECORD jb_buffer
static const jb_shape buffer_shape = JB_STRUCT_SHAPE(
    RECORD, STRING(name), PLAIN(role), PLAIN(count), PLAIN(element_size), PLAIN(scalar),
    PLAIN(complex), STRING(symbol), PLAIN(points), PLAIN(only_pointers),
    JB_ONE(RECORD, init, filling_shape), ASIDE(CHECKING, checked, ONE, jb_shape_bool),
    ASIDE(CHECKING, fields, OPTIONAL, call_shape), ASIDE(CHECKING, expect, ONE, filling_shape),
    ASIDE(CHECKING, valid, ONE, filling_shape), ASIDE(CHECKING, tolerance, ONE, tolerance_shape),
    ASIDE(CARRIED, dump_path, ONE, jb_shape_string),
    ASIDE(CARRIED, dump_header, ONE, jb_shape_bytes));
#undef RECORD

static const jb_shape constant_shape =
    JB_STRUCT_SHAPE(jb_constant, JB_ONE(jb_constant, name, jb_shape_string),
                    JB_ONE(jb_constant, value, parameter_shape));

#define RECORD jb_job
const jb_shape jb_job_shape = JB_STRUCT_SHAPE(
    RECORD, ASIDE(CARRIED, key, ONE, hash_shape), ASIDE(NAMING, modules, LIST, module_shape),
    JB_MANY(RECORD, buffers, buffer_shape), JB_MANY(RECORD, constants, constant_shape),
    JB_MANY(RECORD, steps, step_shape), PLAIN(measure), PLAIN(keeps_state), PLAIN(bare),
    PLAIN(until_queued), ASIDE(CARRIED, oracle, OPTIONAL, jb_job_shape),
    ASIDE(CHECKING, oracle_title, ONE, jb_shape_string));
#undef RECORD

jb_hash jb_job_identity(const jb_job *job)
{
    return jb_wire_hash(&jb_job_shape, job, CARRIED);
}

jb_hash jb_job_behaviour(const jb_job *job)
{
    return jb_wire_hash(&jb_job_shape, job, CARRIED | NAMING | CHECKING);
}

jb_hash jb_call_behaviour(const jb_call *call)
{
    return jb_wire_hash(&call_shape, call, NAMING);
}

#define COPY_ITEMS(arena, list)                                                                    \
    ((list).capacity = 0,                                                                          \
     (list).items = jb_arena_copy(arena, (list).items, (list).count * sizeof *(list).items))

jb_job *jb_job_copy(jb_arena *arena, const jb_job *job)
{
    jb_job *copy = JB_CLONE(arena, job);
    COPY_ITEMS(arena, copy->modules);
    COPY_ITEMS(arena, copy->buffers);
    COPY_ITEMS(arena, copy->steps);
    return copy;
}

jb_module jb_job_module(const jb_job *job, int module, int stream)
{
    jb_module own = job->modules.items[module];
    bool holds_addresses = false;
    JB_EACH (constant, job->constants)
        holds_addresses |= constant->value.patches.count > 0;
    JB_EACH (buffer, job->buffers)
        holds_addresses |= buffer->symbol && buffer->points;
    if (holds_addresses && stream > 0)
        jb_hash_add_int(&own.key, stream);
    return own;
}

size_t jb_parameter_size(const jb_parameter *parameter)
{
    return parameter->bytes.size - (size_t)parameter->trailing;
}

size_t jb_buffer_bytes(const jb_buffer *buffer)
{
    const size_t absurd = (size_t)1 << 62;
    size_t bytes;
    return __builtin_mul_overflow(buffer->count, buffer->element_size, &bytes) || bytes > absurd
               ? absurd
               : bytes;
}

bool jb_buffer_is_output(const jb_buffer *buffer)
{
    return buffer->role == JB_ROLE_OUT || buffer->role == JB_ROLE_INOUT;
}

jb_buffer *jb_job_buffer(const jb_job *job, const char *name)
{
    JB_EACH (buffer, job->buffers)
        if (strcmp(buffer->name, name) == 0)
            return buffer;
    return NULL;
}

bool jb_job_calls_host(const jb_job *job)
{
    JB_EACH (step, job->steps)
        if (step->kind == JB_STEP_CALL)
            return true;
    return false;
}

bool jb_job_has_time(const jb_job *job)
{
    JB_EACH (step, job->steps)
        if (!step->untimed)
            return true;
    return false;
}

int jb_job_input_sets(const jb_job *job)
{
    bool varies = false;
    JB_EACH (buffer, job->buffers) {
        if (buffer->expect.origin == JB_ORIGIN_FILE)
            return 1;
        varies |= buffer->init.varies;
    }
    return varies && jb_job_has_checked_output(job) ? JB_INPUT_SETS : 1;
}

bool jb_job_has_checked_output(const jb_job *job)
{
    JB_EACH (buffer, job->buffers)
        if (buffer->checked)
            return true;
    return false;
}

bool jb_call_reaches(const jb_call *call, const jb_buffer *buffer)
{
    JB_EACH (parameter, call->parameters)
        JB_EACH (patch, parameter->patches)
            if (strcmp(patch->buffer, buffer->name) == 0)
                return true;
    return false;
}
