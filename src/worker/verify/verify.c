#include "worker/verify/verify.h"

#include "base/clock.h"
#include "worker/contents.h"
#include "worker/timers/cache.h"
#include "worker/verify/checks.h"
#include "worker/verify/outputs.h"
#include "worker/verify/weak.h"

_Static_assert((int)JB_POISON_COUNT == (int)JB_POISONS, "the main process counts on it");

// Executes it once and waits for the verdict.
static bool check_one(jb_session *session, jb_execution execution)
{
    jb_stage *stage = execution.stage;
    jb_checks checks = {0};
    bool is_first = stage->history.seconds == 0;
    execution.is_last_on_inputs = true;
    if (!jb_checks_open(session, (jb_stages){&stage, 1, 0}, &checks) ||
        !jb_stage_execute(session, stage, execution.start))
        return false;
    JB_EACH (buffer, stage->buffers)
        if (is_first && buffer->spec->dump_path && !jb_contents_dump(session, buffer))
            return false;
    return jb_checks_add(session, &checks, execution) && jb_checks_judge(session, &checks);
}

static bool keep_oracle_outputs(jb_session *session, const jb_job *job, const jb_stage *oracle,
                                int set)
{
    JB_EACH (output, oracle->buffers) {
        const jb_buffer *buffer = jb_job_buffer(job, output->spec->name);
        jb_block *block;
        if (!buffer || buffer->expect.origin != JB_ORIGIN_ORACLE)
            continue;
        if (!jb_contents_make(session, job, buffer, &buffer->expect, set, &block) ||
            !jb_session_copy(session, block->device, output->working[0]->device, block->bytes))
            return false;
        block->filled = true;
    }
    return true;
}

static bool consult_oracle(jb_session *session, const jb_stage *stage, int set)
{
    const jb_job *job = stage->job;
    bool is_itself = jb_string_equal(job->oracle_title, "none");
    jb_stage oracle = jb_stage_make(job->oracle, is_itself ? stage->subject : "the reference");
    oracle.history.sets = set + 1;
    bool ok = jb_stage_place(session, &oracle) && jb_outputs_list(session, &oracle) &&
              check_one(session, (jb_execution){&oracle, jb_start_next(&oracle, set)}) &&
              keep_oracle_outputs(session, job, &oracle, set);
    session->reply.culprit = (jb_hash){0};
    if (!ok && !is_itself)
        jb_session_set_failure(
            session, session->reply.status,
            "there is nothing to check it against, since the reference is at fault: %s",
            session->reply.message);
    return (session->reply.spoiled || jb_stage_release(session, &oracle)) && ok;
}

// Its own kernels are found first, so that one that cannot run costs no reference. The oracle uses
// the same slots, and may have to grow them.
bool jb_stage_ready(jb_session *session, jb_stage *stage)
{
    const jb_job *job = stage->job;
    if (!jb_stage_place(session, stage))
        return false;
    if (stage->outputs)
        return true;
    for (int set = 0; set < stage->history.sets; set++) {
        JB_EACH (buffer, job->buffers) {
            jb_block *block;
            if (buffer->expect.origin == JB_ORIGIN_ORACLE &&
                (!jb_contents_make(session, job, buffer, &buffer->expect, set, &block) ||
                 (!block->filled && !consult_oracle(session, stage, set))))
                return false;
        }
    }
    return jb_stage_place(session, stage) && jb_outputs_list(session, stage);
}

// A slot that grows for one moves from under those before it, so they go round until none has.
bool jb_stages_ready(jb_session *session, jb_stages stages)
{
    session->store.turn++;
    for (bool moved = true; moved;) {
        uint64_t generation = session->store.generation;
        JB_EACH (stage, stages)
            if (!jb_stage_ready(session, *stage))
                return false;
        moved = session->store.generation != generation;
    }
    return true;
}

// A problem that nearly fills the GPU is better checked on one set of inputs than not at all.
static bool ready_with_sets_that_fit(jb_session *session, jb_stage *stage)
{
    jb_stages alone = {&stage, 1, 0};
    session->store.ran_short = false;
    if (jb_stages_ready(session, alone))
        return true;
    if (!session->store.ran_short || session->reply.spoiled || stage->history.sets == 1)
        return false;
    session->reply.status = JB_STATUS_OK;
    session->reply.message = NULL;
    stage->history.sets = 1;
    return jb_stage_release(session, stage) && jb_stages_ready(session, alone);
}

// The second set finds outputs and scratch as the first left them, and any variable of the module
// too. A kernel that trusts those has the wrong values for these inputs.
bool jb_stage_verify(jb_session *session, jb_stage *stage, bool once)
{
    jb_gpu_findings *findings = &stage->history.findings;
    if (once)
        stage->history.sets = 1;
    if (!ready_with_sets_that_fit(session, stage))
        return false;
    for (int set = 0; set < stage->history.sets; set++) {
        jb_start start =
            set ? (jb_start){set, .checked = true, .stale = true} : jb_start_next(stage, set);
        findings->inputs = findings->executions = set + 1;
        if (check_one(session, (jb_execution){stage, start, .is_only = once}))
            continue;
        if (set > 0 && session->reply.status != JB_STATUS_WRONG)
            session->reply.message = jb_string_printf(
                &session->request,
                "%s (on the second set of inputs, after a first execution that passed)",
                session->reply.message);
        return false;
    }
    return jb_stage_find_weakness(session, stage, &session->reply.weak);
}

// Every poison once, on one set of inputs. A run that follows the other set starts on what that
// left.
static bool check_run(jb_session *session, jb_stage *stage, int set, bool follows_other,
                      size_t count)
{
    jb_checks checks = {0};
    jb_stages order = {0};
    while (order.count < count)
        JB_PUSH(&session->request, order, stage);
    if (!jb_checks_open(session, order, &checks))
        return false;
    jb_session_announce(session, stage->subject,
                        stage->job->measure.timeout + 4 * (double)count * stage->history.seconds);
    for (size_t i = 0; i < count; i++) {
        jb_start start = i == 0 && follows_other ? (jb_start){set, .checked = true, .stale = true}
                                                 : jb_start_next(stage, set);
        if (!jb_stage_prepare(session, stage, start) || !jb_cache_flush(session) ||
            !jb_stage_poison_shared(session, stage, start) ||
            !jb_stage_enqueue(session, stage, start) ||
            !jb_checks_add(session, &checks,
                           (jb_execution){stage, start, .is_last_on_inputs = i + 1 == count}))
            return false;
    }
    if (!jb_session_wait(session))
        return false;
    jb_session_announce(session, "checking the outputs", 0);
    return jb_checks_judge(session, &checks);
}

bool jb_stage_recheck(jb_session *session, jb_stage *stage, int64_t executions, double seconds)
{
    // A quick kernel gets long runs, so that waiting for the GPU is little of the time.
    enum { SHORTEST_RUN = 1, LONGEST_RUN = 6 * JB_POISONS + 1 };
    const double run_seconds = 0.01;
    if (!ready_with_sets_that_fit(session, stage) ||
        (!stage->executed && !jb_stage_execute(session, stage, (jb_start){0})))
        return false;
    int64_t *done = &stage->history.findings.executions;
    int64_t run =
        (int64_t)fmax(SHORTEST_RUN, fmin(run_seconds / stage->history.seconds, LONGEST_RUN));
    int sets = stage->history.sets, runs = 0;
    double deadline = jb_clock_seconds() + seconds;
    for (*done = 0; *done < executions && (runs == 0 || jb_clock_seconds() < deadline); runs++) {
        int64_t count = run < executions - *done ? run : executions - *done;
        // A run of one would never be poisoned if it always started on leftovers.
        if (!check_run(session, stage, runs % sets, runs > 0 && sets > 1 && count > 1,
                       (size_t)count))
            return false;
        *done += count;
    }
    return true;
}
