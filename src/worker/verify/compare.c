// Two builds of one kernel on the same inputs, output against output.
#include <inttypes.h>

#include "worker/verify/values.h"

static bool is_output(const jb_staged_buffer *buffer)
{
    return buffer->spec->role == JB_ROLE_OUT || buffer->spec->role == JB_ROLE_INOUT;
}

static bool compare_field(jb_session *session, const jb_values_at *at, const jb_block *got,
                          const jb_block *first, int64_t *beyond)
{
    jb_gpu_findings *findings = &session->reply.findings;
    jb_tolerance tolerance;
    jb_tally tally;
    if (!jb_values_tolerance(session, at, first, &tolerance) ||
        !jb_values_compare(session, at, got->device, first->device, &tolerance, JB_FIRST_POISON,
                           &tally))
        return false;
    jb_findings_add(findings, &tally);
    findings->differing += (int64_t)tally.changed;
    // Partial sums may differ freely; each side's total has been verified.
    if (!tolerance.sum && (double)tally.misses > tolerance.outliers * (double)at->view.values)
        *beyond += (int64_t)tally.misses;
    return true;
}

static bool compare_buffer(jb_session *session, const jb_stage *stage,
                           const jb_staged_buffer *buffer, const jb_block *first, int64_t *beyond)
{
    // The default atol is remembered under the key of what is expected, which here is the first
    // job's output.
    jb_buffer spec = *buffer->spec;
    spec.expect.key = jb_store_key(stage->job->key, spec.name, (int64_t)session->store.turn);
    jb_buffer_fields fields = {0};
    if ((spec.scalar || spec.fields) && !jb_values_list_fields(session, stage->job, &spec, &fields))
        return false;
    JB_EACH (field, fields)
        if (!compare_field(session, field, buffer->working[0], first, beyond))
            return false;
    return true;
}

bool jb_stages_compare(jb_session *session, jb_stage *first, jb_stage *second)
{
    session->store.turn++;
    if (!jb_stage_place(session, first) || !jb_stage_place(session, second) ||
        !jb_stage_execute(session, first, JB_FIRST_POISON))
        return false;
    size_t count = first->buffers.count;
    jb_block **kept = JB_NEW_ARRAY(&session->request, jb_block *, count);
    for (size_t i = 0; i < count; i++) {
        const jb_staged_buffer *buffer = &first->buffers.items[i];
        if (count != second->buffers.count || buffer->bytes != second->buffers.items[i].bytes)
            return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                                   "the two builds give '%s' different sizes", buffer->spec->name);
        if (is_output(buffer) &&
            (!jb_store_block(session, jb_store_key((jb_hash){0}, "first's", (int64_t)i),
                             JB_MEMORY_DEVICE, buffer->bytes, &kept[i]) ||
             !jb_session_copy(session, kept[i]->device, buffer->working[0]->device, buffer->bytes)))
            return false;
    }
    if (!jb_stage_execute(session, second, JB_FIRST_POISON))
        return false;
    int64_t beyond = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i] &&
            !compare_buffer(session, second, &second->buffers.items[i], kept[i], &beyond))
            return false;
    return beyond == 0 ||
           JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                           "%" PRId64 " output values differ beyond the tolerance", beyond);
}
