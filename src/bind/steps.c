#include "bind/steps.h"

#include <string.h>

#include "base/json.h"
#include "bind/args/args.h"
#include "bind/maker.h"

static void add_step(jb_binding *binding, const jb_work_step *step, jb_call call)
{
    // Only a kernel of the same part of the execution can be overtaken, and never the tool's own.
    const jb_step *before = binding->job->steps.count > 0 ? JB_LAST(binding->job->steps) : NULL;
    jb_launch launch = step->launch;
    launch.dependent = launch.dependent && before && before->kind == JB_STEP_KERNEL &&
                       before->untimed == step->untimed;
    JB_PUSH(binding->arena, binding->job->steps,
            (jb_step){step->kind, call, launch, step->untimed});
}

static bool bind_fill(jb_binding *binding, const jb_work_step *step)
{
    jb_arena *arena = binding->arena;
    jb_value target = step->pass.items[0].value, value = step->pass.items[1].value;
    if (target.kind == JB_VALUE_UNRESOLVED)
        return true;
    const jb_work_arg *arg = &binding->work->args.items[target.arg];
    jb_scalar scalar = jb_arg_facts(binding, arg).scalar;
    if (arg->spec->symbol)
        return JB_MISFIT(binding,
                         "the symbol '%s' cannot be filled; it is restored before each execution",
                         arg->spec->name);
    uint64_t pattern = 0, bytes = jb_buffer_bytes(jb_job_buffer(binding->job, arg->spec->name));
    if (value.kind != JB_VALUE_UNRESOLVED && jb_value_to_real(value) != 0 &&
        !jb_scalar_encode(scalar, value, &pattern))
        return JB_MISFIT(binding, "'%s', a buffer of %s, cannot be filled with %s", arg->spec->name,
                         arg->type.name, jb_value_text(arena, value));
    for (size_t bits = 8 * jb_scalar_size(scalar); pattern && bits < 64; bits *= 2)
        pattern |= pattern << bits;
    jb_call call = {0};
    JB_PUSH(arena, call.parameters, jb_parameter_make(arena, NULL, sizeof(uint64_t)));
    JB_PUSH(arena, call.parameters.items->patches,
            (jb_patch){JB_ARG_BUFFER, .buffer = arg->spec->name});
    JB_PUSH(arena, call.parameters, jb_parameter_make(arena, &bytes, sizeof bytes));
    JB_PUSH(arena, call.parameters, jb_parameter_make(arena, &pattern, sizeof pattern));
    if (bytes > 0)
        add_step(binding, step, call);
    return true;
}

static bool refuse_count(jb_binding *binding, const jb_kernel *kernel, const jb_work_step *step)
{
    jb_strings taken = {0}, given = {0};
    JB_EACH (parameter, kernel->parameters)
        JB_PUSH(binding->arena, taken, jb_type_describe(binding, parameter));
    JB_EACH (passed, step->pass)
        JB_PUSH(binding->arena, given, passed->text);
    return JB_MISFIT(binding,
                     "%s takes %zu parameters (%s), but is given %zu (%s); list them under 'pass'",
                     kernel->name, taken.count, jb_strings_join(binding->arena, taken, ", "),
                     given.count, jb_strings_join(binding->arena, given, ", "));
}

static bool bind_defaults(jb_binding *binding, const jb_kernel *kernel, const jb_work_step *step,
                          jb_call *call)
{
    for (size_t i = step->pass.count; i < kernel->parameters.count; i++) {
        JB_PUSH(binding->arena, call->parameters, (jb_parameter){0});
        if (jb_maker_bind_default(binding, kernel->name, step->pass.count, i,
                                  JB_LAST(call->parameters)))
            continue;
        return binding->status != JB_STATUS_PLANNED && refuse_count(binding, kernel, step);
    }
    return true;
}

static bool is_stream(jb_value value)
{
    return value.kind == JB_VALUE_WORD && strcmp(value.word, JB_STREAM_WORD) == 0;
}

// A cudaStream_t points to a struct.
static bool pass_stream(jb_binding *binding, const jb_work_step *step, const jb_type_facts *type,
                        jb_call *call)
{
    if (step->kind != JB_STEP_CALL)
        return JB_MISFIT(binding, "only a 'call' can be given the stream");
    if (!type->pointer || type->scalar || type->layout >= 0)
        return JB_MISFIT(binding, "it takes %s, not a cudaStream_t",
                         jb_type_describe(binding, type));
    *JB_LAST(call->parameters) = jb_parameter_make(binding->arena, NULL, (size_t)type->size);
    JB_PUSH(binding->arena, call->stream_parameters, (int64_t)call->parameters.count - 1);
    return true;
}

// Where a binary tells only a parameter's size, an arg's own type stands for the rest.
static jb_type_facts settle_type(const jb_binding *binding, const jb_passed *passed,
                                 const jb_type_facts *type)
{
    if (!type->unknown)
        return *type;
    JB_EACH (arg, binding->work->args)
        if (arg->spec->kind == JB_ARG_VALUE && strcmp(arg->spec->name, passed->text) == 0 &&
            jb_arg_facts(binding, arg).size == type->size)
            return jb_arg_facts(binding, arg);
    return jb_facts_for_value(binding, passed->value, type->size);
}

static bool bind_call(jb_binding *binding, const jb_work_step *step)
{
    const jb_kernel *kernel = &binding->binary->kernels.items[step->kernel];
    bool may_have_defaults =
        step->kind == JB_STEP_KERNEL && step->pass.count < kernel->parameters.count;
    if (kernel->parameters.count != step->pass.count && !may_have_defaults)
        return refuse_count(binding, kernel, step);
    jb_call call = jb_binary_call(binding->binary, (size_t)step->kernel, 0);
    jb_call defaults = {0};
    if (!bind_defaults(binding, kernel, step, &defaults))
        return false;
    binding->function = binding->binary->prebuilt ? NULL : kernel->name;
    for (size_t i = 0; i < step->pass.count; i++) {
        JB_PUSH(binding->arena, call.parameters, (jb_parameter){0});
        binding->position = i;
        jb_value value = step->pass.items[i].value;
        jb_type_facts type =
            settle_type(binding, &step->pass.items[i], &kernel->parameters.items[i]);
        if (is_stream(value) ? !pass_stream(binding, step, &type, &call)
                             : !jb_args_pass(binding, value, &type, JB_LAST(call.parameters)))
            return binding->status != JB_STATUS_PLANNED &&
                   JB_MISFIT(binding, "'%s' does not fit parameter %zu of %s: %s",
                             step->pass.items[i].text, i + 1, kernel->name, binding->refusal);
    }
    binding->function = NULL;
    JB_EACH (parameter, defaults.parameters)
        JB_PUSH(binding->arena, call.parameters, *parameter);
    if (step->kind != JB_STEP_KERNEL || !jb_launch_is_empty(&step->launch))
        add_step(binding, step, call);
    return true;
}

static bool bind_host_call(jb_binding *binding, const jb_work_step *step)
{
    binding->job->keeps_state = true;
    if (binding->job->measure.submit == JB_SUBMIT_GRAPH)
        return JB_MISFIT(
            binding,
            "a host function cannot be submitted as a graph; it may make and launch one itself");
    return bind_call(binding, step);
}

// NULL for what Python is not given by value.
static json_t *python_value(jb_value value)
{
    switch (value.kind) {
    case JB_VALUE_INT: return json_integer(value.integer);
    case JB_VALUE_REAL: return jb_json_real(value.real);
    case JB_VALUE_BOOL: return json_boolean(value.integer);
    case JB_VALUE_WORD: return jb_json_string(value.word);
    default: return NULL;
    }
}

// Its one parameter is the order that worker/steps/reference.py reads.
static bool bind_python(jb_binding *binding, const jb_work_step *step)
{
    const jb_work *work = binding->work;
    json_t *order = jb_memory_checked(json_object()), *values = jb_memory_checked(json_object());
    JB_EACH (passed, step->pass) {
        json_t *value = python_value(passed->value);
        if (value)
            jb_json_set(values, passed->text, value);
    }
    jb_json_set(order, "file", jb_json_string(work->python->path));
    jb_json_set(order, "function", jb_json_string(work->python_function));
    jb_json_set(order, "torch", json_boolean(work->variant->arrays == JB_ARRAYS_TORCH));
    jb_json_set(order, "values", values);
    jb_text text = {.arena = binding->arena};
    jb_json_print(&text, order, JSON_ENSURE_ASCII);
    jb_call call = {.code = work->python->hash};
    JB_PUSH(binding->arena, call.parameters,
            jb_parameter_make(binding->arena, text.data, text.length));
    add_step(binding, step, call);
    return true;
}

static bool (*const binders[JB_STEP_KINDS])(jb_binding *binding, const jb_work_step *step) = {
    [JB_STEP_KERNEL] = bind_call,    [JB_STEP_FILL] = bind_fill,     [JB_STEP_HOST] = bind_call,
    [JB_STEP_CALL] = bind_host_call, [JB_STEP_PYTHON] = bind_python,
};

bool jb_steps_bind(jb_binding *binding)
{
    JB_EACH (step, binding->work->steps)
        if (!binders[step->kind](binding, step))
            return false;
    return true;
}
