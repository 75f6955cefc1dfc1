#include "bind/fillings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bind/args/args.h"
#include "bind/args/kinds.h"
#include "bind/generator.h"
#include "plan/data.h"

static jb_generator_task task_for(const jb_binder *binder, const jb_work *work,
                                  const jb_work_arg *arg)
{
    return (jb_generator_task){
        work, arg->type,
        jb_arch_make(binder->capability ? binder->capability : work->request.arch.capability, 0,
                     false)};
}

static bool is_code(const jb_contents *contents)
{
    return contents && !contents->file;
}

void jb_fillings_submit(const jb_binder *binder, const jb_work *work)
{
    jb_arena scratch = {0};
    bool is_checked = !work->variant->yardstick && !work->variant->is_reference;
    JB_EACH (arg, work->args) {
        jb_generator_task task = task_for(binder, work, arg);
        jb_generator generators[2];
        size_t count = 0;
        if (is_code(arg->spec->init))
            generators[count++] = jb_generator_for_contents(&scratch, &task, arg->spec->init);
        else if (arg->spec->kind == JB_ARG_BUFFER &&
                 jb_generator_has_default(arg->spec, arg->type.scalar))
            generators[count++] = jb_generator_for_default(
                &scratch, task.own_arch, arg->type.scalar, jb_type_size(arg->type));
        if (is_checked && is_code(arg->spec->expect))
            generators[count++] = jb_generator_for_contents(&scratch, &task, arg->spec->expect);
        for (size_t i = 0; i < count; i++)
            jb_pool_submit(binder->pool, &generators[i].request);
    }
    jb_arena_free(&scratch);
}

static bool build_generator(jb_binding *binding, const jb_generator *generator, jb_call *call)
{
    const jb_binary *binary;
    return jb_binding_build(binding, &generator->request, &binary, call);
}

// Code is first tried alone, where one build serves every point and no macro of the source can
// change what it means. If that fails, it may be using the source's functions or constants.
static bool write_generator(jb_binding *binding, jb_arena *arena, jb_generator_task task,
                            const jb_contents *contents, jb_generator *generator)
{
    const jb_binary *binary;
    jb_pool *pool = binding->binder->pool;
    *generator = jb_generator_for_contents(arena, &task, contents);
    if (!jb_pool_wait(pool, jb_pool_submit(pool, &generator->request), &binary, binding->error))
        return false;
    task.with_source = true;
    if (binary->outcome == JB_BUILD_REJECTED && !generator->has_source)
        *generator = jb_generator_for_contents(arena, &task, contents);
    return true;
}

static bool pass_name(jb_binding *binding, int slot, jb_parameter *parameter)
{
    const jb_work *work = binding->work;
    const jb_name *name = &work->variant->scope.names.items[slot];
    jb_value value = work->values[slot];
    if (value.kind == JB_VALUE_BUFFER) {
        const jb_work_arg *arg = &work->args.items[value.arg];
        uint64_t offset = (uint64_t)value.integer * (uint64_t)jb_arg_facts(binding, arg).size;
        *parameter = jb_parameter_make(binding->arena, NULL, sizeof(uint64_t));
        JB_PUSH(binding->arena, parameter->patches,
                (jb_patch){JB_ARG_BUFFER, 0, arg->spec->name, (int64_t)offset});
        return true;
    }
    if (value.kind == JB_VALUE_OBJECT && work->args.items[value.arg].type.name)
        return jb_encode_arg(binding, &work->args.items[value.arg], parameter);
    if (name->kind == JB_NAME_ARG && work->args.items[name->index].type.name)
        return jb_encode_arg(binding, &work->args.items[name->index], parameter);
    jb_type type = jb_generator_type_of(binding->arena, work, slot);
    return jb_args_pass(
        binding, value,
        &(jb_type_facts){.size = (int64_t)jb_type_size(type), .scalar = type.scalar}, parameter);
}

static bool bind_generator(jb_binding *binding, const jb_generator *generator, const char *name,
                           jb_filling *filling)
{
    jb_arena *arena = binding->arena;
    jb_call *call = &filling->call;
    jb_hash seed = jb_hash_of_string(name);
    if (!build_generator(binding, generator, call))
        return false;
    jb_hash_add_int(&seed, binding->binder->seed);
    JB_PUSH(arena, call->parameters, jb_parameter_make(arena, &seed.low, sizeof seed.low));
    JB_EACH (slot, generator->slots) {
        JB_PUSH(arena, call->parameters, (jb_parameter){0});
        if (!pass_name(binding, *slot, JB_LAST(call->parameters)))
            return false;
        JB_EACH (patch, JB_LAST(call->parameters)->patches) {
            const jb_filling *read = &jb_job_buffer(binding->job, patch->buffer)->init;
            jb_hash_add_hash(&filling->key, read->key);
            filling->varies |= read->varies;
        }
    }
    filling->origin = JB_ORIGIN_CODE;
    filling->varies |= generator->draws;
    jb_hash_add_hash(&filling->key, jb_call_behaviour(call));
    return true;
}

static bool bind_file(jb_binding *binding, const jb_work_arg *arg, const jb_buffer *buffer,
                      const jb_data_file *file, jb_filling *filling)
{
    const char *misfit = jb_data_file_misfit(binding->arena, file, arg->type.name,
                                             &binding->work->request, binding->binary);
    if (misfit)
        return JB_MISFIT(binding, "the data for '%s' does not fit: %s", buffer->name, misfit);
    if ((size_t)file->size != jb_buffer_bytes(buffer))
        return JB_MISFIT(binding,
                         "%s has %" PRId64 " bytes of data, but '%s' has %" PRId64
                         " elements of %" PRId64 " bytes",
                         file->path, file->size, buffer->name, buffer->count, buffer->element_size);
    filling->origin = JB_ORIGIN_FILE;
    filling->path = file->path;
    filling->file_offset = file->offset;
    jb_hash_add_hash(&filling->key, file->identity);
    return true;
}

// As in `init: 0` or `init: 0.f`.
static bool says_zero(const jb_contents *contents)
{
    if (!is_code(contents))
        return false;
    JB_EACH (part, contents->parts) {
        char *rest;
        if (strtod(part->code, &rest) != 0 || rest == part->code || rest[strspn(rest, "fFuUlL \n")])
            return false;
    }
    return true;
}

// `spec` is NULL for the default init.
static bool bind_filling(jb_binding *binding, const jb_work_arg *arg, const jb_contents *spec,
                         const jb_data_file *file, jb_filling *filling)
{
    const jb_buffer *buffer = jb_job_buffer(binding->job, arg->spec->name);
    filling->key = jb_hash_of(
        (int64_t[]){buffer->count, buffer->element_size, buffer->scalar, buffer->complex},
        4 * sizeof(int64_t));
    if (file)
        return bind_file(binding, arg, buffer, file, filling);
    if (!is_code(spec) && !jb_generator_has_default(arg->spec, buffer->scalar))
        return true;
    jb_arena scratch = {0};
    jb_generator_task task = task_for(binding->binder, binding->work, arg);
    jb_generator generator;
    if (!is_code(spec))
        generator = jb_generator_for_default(&scratch, task.own_arch, buffer->scalar,
                                             (size_t)buffer->element_size);
    filling->is_zero = says_zero(spec);
    bool ok = (!is_code(spec) || write_generator(binding, &scratch, task, spec, &generator)) &&
              bind_generator(binding, &generator, buffer->name, filling);
    jb_arena_free(&scratch);
    return ok;
}

static bool bind_fields(jb_binding *binding, const jb_work_arg *arg, jb_buffer *buffer)
{
    jb_arena scratch = {0};
    jb_generator_task task = task_for(binding->binder, binding->work, arg);
    jb_generator generator = jb_generator_for_fields(&scratch, &task);
    buffer->fields = JB_NEW(binding->arena, jb_call);
    bool ok = build_generator(binding, &generator, buffer->fields);
    jb_arena_free(&scratch);
    return ok;
}

static bool bind_valid(jb_binding *binding, const jb_work_arg *arg, jb_buffer *buffer)
{
    jb_arena scratch = {0};
    jb_generator_task task = task_for(binding->binder, binding->work, arg);
    task.element = jb_type_find(&scratch, "bool");
    jb_generator generator;
    bool ok = write_generator(binding, &scratch, task, arg->spec->valid, &generator) &&
              bind_generator(binding, &generator, buffer->name, &buffer->valid);
    jb_hash_add_int(&buffer->valid.key, buffer->count);
    buffer->valid.varies = true; // it may read what an oracle gives
    jb_arena_free(&scratch);
    return ok;
}

static bool bind_checks(jb_binding *binding, const jb_work_arg *arg, jb_buffer *buffer)
{
    return (!arg->spec->expect ||
            bind_filling(binding, arg, arg->spec->expect, arg->expect_file, &buffer->expect)) &&
           (!arg->spec->valid || bind_valid(binding, arg, buffer)) &&
           (buffer->scalar || bind_fields(binding, arg, buffer));
}

// An `expect` may read any input, so all of those come first.
bool jb_fillings_bind(jb_binding *binding)
{
    JB_EACH (arg, binding->work->args) {
        jb_buffer *buffer = jb_job_buffer(binding->job, arg->spec->name);
        if (buffer && !bind_filling(binding, arg, arg->spec->init, arg->init_file, &buffer->init))
            return false;
    }
    JB_EACH (arg, binding->work->args) {
        jb_buffer *buffer = jb_job_buffer(binding->job, arg->spec->name);
        if (buffer && buffer->checked && !bind_checks(binding, arg, buffer))
            return false;
    }
    return true;
}
