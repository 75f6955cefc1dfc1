// Every value of an output must be written. One that looks like poison may have been written so;
// one that follows the poison when that changes was not.
#include "worker/execute.h"
#include "worker/verify/passes.h"

static bool check_field(jb_session *session, const jb_output_field *each, const jb_block *earlier,
                        int first_poison, int second_poison)
{
    jb_tally tally;
    void *parameters[] = {(void *)&each->at.view,     (void *)&earlier->device, &first_poison,
                          (void *)&each->got->device, &second_poison,           &session->scratch};
    if (!jb_session_query(session, session->support.unwritten, (size_t)each->at.view.values,
                          parameters, &tally, sizeof tally))
        return false;
    if (tally.misses == 0)
        return true;
    int64_t first = (int64_t)~tally.first_miss;
    const char *wanted = "any value";
    if (each->expected && each->at.buffer->tolerance.check != JB_CHECK_SUM &&
        !jb_values_fetch(session, &each->at, each->expected->device, first, &wanted))
        return false;
    return JB_SESSION_FAIL(
        session, JB_STATUS_WRONG,
        "%s: %llu of %lld values %s never written; the first is %s: got the poison, wanted %s",
        each->at.buffer->name, tally.misses, each->at.view.values,
        tally.misses == 1 ? "was" : "were", jb_values_name(&session->request, &each->at, first),
        wanted);
}

bool jb_check_written(jb_session *session, jb_inspection *inspection)
{
    int other = inspection->poison == JB_FIRST_POISON ? JB_SECOND_POISON : JB_FIRST_POISON;
    JB_EACH (each, inspection->outputs) {
        const jb_block *got = each->got;
        jb_block *earlier;
        if (each->at.buffer->role != JB_ROLE_OUT || !each->tally.poisoned ||
            !inspection->may_execute)
            continue;
        // What the first execution left is put back, since the passes after this one judge that.
        if (!jb_store_block(session, jb_hash_of_string("earlier"), JB_MEMORY_DEVICE, got->bytes,
                            &earlier) ||
            !jb_session_copy(session, earlier->device, got->device, got->bytes) ||
            !jb_stage_execute(session, inspection->stage, other) ||
            !check_field(session, each, earlier, inspection->poison, other) ||
            !jb_session_copy(session, got->device, earlier->device, got->bytes))
            return false;
    }
    return true;
}
