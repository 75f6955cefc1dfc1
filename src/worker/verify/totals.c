// `check: sum`: only the total of each lane must be right.
#include "worker/verify/passes.h"

static bool judge(jb_session *session, const jb_execution *execution, const jb_tally *next)
{
    JB_EACH_FIELD(execution, output, stream, field)
    {
        const jb_tally *got = next++, *want = &field->wanted_total[execution->start.set];
        const jb_limits *limits = &field->limits[execution->start.set];
        double error;
        if (output->has_expectation && field->buffer->tolerance.check == JB_CHECK_SUM &&
            !jb_totals_agree(got, want, field->scalar, limits, &error))
            return JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                                   "%s: the total of its %llu elements is wrong: got %.15g, wanted "
                                   "%.15g (rtol %.3g, atol %.3g)",
                                   field->buffer->name, got->values, got->real_sum, want->real_sum,
                                   limits->rtol, limits->atol);
    }
    return true;
}

const jb_pass jb_totals_pass = {.judge = judge};
