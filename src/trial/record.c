#include "trial/record.h"

#include <math.h>
#include <string.h>

#include "binary/symbols.h"
#include "job/oracle.h"

jb_build_record *jb_build_record_make(jb_arena *arena, const jb_binary *binary)
{
    bool built = binary->outcome == JB_BUILD_OK;
    jb_resources resources = built ? jb_binary_resources(binary) : jb_resources_unknown;
    jb_build_record *build = JB_NEW(arena, jb_build_record);
    *build = (jb_build_record){
        .options = binary->options,
        .registers = resources.registers,
        .shared_bytes = resources.shared_bytes,
        .stack_bytes = resources.stack_bytes,
        .spill_bytes = resources.spill_bytes,
        .code_bytes = resources.code_bytes,
        .code_hash = built ? jb_hash_text(arena, jb_binary_code_hash(binary), 32) : NULL,
        .compile_ms = round(100 * binary->compile_ms) / 100,
        .cached = binary->cached,
        .load_ms = NAN,
        .first_launch_ms = NAN,
        .occupancy = NAN,
    };
    return build;
}

void jb_record_build(jb_arena *arena, jb_result *result, const jb_binary *binary)
{
    result->build = jb_build_record_make(arena, binary);
}

// NaN if no output has a floating type.
static double coarsest_epsilon(const jb_job *job)
{
    double epsilon = NAN;
    JB_EACH (buffer, job->buffers)
        if (buffer->checked && jb_scalar_is_floating(buffer->scalar))
            epsilon = fmax(epsilon, ldexp(1, -jb_scalars[buffer->scalar].encoding.fraction_bits));
    return epsilon;
}

void jb_record_findings(jb_arena *arena, const jb_entry *entry, const jb_gpu_reply *reply)
{
    const jb_gpu_findings *findings = &reply->findings;
    jb_build_record *build = entry->result->build;
    if (!build)
        return;
    build->load_ms = findings->load_ms;
    build->first_launch_ms = findings->first_launch_ms;
    build->occupancy = findings->occupancy;
    // PTX has resources only once the driver has compiled it.
    if (build->registers < 0) {
        build->registers = findings->resources.registers;
        build->shared_bytes = findings->resources.shared_bytes;
        build->stack_bytes = findings->resources.stack_bytes;
    }
    jb_verify_record verify = {jb_job_against(entry->job),
                               findings->max_abs,
                               findings->max_rel,
                               findings->max_ulp,
                               .weak = jb_string_copy(arena, reply->weak),
                               .rms_rel = findings->rms_rel,
                               .inputs = findings->inputs,
                               .launches = findings->executions,
                               .epsilon = coarsest_epsilon(entry->job)};
    if (strcmp(verify.against, "none") == 0)
        verify.max_abs = verify.max_rel = verify.max_ulp = verify.rms_rel = NAN;
    entry->result->verify = JB_CLONE(arena, &verify);
}

static jb_call_record *make_call_record(jb_arena *arena, const jb_call_record *seen)
{
    jb_call_record *call = JB_CLONE(arena, &(jb_call_record){.host_paced = seen->host_paced});
    JB_EACH (kernel, seen->kernels)
        JB_PUSH(
            arena, call->kernels,
            (jb_launched_record){jb_string_printable(arena, jb_symbol_name(arena, kernel->name)),
                                 kernel->launches, round(1e4 * kernel->share) / 1e4});
    return call;
}

void jb_record_call(jb_arena *arena, const jb_entry *entry, const jb_gpu_reply *reply)
{
    JB_EACH (call, reply->calls)
        if (!entry->result->call && jb_hash_equal(call->job, entry->job->key))
            entry->result->call = make_call_record(arena, &call->record);
    if (entry->result->call && entry->result->call->host_paced)
        jb_record_warning(arena, &entry->result->warnings,
                          "its host function waits for the GPU before it has queued all its work, "
                          "so the host's pace is in the time");
    if (reply->method == JB_METHOD_HOST && entry->job->measure.span != JB_SPAN_WALL)
        jb_record_warning(
            arena, &entry->result->warnings,
            "only CUPTI sees all the work of a host function, so without it this problem "
            "is timed on the host's clock, and the host's pace is in the times");
}

void jb_record_status(jb_arena *arena, jb_result *result, jb_status status, const char *message)
{
    result->status = status;
    result->message = jb_string_copy(arena, message);
    if (status == JB_STATUS_OK)
        return;
    result->time_us = NULL;
    result->rates = NULL;
    result->energy = NULL;
    result->versus = result->versus_leader = NULL;
    result->best = false;
    result->contest = NULL;
}

bool jb_is_beyond_l2(double bytes, const jb_gpu_description *gpu)
{
    const double many_times = 10;
    return bytes >= many_times * gpu->l2_bytes;
}

static double held_bytes(const jb_job *job)
{
    double held = 0;
    JB_EACH (buffer, job->buffers)
        held += (double)jb_buffer_bytes(buffer);
    return held;
}

void jb_record_time(jb_arena *arena, const jb_entry *entry, const jb_gpu_description *gpu)
{
    const jb_job *job = entry->job;
    const jb_metrics *metrics = &entry->metrics;
    jb_result *result = entry->result;
    result->time_us = jb_time_record_make(arena, entry->contender.samples);
    result->time_us->method = jb_method_names[entry->method];
    result->time_us->subtracted = entry->subtracted_us;
    if (isnan(metrics->bytes) && isnan(metrics->flops) && isnan(metrics->items))
        return;
    double per_second = job->measure.streams * 1e6 / result->time_us->median,
           gb_per_s = metrics->bytes * per_second / 1e9;
    result->rates = JB_NEW(arena, jb_rates_record);
    *result->rates =
        (jb_rates_record){gb_per_s, metrics->flops * per_second / 1e9, metrics->items * per_second,
                          100 * gb_per_s / jb_gpu_peak_gb_per_s(gpu)};
    bool is_beyond =
        jb_is_beyond_l2(fmin(held_bytes(job), metrics->bytes) * job->measure.streams, gpu);
    // Beyond the L2, bytes can come no faster than the DRAM gives them.
    const double slack = 1.1;
    if (gb_per_s > slack * jb_gpu_peak_gb_per_s(gpu) && is_beyond)
        jb_record_warning(
            arena, &result->warnings,
            "its rate is above what this GPU's memory can give, so it does not move all the bytes "
            "that 'metrics' counts: check that it does all the work, and that count");
    result->rates->near_l2 = !job->bare && !isnan(result->rates->percent_of_peak) && !is_beyond;
}

void jb_record_warning(jb_arena *arena, jb_strings *warnings, const char *warning)
{
    if (jb_strings_find(*warnings, warning) < 0)
        JB_PUSH(arena, *warnings, jb_string_copy(arena, warning));
}

jb_versus_record *jb_versus_record_make(jb_arena *arena, const jb_comparison *comparison)
{
    if (!comparison->rival)
        return NULL;
    const jb_result *rival = jb_entry_of(comparison->rival)->result;
    jb_versus_record *versus = JB_NEW(arena, jb_versus_record);
    *versus = (jb_versus_record){
        rival->id,           comparison->ratio.ratio, comparison->ratio.low, comparison->ratio.high,
        comparison->verdict, rival->fingerprint};
    return versus;
}
