#include "bind/bind.h"

#include <elf.h>

#include "binary/identity.h"
#include "bind/args/args.h"
#include "bind/fillings.h"
#include "bind/steps.h"
#include "job/oracle.h"

jb_build *jb_bind_submit(const jb_binder *binder, const jb_work *work)
{
    jb_fillings_submit(binder, work);
    return jb_pool_submit(binder->pool, &work->request);
}

static void refuse(jb_bound *bound, jb_status status, const char *message)
{
    bound->job = NULL;
    bound->status = status;
    bound->message = message;
}

static jb_hash hash_source(const jb_request *request)
{
    jb_request placeless = *request;
    placeless.source = (jb_source){.hash = request->source.hash};
    placeless.flags_folder = NULL;
    placeless.include = (jb_strings){0};
    return jb_request_identity(&placeless);
}

static bool keeps_state(jb_arena *arena, const jb_binary *binary)
{
    if (binary->outcome != JB_BUILD_OK)
        return false;
    jb_device_code code = {binary->image, !jb_string_starts(binary->image.data, ELFMAG)};
    JB_EACH (kernel, binary->kernels)
        JB_PUSH(arena, code.symbols, kernel->symbol);
    return jb_code_keeps_state(&code);
}

bool jb_bind(const jb_binder *binder, const jb_work *work, const jb_binary *binary, jb_bound *bound,
             jb_error *error)
{
    jb_job *job = JB_NEW(binder->arena, jb_job);
    job->measure = work->measure;
    job->keeps_state = !work->request.host && keeps_state(binder->arena, binary);
    *bound = (jb_bound){job,    JB_STATUS_COMPILED, NULL,
                        binary, work->metrics,      hash_source(&work->request)};
    jb_binding binding = {binder, binder->arena, work, binary, job, .error = error};
    if (jb_binding_add_module(&binding, binary) && jb_args_declare(&binding) &&
        jb_steps_bind(&binding) && jb_fillings_bind(&binding))
        return true;
    refuse(bound, binding.status, binding.refusal);
    return binding.status != JB_STATUS_PLANNED;
}

bool jb_bind_reference(const jb_binder *binder, const jb_work *work, jb_bound *bound,
                       jb_error *error)
{
    jb_arena *arena = binder->arena;
    const jb_binary *binary;
    jb_bound reference;
    if (!jb_pool_wait(binder->pool, jb_bind_submit(binder, work), &binary, error) ||
        !jb_bind(binder, work, binary, &reference, error))
        return false;
    if (!reference.job) {
        refuse(bound, reference.status,
               jb_string_printf(arena, "%s\n(in the reference)", reference.message));
        return true;
    }
    const char *mismatch = jb_job_appoint_oracle(arena, bound->job, reference.job, "reference");
    if (mismatch)
        refuse(bound, JB_STATUS_BAD_ARGUMENTS,
               jb_string_printf(arena, "the reference has no output '%s' of this type and count",
                                mismatch));
    return true;
}

jb_job *jb_bind_other_build(jb_arena *arena, const jb_bound *bound, const jb_binary *binary)
{
    jb_job *job = jb_job_copy(arena, bound->job);
    job->keeps_state = keeps_state(arena, binary);
    job->modules.items[0] = jb_binary_module(binary);
    JB_EACH (step, job->steps) {
        jb_call own = step->call;
        for (size_t i = 0; i < binary->kernels.count; i++)
            if (jb_string_equal(own.symbol, bound->binary->kernels.items[i].symbol))
                step->call = jb_binary_call(binary, i, 0);
        step->call.parameters = own.parameters;
    }
    return job;
}
