// Executes a job and checks its outputs: all written, and all as expected.
#include <inttypes.h>
#include <math.h>

#include "worker/verify/values.h"

// One field of one stream's copy of an output.
typedef struct output {
    jb_values_at at;
    const jb_block *got, *expected; // `expected` is NULL if there is nothing to compare with
    jb_tolerance tolerance;
    jb_tally tally;
    jb_block *earlier; // what the first execution left, if some of it looked like poison
} output;

typedef JB_LIST(output) output_list;

static unsigned long long allowed_misses(const output *each)
{
    return (unsigned long long)(each->tolerance.outliers * (double)each->at.view.values);
}

static void warn_of_zeros(jb_session *session, const jb_buffer *buffer)
{
    JB_PUSH(&session->request, session->reply.warnings,
            jb_string_printf(&session->request,
                             "an all-zero '%s' would pass too; give it inputs with nonzero "
                             "results, or a tighter tolerance",
                             buffer->name));
}

static bool would_zeros_pass(jb_session *session, const output *each, bool *pass)
{
    jb_hash key = jb_store_key(each->at.buffer->expect.key, "zeros", each->at.view.field.offset);
    jb_hash_add(&key, (double[]){each->tolerance.rtol, each->tolerance.atol}, 2 * sizeof(double));
    struct {
        bool known;
        jb_tally tally;
    } *trial = jb_store_note(&session->store, key, sizeof *trial);
    trial->known =
        trial->known || jb_values_compare(session, &each->at, 0, each->expected->device,
                                          &each->tolerance, JB_FIRST_POISON, &trial->tally);
    *pass = trial->tally.misses <= allowed_misses(each);
    return trial->known;
}

static bool list_outputs_of(jb_session *session, const jb_stage *stage,
                            const jb_staged_buffer *buffer, output_list *outputs)
{
    jb_buffer_fields fields;
    jb_block *expected;
    if (!jb_contents_expected(session, stage->job, buffer->spec, &expected) ||
        !jb_values_list_fields(session, stage->job, buffer->spec, &fields))
        return false;
    bool compared = expected && !buffer->spec->tolerance.sum,
         zeros_pass = compared && buffer->bytes > 0;
    JB_EACH (field, fields) {
        output each = {.at = *field, .expected = expected, .tolerance = buffer->spec->tolerance};
        if ((compared && !jb_values_tolerance(session, field, expected, &each.tolerance)) ||
            (zeros_pass && !would_zeros_pass(session, &each, &zeros_pass)))
            return false;
        for (int stream = 0; stream < stage->job->measure.streams; stream++) {
            each.got = buffer->working[stream];
            JB_PUSH(&session->request, *outputs, each);
        }
    }
    if (zeros_pass)
        warn_of_zeros(session, buffer->spec);
    return true;
}

static bool tally_outputs(jb_session *session, output_list outputs, int poison, bool *suspect)
{
    JB_EACH (each, outputs) {
        CUdeviceptr want = each->expected && !each->tolerance.sum ? each->expected->device : 0;
        if (!jb_values_compare(session, &each->at, each->got->device, want, &each->tolerance,
                               poison, &each->tally))
            return false;
        *suspect |= each->at.buffer->role == JB_ROLE_OUT && each->tally.poisoned > 0;
    }
    return true;
}

static bool judge_values(jb_session *session, const output *each, jb_gpu_findings *findings)
{
    const jb_tally *tally = &each->tally;
    jb_findings_add(findings, tally);
    if (tally->misses <= allowed_misses(each))
        return true;
    jb_arena *arena = &session->request;
    int64_t first = (int64_t)~tally->first_miss;
    const char *got, *wanted;
    if (!jb_values_fetch(session, &each->at, each->got->device, first, &got) ||
        !jb_values_fetch(session, &each->at, each->expected->device, first, &wanted))
        return false;
    const jb_tolerance *tolerance = &each->tolerance;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %lld values %s wrong; the first is %s: got %s, wanted %s (%s%s)",
        each->at.buffer->name, tally->misses, each->at.view.values,
        tally->misses == 1 ? "is" : "are", jb_values_name(arena, &each->at, first), got, wanted,
        tolerance->rtol == 0 && tolerance->atol == 0
            ? "exact"
            : jb_string_printf(arena, "rtol %.3g, atol %.3g", tolerance->rtol, tolerance->atol),
        tolerance->outliers > 0
            ? jb_string_printf(arena, ", %llu outliers allowed", allowed_misses(each))
            : "");
}

static bool sum_lane(jb_session *session, jb_view view, int lane, const jb_block *block,
                     jb_tally *total)
{
    view.values = (long long)block->bytes / view.stride;
    view.field.offset += lane * view.scalar_size;
    view.field.lanes = 1;
    view.complex = false;
    void *parameters[] = {&view, (void *)&block->device, &session->scratch};
    return jb_session_query(session, session->support.sum, (size_t)view.values, parameters, total,
                            sizeof *total);
}

// The total is the one expected value, so it also sets the default atol.
static bool judge_total(jb_session *session, const output *each, int lane,
                        jb_gpu_findings *findings, bool *zeros_pass)
{
    const jb_view *view = &each->at.view;
    jb_tally got, want;
    if (!sum_lane(session, *view, lane, each->got, &got) ||
        !sum_lane(session, *view, lane, each->expected, &want))
        return false;
    jb_scalar scalar = (jb_scalar)view->field.scalar;
    const jb_tolerance *given = &each->tolerance;
    double size = fabs(want.real_sum), rtol = given->exact         ? 0
                                              : isnan(given->rtol) ? jb_default_rtol(scalar)
                                                                   : given->rtol;
    double atol = given->exact ? 0 : isnan(given->atol) ? rtol * size : given->atol;
    double error = jb_scalar_is_floating(scalar)
                       ? fabs(got.real_sum - want.real_sum)
                       : fabs((double)(int64_t)(got.integer_sum - want.integer_sum));
    bool finite = isfinite(got.real_sum) && isfinite(want.real_sum);
    *zeros_pass &= isfinite(size) && size <= atol + rtol * size;
    if (finite) {
        findings->max_abs = fmax(findings->max_abs, error);
        findings->max_rel = fmax(findings->max_rel, size > 0 ? error / size : 0);
    }
    if (finite ? error <= atol + rtol * size
               : got.real_sum == want.real_sum || (isnan(got.real_sum) && isnan(want.real_sum)))
        return true;
    return JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                           "%s: the total of its %" PRId64
                           " elements is wrong: got %.15g, wanted %.15g (rtol %.3g, atol %.3g)",
                           each->at.buffer->name, each->at.buffer->count, got.real_sum,
                           want.real_sum, rtol, atol);
}

static bool judge_outputs(jb_session *session, output_list outputs, jb_gpu_findings *findings)
{
    JB_EACH (each, outputs) {
        if (!each->expected)
            continue;
        if (!each->tolerance.sum) {
            if (!judge_values(session, each, findings))
                return false;
            continue;
        }
        bool zeros_pass = each->got->bytes > 0;
        for (int lane = 0; lane < each->at.view.field.lanes << each->at.view.complex; lane++)
            if (!judge_total(session, each, lane, findings, &zeros_pass))
                return false;
        if (zeros_pass)
            warn_of_zeros(session, each->at.buffer);
    }
    return true;
}

static bool keep_suspects(jb_session *session, output_list outputs)
{
    for (size_t i = 0; i < outputs.count; i++) {
        output *each = &outputs.items[i];
        if (each->at.buffer->role != JB_ROLE_OUT || each->tally.poisoned == 0)
            continue;
        if (!jb_store_block(session,
                            jb_store_key((jb_hash){0}, "earlier", (int64_t)each->got->device),
                            JB_MEMORY_DEVICE, each->got->bytes, &each->earlier) ||
            !jb_session_copy(session, each->earlier->device, each->got->device, each->got->bytes))
            return false;
    }
    return true;
}

static bool check_written(jb_session *session, const output *each, int first_poison,
                          int second_poison)
{
    jb_tally tally;
    void *parameters[] = {(void *)&each->at.view,     &each->earlier->device, &first_poison,
                          (void *)&each->got->device, &second_poison,         &session->scratch};
    if (!jb_session_query(session, session->support.unwritten, (size_t)each->at.view.values,
                          parameters, &tally, sizeof tally))
        return false;
    if (tally.misses == 0)
        return true;
    int64_t first = (int64_t)~tally.first_miss;
    const char *wanted = "any value";
    if (each->expected && !each->tolerance.sum &&
        !jb_values_fetch(session, &each->at, each->expected->device, first, &wanted))
        return false;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %lld values %s never written; the first is %s: got the poison, wanted %s",
        each->at.buffer->name, tally.misses, each->at.view.values,
        tally.misses == 1 ? "was" : "were", jb_values_name(&session->request, &each->at, first),
        wanted);
}

// A value that looks like poison may have been written so. One that follows the pattern when it
// changes was not. That finding explains more than a mismatch does, so it takes the place of one.
static bool judge_with_second_poison(jb_session *session, jb_stage *stage, output_list outputs,
                                     int poison)
{
    int other = poison == JB_FIRST_POISON ? JB_SECOND_POISON : JB_FIRST_POISON;
    bool first_right = judge_outputs(session, outputs, &stage->findings), ignored = false;
    if (session->reply.spoiled || !keep_suspects(session, outputs) ||
        !jb_stage_execute(session, stage, other) || !jb_stage_audit(session, stage, false))
        return false;
    JB_EACH (each, outputs)
        if (each->earlier && !check_written(session, each, poison, other))
            return false;
    return first_right && tally_outputs(session, outputs, other, &ignored) &&
           judge_outputs(session, outputs, &stage->findings);
}

bool jb_stage_verify(jb_session *session, jb_stage *stage, int poison, bool once)
{
    if (!jb_stage_place(session, stage))
        return false;
    output_list outputs = {0};
    JB_EACH (buffer, stage->buffers)
        if (buffer->spec->checked && !list_outputs_of(session, stage, buffer, &outputs))
            return false;
    bool is_first = stage->seconds == 0, suspect = false;
    if (!jb_stage_execute(session, stage, poison))
        return false;
    JB_EACH (buffer, stage->buffers)
        if (is_first && buffer->spec->dump_path && !jb_contents_dump(session, buffer))
            return false;
    if (!jb_stage_audit(session, stage, false) ||
        !tally_outputs(session, outputs, poison, &suspect))
        return false;
    return suspect && !once ? judge_with_second_poison(session, stage, outputs, poison)
                            : judge_outputs(session, outputs, &stage->findings);
}
