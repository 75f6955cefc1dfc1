// `check: sum`: only the total of each lane must be right.
#include <inttypes.h>
#include <math.h>

#include "worker/verify/passes.h"

static bool sum_lane(jb_session *session, jb_view view, int lane, const jb_block *block,
                     jb_tally *total)
{
    view.values = (long long)block->bytes / view.stride;
    view.offset += lane * view.encoding.size;
    view.lanes = 1;
    view.complex = false;
    void *parameters[] = {&view, (void *)&block->device, &session->scratch};
    return jb_session_query(session, session->support.sum, (size_t)view.values, parameters, total,
                            sizeof *total);
}

// The total is the one expected value, so it also sets the default atol.
static bool judge_total(jb_session *session, const jb_output_field *each, int lane,
                        jb_gpu_findings *findings, bool *zeros_pass)
{
    jb_tally got, want;
    if (!sum_lane(session, each->at.view, lane, each->got, &got) ||
        !sum_lane(session, each->at.view, lane, each->expected, &want))
        return false;
    double size = fabs(want.real_sum), error = fabs(got.real_sum - want.real_sum);
    jb_limits limits = jb_values_given_limits(&each->at);
    if (isnan(limits.atol))
        limits.atol = limits.rtol * size;
    if (!jb_scalar_is_floating(each->at.scalar))
        error = fabs((double)(int64_t)(got.integer_sum - want.integer_sum));
    bool finite = isfinite(got.real_sum) && isfinite(want.real_sum);
    *zeros_pass &= isfinite(size) && jb_is_within(limits, size, size);
    if (finite) {
        findings->max_abs = fmax(findings->max_abs, error);
        findings->max_rel = fmax(findings->max_rel, size > 0 ? error / size : 0);
    }
    if (finite ? jb_is_within(limits, error, size)
               : jb_is_same_special(got.real_sum, want.real_sum))
        return true;
    return JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                           "%s: the total of its %" PRId64
                           " elements is wrong: got %.15g, wanted %.15g (rtol %.3g, atol %.3g)",
                           each->at.buffer->name, each->at.buffer->count, got.real_sum,
                           want.real_sum, limits.rtol, limits.atol);
}

bool jb_check_totals(jb_session *session, jb_inspection *inspection)
{
    JB_EACH (each, inspection->outputs) {
        if (!each->expected || each->at.buffer->tolerance.check != JB_CHECK_SUM)
            continue;
        bool zeros_pass = each->got->bytes > 0;
        for (int lane = 0; lane < each->at.view.lanes << each->at.view.complex; lane++)
            if (!judge_total(session, each, lane, &inspection->stage->findings, &zeros_pass))
                return false;
        if (zeros_pass)
            jb_warn_of_zeros(session, each->at.buffer);
    }
    return true;
}
