#include "worker/verify/checks.h"

// In the order of how much their findings explain.
static const jb_pass *const passes[] = {&jb_guards_pass, &jb_inputs_pass, &jb_written_pass,
                                        &jb_elements_pass, &jb_totals_pass};

// Those of the passes before `end`.
static size_t count_tallies(const jb_execution *execution, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += passes[i]->count_tallies ? passes[i]->count_tallies(execution) : 0;
    return count;
}

// Where the pass's own start, among those of one execution.
static size_t first_tally(const jb_execution *execution, size_t pass)
{
    while (pass > 0 && !passes[pass]->count_tallies)
        pass--;
    return count_tallies(execution, pass);
}

bool jb_checks_open(jb_session *session, jb_stages order, jb_checks *checks)
{
    size_t bytes = 0;
    JB_EACH (stage, order)
        bytes +=
            count_tallies(&(jb_execution){*stage, .is_last_on_inputs = true}, JB_COUNT(passes)) *
            sizeof(jb_tally);
    if (bytes > session->tally_bytes) {
        if ((session->tallies && !JB_CUDA(session, MemFree, session->tallies)) ||
            !JB_CUDA(session, MemAlloc, &session->tallies, 2 * bytes))
            return false;
        session->tally_bytes = 2 * bytes;
    }
    checks->tallies = session->tallies;
    return jb_session_set(session, checks->tallies, 0, bytes);
}

bool jb_checks_add(jb_session *session, jb_checks *checks, jb_execution execution)
{
    if (!jb_stage_fetch_symbols(session, execution.stage))
        return false;
    for (size_t i = 0; i < JB_COUNT(passes); i++) {
        size_t first = checks->tally_count + first_tally(&execution, i);
        if (passes[i]->enqueue &&
            !passes[i]->enqueue(session, &execution, checks->tallies + first * sizeof(jb_tally)))
            return false;
    }
    checks->tally_count += count_tallies(&execution, JB_COUNT(passes));
    JB_PUSH(&session->request, checks->executions, execution);
    return true;
}

static void note_errors(const jb_execution *execution, const jb_tally *next)
{
    jb_gpu_findings *findings = &execution->stage->history.findings;
    int64_t differing = 0;
    JB_EACH_FIELD(execution, output, stream, field)
    {
        jb_tally tally = *next++;
        double rms_rel = jb_tally_rms_rel(&tally);
        differing += (int64_t)tally.changed;
        if (field->buffer->tolerance.check == JB_CHECK_SUM) {
            double size = fabs(field->wanted_total[0].real_sum);
            jb_totals_agree(&tally, field->wanted_total, field->scalar, field->limits,
                            &tally.max_abs);
            tally.max_rel = rms_rel = size > 0 ? tally.max_abs / size : 0;
            tally.max_ulp = 0;
        }
        findings->max_abs = fmax(findings->max_abs, tally.max_abs);
        findings->max_rel = fmax(findings->max_rel, tally.max_rel);
        findings->max_ulp = fmax(findings->max_ulp, (double)tally.max_ulp);
        findings->rms_rel = fmax(findings->rms_rel, rms_rel);
    }
    findings->differing = differing;
}

// Most faults that a first execution hides depend on one of these.
static const char *describe_start(jb_arena *arena, jb_start start)
{
    if (start.stale)
        return jb_string_printf(arena,
                                "\nThat was on the %s set of inputs, with outputs and scratch as "
                                "its execution on the other left them",
                                start.set ? "second" : "first");
    if (start.set > 0)
        return "\nThat was on the second set of inputs, which has another mean and scale";
    if (start.poison == 0)
        return "";
    return jb_string_printf(
        arena,
        "\nOutputs, scratch, shared memory and guard bands held bytes of %#x before that execution",
        (unsigned)jb_poison(start.poison));
}

static bool blame(jb_session *session, const jb_pass *pass, const jb_execution *execution)
{
    jb_gpu_reply *reply = &session->reply;
    if (!pass->may_blame_another)
        reply->culprit = execution->stage->job->key;
    if (reply->status == JB_STATUS_WRONG && !pass->finds_strays)
        reply->message = jb_string_printf(&session->request, "%s%s", reply->message,
                                          describe_start(&session->request, execution->start));
    if (pass->finds_strays && !reply->spoiled)
        jb_store_drop_blocks(session);
    return false;
}

bool jb_checks_judge(jb_session *session, const jb_checks *checks)
{
    jb_tally *all = JB_NEW_ARRAY(&session->request, jb_tally, checks->tally_count);
    if (!jb_session_download(session, all, checks->tallies, checks->tally_count * sizeof *all))
        return false;
    // A stray write spoils what follows it, so all executions go through one pass before the next.
    for (size_t i = 0; i < JB_COUNT(passes); i++) {
        const jb_tally *own = all;
        JB_EACH (execution, checks->executions) {
            const jb_tally *tallies = own + first_tally(execution, i);
            if (passes[i] == &jb_written_pass && execution->start.set == 0)
                note_errors(execution, tallies);
            if (!passes[i]->judge(session, execution, tallies))
                return blame(session, passes[i], execution);
            own += count_tallies(execution, JB_COUNT(passes));
        }
    }
    return true;
}
