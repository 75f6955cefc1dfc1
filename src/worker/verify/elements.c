// `check: each`: every value must be within the tolerance, but for the outliers allowed.
#include <math.h>

#include "worker/verify/passes.h"

static jb_bits allowed_misses(const jb_output_field *each)
{
    return (jb_bits)(each->at.buffer->tolerance.outliers * (double)each->at.view.values);
}

void jb_warn_of_zeros(jb_session *session, const jb_buffer *buffer)
{
    JB_PUSH(&session->request, session->reply.warnings,
            jb_string_printf(&session->request,
                             "an all-zero '%s' would pass too; give it inputs with nonzero "
                             "results, or a tighter tolerance",
                             buffer->name));
}

static bool would_zeros_pass(jb_session *session, const jb_output_field *each, bool *pass)
{
    jb_hash key = jb_store_key(each->at.buffer->expect.key, "zeros", each->at.view.offset);
    jb_hash_add(&key, &each->limits, sizeof each->limits);
    struct {
        bool known;
        jb_tally tally;
    } *zeros = jb_store_note(&session->store, key, sizeof *zeros);
    zeros->known = zeros->known || jb_values_compare(session, &each->at, 0, each->expected->device,
                                                     each->limits, 0, &zeros->tally);
    *pass = zeros->tally.misses <= allowed_misses(each);
    return zeros->known;
}

static bool judge_values(jb_session *session, const jb_output_field *each,
                         jb_gpu_findings *findings)
{
    const jb_tally *tally = &each->tally;
    findings->max_abs = fmax(findings->max_abs, tally->max_abs);
    findings->max_rel = fmax(findings->max_rel, tally->max_rel);
    findings->max_ulp = fmax(findings->max_ulp, (double)tally->max_ulp);
    if (tally->misses <= allowed_misses(each))
        return true;
    jb_arena *arena = &session->request;
    int64_t first = (int64_t)~tally->first_miss;
    const char *got, *wanted;
    if (!jb_values_fetch(session, &each->at, each->got->device, first, &got) ||
        !jb_values_fetch(session, &each->at, each->expected->device, first, &wanted))
        return false;
    const jb_limits *limits = &each->limits;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %lld values %s wrong; the first is %s: got %s, wanted %s (%s%s)",
        each->at.buffer->name, tally->misses, each->at.view.values,
        tally->misses == 1 ? "is" : "are", jb_values_name(arena, &each->at, first), got, wanted,
        limits->rtol == 0 && limits->atol == 0
            ? "exact"
            : jb_string_printf(arena, "rtol %.3g, atol %.3g", limits->rtol, limits->atol),
        each->at.buffer->tolerance.outliers > 0
            ? jb_string_printf(arena, ", %llu outliers allowed", allowed_misses(each))
            : "");
}

bool jb_check_elements(jb_session *session, jb_inspection *inspection)
{
    bool zeros_pass = true; // in the buffer's fields so far
    JB_EACH (each, inspection->outputs) {
        const jb_buffer *buffer = each->at.buffer;
        if (!each->expected || buffer->tolerance.check != JB_CHECK_EACH || buffer->count == 0)
            continue;
        if (!judge_values(session, each, &inspection->stage->findings) ||
            (zeros_pass && !would_zeros_pass(session, each, &zeros_pass)))
            return false;
        bool is_last_field = each == JB_LAST(inspection->outputs) || each[1].at.buffer != buffer;
        if (is_last_field && zeros_pass)
            jb_warn_of_zeros(session, buffer);
        zeros_pass |= is_last_field;
    }
    return true;
}
