#include "bind/bind.h"

#include <inttypes.h>
#include <math.h>

#include "base/process.h"
#include "bind/encode.h"
#include "bind/generator.h"

typedef struct binding {
    const jb_binder *binder;
    jb_encoder encoder;
    jb_job *job;
    jb_bound *bound;
    jb_error *error;
    bool aborted; // *error is set; otherwise a false return means that the bound says why
} binding;

static bool refuse(jb_bound *bound, jb_status status, const char *message)
{
    *bound = (jb_bound){.status = status, .message = message};
    return false;
}

static bool refuse_arguments(binding *bind)
{
    return refuse(bind->bound, JB_STATUS_BAD_ARGUMENTS, bind->encoder.refusal);
}

static bool accept_binary(jb_bound *bound, const jb_binary *binary)
{
    return binary->outcome == JB_BUILD_OK ||
           refuse(bound,
                  binary->outcome == JB_BUILD_TOO_LARGE ? JB_STATUS_SKIPPED
                                                        : JB_STATUS_COMPILE_ERROR,
                  binary->message);
}

static jb_generator_task task_for(const jb_binder *binder, const jb_work *work,
                                  const jb_work_arg *arg)
{
    return (jb_generator_task){
        work, arg,
        jb_arch_make(binder->capability ? binder->capability : work->request.arch.capability, 0,
                     false)};
}

static bool is_code(const jb_contents *contents)
{
    return contents && !contents->file;
}

static bool is_checked(const jb_work *work, const jb_work_arg *arg)
{
    return !work->variant->yardstick &&
           (arg->spec->role == JB_ROLE_OUT || arg->spec->role == JB_ROLE_INOUT);
}

// A reference leaves an output with an `expect` of its own alone.
static bool has_own_expectation(const jb_work *work, const jb_work_arg *arg)
{
    return is_checked(work, arg) && !work->variant->is_reference && arg->spec->expect;
}

jb_build *jb_bind_submit(const jb_binder *binder, const jb_work *work)
{
    jb_arena scratch = {0};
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
        if (has_own_expectation(work, arg) && is_code(arg->spec->expect))
            generators[count++] = jb_generator_for_contents(&scratch, &task, arg->spec->expect);
        for (size_t i = 0; i < count; i++)
            jb_pool_submit(binder->pool, &generators[i].request);
    }
    jb_arena_free(&scratch);
    return jb_pool_submit(binder->pool, &work->request);
}

static int add_module(binding *bind, const jb_binary *binary)
{
    JB_PUSH(bind->binder->arena, bind->job->modules,
            (jb_module){jb_hash_of(binary->image.data, binary->image.size), binary->image});
    return (int)bind->job->modules.count - 1;
}

static bool build_generator(binding *bind, const jb_generator *generator, jb_call *call,
                            jb_hash *code)
{
    const jb_binary *binary;
    jb_pool *pool = bind->binder->pool;
    bind->aborted =
        !jb_pool_wait(pool, jb_pool_submit(pool, &generator->request), &binary, bind->error);
    if (bind->aborted || !accept_binary(bind->bound, binary))
        return false;
    *call =
        (jb_call){.module = add_module(bind, binary), .symbol = binary->kernels.items[0].symbol};
    *code = jb_binary_code_hash(binary);
    jb_hash_add_hash(code, binary->data_hash);
    return true;
}

// A buffer counts by what it holds, not by where the job lists it.
static void hash_parameter(jb_hash *hash, const jb_job *job, const jb_parameter *parameter)
{
    jb_hash_add(hash, parameter->bytes.data, parameter->bytes.size);
    JB_EACH (pointer, parameter->pointers) {
        jb_hash_add(hash, (int64_t[]){pointer->at, pointer->offset}, 2 * sizeof(int64_t));
        jb_hash_add_string(hash, job->buffers.items[pointer->buffer].name);
        jb_hash_add_hash(hash, job->buffers.items[pointer->buffer].init.key);
    }
    const jb_tensor_map *map = parameter->tensor_map;
    if (map) {
        jb_hash_add(hash, (int64_t[]){map->buffer, map->swizzle_bytes, map->offset},
                    3 * sizeof(int64_t));
        jb_hash_add(hash, map->dims, sizeof map->dims);
        jb_hash_add(hash, map->box, sizeof map->box);
        jb_hash_add(hash, map->strides, sizeof map->strides);
    }
}

static bool encode_name(binding *bind, int slot, jb_parameter *encoded)
{
    jb_encoder *encoder = &bind->encoder;
    const jb_work *work = encoder->work;
    const jb_name *name = &work->variant->scope.names.items[slot];
    jb_value value = work->values[slot];
    const jb_work_arg *arg = value.kind == JB_VALUE_BUFFER || value.kind == JB_VALUE_OBJECT
                                 ? &work->args.items[value.arg]
                             : name->kind == JB_NAME_ARG ? &work->args.items[name->index]
                                                         : NULL;
    if (arg && value.kind == JB_VALUE_BUFFER) {
        *encoded = (jb_parameter){.bytes = {JB_NEW(encoder->arena, uint64_t), sizeof(uint64_t)}};
        JB_PUSH(encoder->arena, encoded->pointers,
                (jb_gpu_pointer){0, encoder->buffer_of[value.arg],
                                 (int64_t)((uint64_t)value.integer *
                                           (uint64_t)jb_arg_facts(encoder, arg).size)});
        return true;
    }
    if (arg && arg->type.name)
        return jb_encode_arg(encoder, arg, encoded);
    jb_type type = jb_generator_type_of(encoder->arena, work, slot);
    return jb_encode_value(
        encoder, value,
        &(jb_type_facts){.size = (int64_t)jb_type_size(type), .scalar = type.scalar}, encoded);
}

static bool bind_generator(binding *bind, const jb_generator *generator, const char *name,
                           jb_filling *contents)
{
    jb_arena *arena = bind->binder->arena;
    jb_hash code, seed = jb_hash_of_string(name);
    if (!build_generator(bind, generator, &contents->call, &code))
        return false;
    jb_hash_add_int(&seed, bind->binder->seed);
    JB_PUSH(arena, contents->call.parameters,
            (jb_parameter){.bytes = {JB_CLONE(arena, &seed.low), sizeof seed.low}});
    JB_EACH (slot, generator->slots) {
        JB_PUSH(arena, contents->call.parameters, (jb_parameter){0});
        if (!encode_name(bind, *slot, JB_LAST(contents->call.parameters)))
            return refuse_arguments(bind);
    }
    contents->origin = JB_ORIGIN_CODE;
    jb_hash_add_hash(&contents->key, code);
    JB_EACH (parameter, contents->call.parameters)
        hash_parameter(&contents->key, bind->job, parameter);
    return true;
}

static jb_hash shape_key(const jb_buffer *buffer)
{
    return jb_hash_of(
        (int64_t[]){buffer->count, buffer->element_size, buffer->scalar, buffer->complex},
        4 * sizeof(int64_t));
}

static bool bind_file(binding *bind, const jb_buffer *buffer, const jb_data_file *file,
                      jb_filling *contents)
{
    if ((size_t)file->size != jb_buffer_bytes(buffer))
        return refuse(bind->bound, JB_STATUS_BAD_ARGUMENTS,
                      jb_string_printf(bind->binder->arena,
                                       "%s has %" PRId64 " bytes of data, but '%s' has %" PRId64
                                       " elements of %" PRId64 " bytes",
                                       file->path, file->size, buffer->name, buffer->count,
                                       buffer->element_size));
    contents->origin = JB_ORIGIN_FILE;
    contents->path = file->path;
    contents->file_offset = file->offset;
    jb_hash_add_hash(&contents->key, file->identity);
    return true;
}

// `spec` is NULL for the default init.
static bool bind_contents(binding *bind, const jb_work_arg *arg, const jb_contents *spec,
                          const jb_data_file *file, jb_buffer *buffer, jb_filling *contents)
{
    contents->key = shape_key(buffer);
    if (spec ? spec->file != NULL : !jb_generator_has_default(arg->spec, buffer->scalar))
        return !file || bind_file(bind, buffer, file, contents);
    jb_arena scratch = {0};
    jb_generator_task task = task_for(bind->binder, bind->encoder.work, arg);
    jb_generator generator = spec
                                 ? jb_generator_for_contents(&scratch, &task, spec)
                                 : jb_generator_for_default(&scratch, task.own_arch, buffer->scalar,
                                                            (size_t)buffer->element_size);
    bool ok = bind_generator(bind, &generator, buffer->name, contents);
    jb_arena_free(&scratch);
    return ok;
}

static bool bind_fields(binding *bind, const jb_work_arg *arg, jb_buffer *buffer)
{
    jb_arena scratch = {0};
    jb_hash code;
    jb_generator_task task = task_for(bind->binder, bind->encoder.work, arg);
    jb_generator generator = jb_generator_for_fields(&scratch, &task);
    buffer->fields = JB_NEW(bind->binder->arena, jb_call);
    bool ok = build_generator(bind, &generator, buffer->fields, &code);
    jb_arena_free(&scratch);
    return ok;
}

static void list_buffers(binding *bind)
{
    const jb_work *work = bind->encoder.work;
    int *buffer_of = JB_NEW_ARRAY(bind->binder->arena, int, work->args.count);
    bind->encoder.buffer_of = buffer_of;
    JB_EACH (arg, work->args) {
        const jb_arg *spec = arg->spec;
        if (spec->kind != JB_ARG_BUFFER)
            continue;
        jb_type_facts element = jb_arg_facts(&bind->encoder, arg);
        buffer_of[arg - work->args.items] = (int)bind->job->buffers.count;
        JB_PUSH(bind->binder->arena, bind->job->buffers,
                (jb_buffer){.name = spec->name,
                            .role = spec->role,
                            .count = arg->count < 0 ? 0 : arg->count,
                            .element_size = element.size,
                            .scalar = element.pointer ? JB_SCALAR_U64 : element.scalar,
                            .complex = arg->type.complex,
                            .symbol = spec->symbol,
                            .checked = is_checked(work, arg) &&
                                       !(work->variant->is_reference && spec->expect),
                            .tolerance = {arg->rtol, arg->atol, arg->outliers, spec->exact,
                                          spec->check == JB_CHECK_SUM}});
    }
}

static jb_buffer *buffer_for(const binding *bind, const jb_work_arg *arg)
{
    return arg->spec->kind == JB_ARG_BUFFER
               ? &bind->job->buffers
                      .items[bind->encoder.buffer_of[arg - bind->encoder.work->args.items]]
               : NULL;
}

static bool bind_data(binding *bind)
{
    const jb_work *work = bind->encoder.work;
    JB_EACH (arg, work->args) {
        jb_buffer *buffer = buffer_for(bind, arg);
        if (buffer &&
            !bind_contents(bind, arg, arg->spec->init, arg->init_file, buffer, &buffer->init))
            return false;
    }
    JB_EACH (arg, work->args) {
        jb_buffer *buffer = buffer_for(bind, arg);
        if (buffer && ((has_own_expectation(work, arg) &&
                        !bind_contents(bind, arg, arg->spec->expect, arg->expect_file, buffer,
                                       &buffer->expect)) ||
                       (buffer->checked && !buffer->scalar && !bind_fields(bind, arg, buffer))))
            return false;
    }
    return true;
}

static bool bind_calls(binding *bind)
{
    jb_arena *arena = bind->binder->arena;
    const jb_work *work = bind->encoder.work;
    JB_EACH (step, work->steps) {
        JB_PUSH(arena, bind->job->steps, (jb_step){0});
        if (!jb_encode_step(&bind->encoder, step, JB_LAST(bind->job->steps)))
            return refuse_arguments(bind);
    }
    JB_EACH (arg, work->args) {
        if (arg->spec->kind != JB_ARG_VALUE || !arg->spec->symbol)
            continue;
        JB_PUSH(arena, bind->job->constants, (jb_constant){.name = arg->spec->name});
        if (!jb_encode_arg(&bind->encoder, arg, &JB_LAST(bind->job->constants)->value))
            return refuse_arguments(bind);
    }
    return true;
}

static void hash_behaviour(const binding *bind)
{
    const jb_job *job = bind->job;
    const jb_binary *binary = bind->encoder.binary;
    jb_hash answer = job->host ? job->modules.items[0].key : binary->data_hash,
            shapes = jb_hash_of(&job->measure, sizeof job->measure);
    for (size_t i = 0; i < job->steps.count; i++) {
        const jb_step *step = &job->steps.items[i];
        int kernel = bind->encoder.work->steps.items[i].kernel;
        jb_hash_add_hash(&answer, kernel < 0 ? (jb_hash){step->pattern, (uint64_t)step->fill_buffer}
                                             : binary->kernels.items[kernel].code_hash);
        JB_EACH (parameter, step->call.parameters)
            hash_parameter(&answer, job, parameter);
        jb_hash_add(&shapes, &step->launch, sizeof step->launch);
        jb_hash_add_int(&shapes, step->untimed);
    }
    JB_EACH (constant, job->constants) {
        jb_hash_add_string(&answer, constant->name);
        hash_parameter(&answer, job, &constant->value);
    }
    JB_EACH (buffer, job->buffers) {
        jb_hash_add_string(&answer, buffer->name);
        jb_hash_add_int(&answer, buffer->role);
        jb_hash_add_hash(&answer, buffer->init.key);
    }
    bind->bound->answer = bind->bound->behaviour = answer;
    jb_hash_add_hash(&bind->bound->behaviour, shapes);
}

// Names the job and what it is checked against. Called again whenever that changes.
static void seal(jb_bound *bound, const char *oracle)
{
    jb_job *job = bound->job;
    const char *const by_origin[] = {[JB_ORIGIN_NONE] = "none",
                                     [JB_ORIGIN_CODE] = "expect",
                                     [JB_ORIGIN_FILE] = "file",
                                     [JB_ORIGIN_ORACLE] = oracle};
    int weakest = -1;
    job->key = bound->behaviour;
    JB_EACH (buffer, job->buffers) {
        const jb_tolerance *tolerance = &buffer->tolerance;
        int doubt = buffer->expect.origin == JB_ORIGIN_NONE ? (int)JB_COUNT(by_origin)
                                                            : (int)buffer->expect.origin;
        weakest = buffer->checked && doubt > weakest ? doubt : weakest;
        jb_hash_add_hash(&job->key, buffer->expect.key);
        jb_hash_add(&job->key,
                    (double[]){buffer->checked, tolerance->rtol, tolerance->atol,
                               tolerance->outliers, tolerance->exact, tolerance->sum},
                    6 * sizeof(double));
    }
    bound->against = by_origin[weakest < 0 ? 0 : (size_t)weakest % JB_COUNT(by_origin)];
}

bool jb_bind(const jb_binder *binder, const jb_work *work, const jb_binary *binary, jb_bound *bound,
             jb_error *error)
{
    jb_job *job = JB_NEW(binder->arena, jb_job);
    *job = (jb_job){.measure = work->measure, .host = work->request.host};
    *bound = (jb_bound){.job = job, .status = JB_STATUS_COMPILED};
    binding bind = {
        binder, {.arena = binder->arena, .work = work, .binary = binary}, job, bound, error, false};
    if (!accept_binary(bound, binary))
        return true;
    add_module(&bind, binary);
    list_buffers(&bind);
    if (bind_calls(&bind) && bind_data(&bind)) {
        hash_behaviour(&bind);
        seal(bound, NULL);
    }
    return !bind.aborted;
}

static bool lacks_expectation(const jb_buffer *buffer)
{
    return buffer->checked && buffer->expect.origin == JB_ORIGIN_NONE;
}

bool jb_bound_lacks_expectation(const jb_bound *bound)
{
    for (size_t i = 0; bound->job && i < bound->job->buffers.count; i++)
        if (lacks_expectation(&bound->job->buffers.items[i]))
            return true;
    return false;
}

// The name of an output that the oracle cannot give, or NULL.
static const char *find_mismatch(const jb_job *job, const jb_job *oracle)
{
    JB_EACH (buffer, job->buffers) {
        const jb_buffer *given = jb_job_buffer(oracle, buffer->name);
        if (lacks_expectation(buffer) &&
            (!given || !given->checked || given->scalar != buffer->scalar ||
             given->element_size != buffer->element_size ||
             (given->count != buffer->count && !buffer->tolerance.sum)))
            return buffer->name;
    }
    return NULL;
}

// The oracle runs once, plainly, and is itself checked only for stray and missing writes.
static void appoint_oracle(jb_arena *arena, const jb_job *source, jb_hash answer, const char *title,
                           jb_bound *bound)
{
    jb_job *oracle = bound->job->oracle = JB_CLONE(arena, source);
    oracle->oracle = NULL;
    oracle->measure = jb_measure_defaults;
    oracle->measure.timeout = fmax(source->measure.timeout, jb_worker_patience());
    oracle->buffers.items = jb_arena_copy(arena, source->buffers.items,
                                          source->buffers.count * sizeof *source->buffers.items);
    JB_EACH (buffer, oracle->buffers) {
        buffer->expect = (jb_filling){0};
        buffer->dump_path = NULL;
    }
    JB_EACH (buffer, bound->job->buffers) {
        if (!lacks_expectation(buffer))
            continue;
        buffer->expect = (jb_filling){.origin = JB_ORIGIN_ORACLE, .key = answer};
        jb_hash_add_string(&buffer->expect.key, buffer->name);
        jb_hash_add_int(&buffer->expect.key, buffer->complex);
    }
    seal(bound, title);
}

bool jb_bind_reference(const jb_binder *binder, const jb_work *work, jb_bound *bound,
                       jb_error *error)
{
    const jb_binary *binary;
    jb_bound reference;
    if (!jb_pool_wait(binder->pool, jb_bind_submit(binder, work), &binary, error) ||
        !jb_bind(binder, work, binary, &reference, error))
        return false;
    const char *mismatch = reference.job ? find_mismatch(bound->job, reference.job) : NULL;
    if (!reference.job)
        refuse(bound, reference.status,
               jb_string_printf(binder->arena, "%s\n(in the reference)", reference.message));
    else if (mismatch)
        refuse(bound, JB_STATUS_BAD_ARGUMENTS,
               jb_string_printf(binder->arena,
                                "the reference has no output '%s' of this type and count",
                                mismatch));
    else
        appoint_oracle(binder->arena, reference.job, reference.answer, "reference", bound);
    return true;
}

const char *jb_bind_baseline(jb_arena *arena, const jb_bound *baseline, jb_bound *bound)
{
    const char *mismatch = find_mismatch(bound->job, baseline->job);
    if (mismatch)
        return jb_string_printf(
            arena, "the baseline has no checked output '%s' of this type and count", mismatch);
    JB_EACH (buffer, bound->job->buffers) {
        const jb_buffer *other = jb_job_buffer(baseline->job, buffer->name);
        if (other && (buffer->role == JB_ROLE_IN || buffer->role == JB_ROLE_INOUT) &&
            !jb_hash_equal(other->init.key, buffer->init.key))
            return jb_string_printf(arena, "the baseline's input '%s' differs from this point's",
                                    buffer->name);
    }
    appoint_oracle(arena, baseline->job, baseline->behaviour, "baseline", bound);
    return NULL;
}
