#include "bind/steps.h"

#include "bind/args/args.h"
#include "bind/maker.h"

static void add_step(jb_binding *binding, const jb_work_step *step, jb_call call)
{
    // Only a kernel of the same part of the execution can be overtaken, and never the tool's own.
    const jb_step *before = binding->job->steps.count > 0 ? JB_LAST(binding->job->steps) : NULL;
    jb_launch launch = step->launch;
    launch.dependent = launch.dependent && before && before->kind == JB_STEP_KERNEL && before->untimed == step->untimed;
    JB_PUSH(binding->arena, binding->job->steps, (jb_step){step->kind, call, launch, step->untimed});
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

static bool bind_defaults(jb_binding *binding, const jb_kernel *kernel, const jb_work_step *step, jb_call *call)
{
    for (size_t i = step->pass.count; i < kernel->parameters.count; i++) {
        JB_PUSH(binding->arena, call->parameters, (jb_parameter){0});
        if (jb_maker_bind_default(binding, kernel->name, step->pass.count, i, JB_LAST(call->parameters)))
            continue;
        return binding->status != JB_STATUS_PLANNED && refuse_count(binding, kernel, step);
    }
    return true;
}

static bool bind_call(jb_binding *binding, const jb_work_step *step)
{
    const jb_kernel *kernel = &binding->binary->kernels.items[step->kernel];
    bool may_have_defaults = step->kind == JB_STEP_KERNEL && step->pass.count < kernel->parameters.count;
    if (kernel->parameters.count != step->pass.count && !may_have_defaults)
        return refuse_count(binding, kernel, step);
    jb_call call = jb_binary_call(binding->binary, (size_t)step->kernel, 0);
    jb_call defaults = {0};
    if (!bind_defaults(binding, kernel, step, &defaults))
        return false;
    binding->function = kernel->name;
    for (size_t i = 0; i < step->pass.count; i++) {
        JB_PUSH(binding->arena, call.parameters, (jb_parameter){0});
        binding->position = i;
        if (!jb_args_pass(binding, step->pass.items[i].value, &kernel->parameters.items[i],
                          JB_LAST(call.parameters)))
            return binding->status != JB_STATUS_PLANNED && JB_MISFIT(binding, "'%s' does not fit parameter %zu of %s: %s",
                             step->pass.items[i].text, i + 1, kernel->name, binding->refusal);
    }
    binding->function = NULL;
    JB_EACH (parameter, defaults.parameters)
        JB_PUSH(binding->arena, call.parameters, *parameter);
    if (step->kind != JB_STEP_KERNEL || !jb_launch_is_empty(&step->launch))
        add_step(binding, step, call);
    return true;
}

static bool (*const binders[JB_STEP_KINDS])(jb_binding *binding, const jb_work_step *step) = {
    [JB_STEP_KERNEL] = bind_call,
    [JB_STEP_FILL] = bind_fill,
    [JB_STEP_HOST] = bind_call,
};

bool jb_steps_bind(jb_binding *binding)
{
    JB_EACH (step, binding->work->steps)
        if (!binders[step->kind](binding, step))
            return false;
    return true;
}
