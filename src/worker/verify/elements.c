// `check: each` and `unordered`: every value must be within the tolerance, but for the outliers
// allowed, and so must all of them together.
#include "worker/verify/passes.h"

static const char *describe_limits(jb_arena *arena, const jb_tally *tally, const jb_limits *limits)
{
    jb_text text = {.arena = arena};
    if (limits->rtol == 0 && limits->atol == 0)
        jb_text_add(&text, "exact");
    else
        jb_text_printf(&text, "rtol %.3g, atol %.3g", limits->rtol, limits->atol);
    if (limits->change_rtol > 0)
        jb_text_printf(&text, "; at most %.3g of the change, plus %.3g", limits->change_rtol,
                       limits->change_atol);
    if (limits->outliers > 0)
        jb_text_printf(&text, ", %llu outliers allowed", jb_tally_allowed_misses(tally, limits));
    return text.data;
}

static bool refuse(jb_session *session, const jb_output_field *field, const jb_tally *tally,
                   const jb_limits *limits, jb_fault fault)
{
    jb_arena *arena = &session->request;
    const jb_buffer *buffer = field->buffer;
    if (fault == JB_FAULT_SPECIAL)
        return JB_SESSION_FAIL(
            session, JB_STATUS_WRONG,
            "%s: %llu of %llu values %s NaN or infinite, which no outlier may be", buffer->name,
            tally->special_misses, tally->values, tally->special_misses == 1 ? "is" : "are");
    if (fault == JB_FAULT_WHOLE)
        return JB_SESSION_FAIL(
            session, JB_STATUS_WRONG,
            "%s: each value is within the tolerance, but together they are off by %.2g%% (rms), "
            "where rounding explains %.2g%%. If that is meant, give it an 'rtol'",
            buffer->name, 100 * sqrt(tally->error_squares / tally->wanted_squares),
            100 * limits->whole_rtol);
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %llu values %s wrong; the first%s is %s: got %s, wanted %s (%s)", buffer->name,
        tally->misses, tally->values, tally->misses == 1 ? "is" : "are",
        buffer->tolerance.check == JB_CHECK_UNORDERED ? ", once both are sorted," : "",
        jb_values_name(arena, field, (int64_t)~tally->first_miss),
        jb_values_text(arena, field, tally->got), jb_values_text(arena, field, tally->wanted),
        describe_limits(arena, tally, limits));
}

static bool judge(jb_session *session, const jb_execution *execution, const jb_tally *next)
{
    JB_EACH_FIELD(execution, output, stream, field)
    {
        const jb_tally *tally = next++;
        const jb_limits *limits = &field->limits[execution->start.set];
        if (!output->has_expectation || field->buffer->tolerance.check == JB_CHECK_SUM)
            continue;
        jb_fault fault = jb_tally_judge(tally, limits);
        if (fault != JB_FAULT_NONE)
            return refuse(session, field, tally, limits, fault);
    }
    return true;
}

const jb_pass jb_elements_pass = {.judge = judge};
