#include "worker/verify/verify.h"

#include "worker/contents.h"
#include "worker/verify/passes.h"

// In the order of how much their findings explain.
static const struct {
    jb_pass *check;
    bool finds_strays; // a kernel that it finds may have hit anything, expected values included
} passes[] = {
    {jb_check_guards, true},    {jb_check_inputs, true},  {jb_check_written, false},
    {jb_check_elements, false}, {jb_check_totals, false},
};

static bool run_passes(jb_session *session, jb_inspection *inspection)
{
    for (size_t i = 0; i < JB_COUNT(passes); i++) {
        if (passes[i].check(session, inspection))
            continue;
        if (passes[i].finds_strays && !session->reply.spoiled)
            jb_store_drop_blocks(session);
        return false;
    }
    return true;
}

bool jb_stage_audit(jb_session *session, jb_stage *stage)
{
    return run_passes(session, &(jb_inspection){.stage = stage});
}

static bool keep_oracle_outputs(jb_session *session, const jb_job *job, const jb_stage *oracle)
{
    JB_EACH (output, oracle->buffers) {
        const jb_buffer *buffer = jb_job_buffer(job, output->spec->name);
        jb_block *block;
        if (!buffer || buffer->expect.origin != JB_ORIGIN_ORACLE)
            continue;
        if (!jb_contents_make(session, job, buffer, &buffer->expect, &block) ||
            !jb_session_copy(session, block->device, output->working[0]->device, block->bytes))
            return false;
        block->filled = true;
    }
    return true;
}

static bool consult_oracle(jb_session *session, const jb_job *job)
{
    jb_stage oracle = {.job = job->oracle, .subject = "the reference"};
    bool ok = jb_stage_verify(session, &oracle, JB_FIRST_POISON, false) &&
              keep_oracle_outputs(session, job, &oracle);
    if (!ok)
        jb_session_set_failure(
            session, session->reply.status,
            "there is nothing to check it against, since the reference is at fault: %s",
            session->reply.message);
    return (session->reply.spoiled || jb_stage_release(session, &oracle)) && ok;
}

static bool list_fields(jb_session *session, const jb_staged_buffer *buffer,
                        jb_inspection *inspection)
{
    const jb_job *job = inspection->stage->job;
    const jb_buffer *spec = buffer->spec;
    jb_buffer_fields fields;
    jb_block *expected = NULL;
    if ((spec->expect.origin && !jb_contents_make(session, job, spec, &spec->expect, &expected)) ||
        (expected && !expected->filled && !consult_oracle(session, job)) ||
        !jb_values_list_fields(session, job, spec, &fields))
        return false;
    JB_EACH (field, fields) {
        jb_output_field each = {.at = *field, .expected = expected};
        if (expected && spec->tolerance.check == JB_CHECK_EACH &&
            !jb_values_limits(session, field, expected, &each.limits))
            return false;
        for (int stream = 0; stream < job->measure.streams; stream++) {
            each.got = buffer->working[stream];
            JB_PUSH(&session->request, inspection->outputs, each);
        }
    }
    return true;
}

static bool tally_outputs(jb_session *session, const jb_inspection *inspection)
{
    jb_gpu_findings *findings = &inspection->stage->findings;
    findings->differing = 0;
    JB_EACH (each, inspection->outputs) {
        CUdeviceptr want = each->expected && each->expected->bytes == each->got->bytes
                               ? each->expected->device
                               : 0;
        if (!jb_values_compare(session, &each->at, each->got->device, want, each->limits,
                               inspection->poison, &each->tally))
            return false;
        findings->differing += (int64_t)each->tally.changed;
    }
    return true;
}

bool jb_stage_verify(jb_session *session, jb_stage *stage, int poison, bool once)
{
    jb_inspection inspection = {stage, poison, !once};
    if (!jb_stage_place(session, stage))
        return false;
    JB_EACH (buffer, stage->buffers)
        if (buffer->spec->checked && !list_fields(session, buffer, &inspection))
            return false;
    bool is_first = stage->seconds == 0;
    if (!jb_stage_execute(session, stage, poison))
        return false;
    JB_EACH (buffer, stage->buffers)
        if (is_first && buffer->spec->dump_path && !jb_contents_dump(session, buffer))
            return false;
    return tally_outputs(session, &inspection) && run_passes(session, &inspection);
}
