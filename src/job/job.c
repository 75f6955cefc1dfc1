#include "job/job.h"

#include <string.h>

static const jb_shape module_shape =
    JB_STRUCT_SHAPE(jb_module, JB_PLAIN(jb_module, key), JB_ONE(jb_module, image, jb_shape_bytes));
static const jb_shape pointer_shape = JB_PLAIN_SHAPE(jb_gpu_pointer);
static const jb_shape tensor_map_shape = JB_PLAIN_SHAPE(jb_tensor_map);

static const jb_shape parameter_shape =
    JB_STRUCT_SHAPE(jb_parameter, JB_ONE(jb_parameter, bytes, jb_shape_bytes),
                    JB_MANY(jb_parameter, pointers, pointer_shape),
                    JB_OPTIONAL(jb_parameter, tensor_map, tensor_map_shape));

static const jb_shape call_shape =
    JB_STRUCT_SHAPE(jb_call, JB_PLAIN(jb_call, module), JB_ONE(jb_call, symbol, jb_shape_string),
                    JB_MANY(jb_call, parameters, parameter_shape));

static const jb_shape step_shape = JB_STRUCT_SHAPE(
    jb_step, JB_ONE(jb_step, call, call_shape), JB_PLAIN(jb_step, launch),
    JB_PLAIN(jb_step, fill_buffer), JB_PLAIN(jb_step, pattern), JB_PLAIN(jb_step, untimed));

static const jb_shape contents_shape =
    JB_STRUCT_SHAPE(jb_filling, JB_PLAIN(jb_filling, origin), JB_PLAIN(jb_filling, key),
                    JB_ONE(jb_filling, call, call_shape), JB_ONE(jb_filling, path, jb_shape_string),
                    JB_PLAIN(jb_filling, file_offset));

static const jb_shape buffer_shape = JB_STRUCT_SHAPE(
    jb_buffer, JB_ONE(jb_buffer, name, jb_shape_string), JB_PLAIN(jb_buffer, role),
    JB_PLAIN(jb_buffer, count), JB_PLAIN(jb_buffer, element_size), JB_PLAIN(jb_buffer, scalar),
    JB_PLAIN(jb_buffer, complex), JB_PLAIN(jb_buffer, symbol), JB_PLAIN(jb_buffer, checked),
    JB_OPTIONAL(jb_buffer, fields, call_shape), JB_ONE(jb_buffer, init, contents_shape),
    JB_ONE(jb_buffer, expect, contents_shape), JB_PLAIN(jb_buffer, tolerance),
    JB_ONE(jb_buffer, dump_path, jb_shape_string), JB_ONE(jb_buffer, dump_header, jb_shape_bytes));

static const jb_shape constant_shape =
    JB_STRUCT_SHAPE(jb_constant, JB_ONE(jb_constant, name, jb_shape_string),
                    JB_ONE(jb_constant, value, parameter_shape));

const jb_shape jb_job_shape = JB_STRUCT_SHAPE(
    jb_job, JB_PLAIN(jb_job, key), JB_MANY(jb_job, modules, module_shape),
    JB_MANY(jb_job, buffers, buffer_shape), JB_MANY(jb_job, constants, constant_shape),
    JB_MANY(jb_job, steps, step_shape), JB_PLAIN(jb_job, measure), JB_PLAIN(jb_job, host),
    JB_OPTIONAL(jb_job, oracle, jb_job_shape));

size_t jb_buffer_bytes(const jb_buffer *buffer)
{
    const size_t absurd = (size_t)1 << 62;
    size_t bytes;
    return __builtin_mul_overflow(buffer->count, buffer->element_size, &bytes) || bytes > absurd
               ? absurd
               : bytes;
}

const jb_buffer *jb_job_buffer(const jb_job *job, const char *name)
{
    JB_EACH (buffer, job->buffers)
        if (strcmp(buffer->name, name) == 0)
            return buffer;
    return NULL;
}

bool jb_step_runs(const jb_job *job, const jb_step *step)
{
    return step->call.symbol ? !jb_launch_is_empty(&step->launch)
                             : job->buffers.items[step->fill_buffer].count > 0;
}

bool jb_job_has_time(const jb_job *job)
{
    JB_EACH (step, job->steps)
        if (!step->untimed && jb_step_runs(job, step))
            return true;
    return false;
}
