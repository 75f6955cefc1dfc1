// Every value of an output must be written. One that looks like poison may have been written so;
// one that follows the poison when that changes was not.
#include "worker/verify/passes.h"

static size_t count_tallies(const jb_execution *execution)
{
    return execution->stage->outputs->fields * (size_t)execution->stage->job->measure.streams;
}

static bool enqueue(jb_session *session, const jb_execution *execution, CUdeviceptr tallies)
{
    jb_start start = execution->start;
    JB_EACH (output, execution->stage->outputs->list) {
        for (int stream = 0; stream < execution->stage->job->measure.streams; stream++) {
            if (!jb_values_compare(session, output, start.set,
                                   output->buffer->working[stream]->device, jb_poison(start.poison),
                                   tallies))
                return false;
            tallies += output->fields.count * sizeof(jb_tally);
        }
    }
    return true;
}

// Where every value is compared and none misses, one that was not written will under another
// poison.
static bool is_suspect(const jb_checked_output *output, const jb_tally *tally)
{
    const jb_buffer *spec = output->buffer->spec;
    bool compares_each = output->has_expectation && spec->tolerance.check != JB_CHECK_SUM;
    return spec->role == JB_ROLE_OUT && tally->poisoned > 0 &&
           (!compares_each || tally->misses > 0);
}

static bool prove(jb_session *session, const jb_execution *execution,
                  const jb_checked_output *output, int stream, const jb_output_field *field)
{
    jb_stage *stage = execution->stage;
    jb_start first = {execution->start.set, .checked = true, .poison = 0}, second = first;
    second.poison++;
    jb_operands operands = output->operands[first.set];
    bool knows_wanted = output->has_expectation && field->buffer->tolerance.check == JB_CHECK_EACH;
    jb_block *earlier;
    jb_tally tally;
    if (!jb_store_block(session, jb_hash_of_string("earlier"), JB_MEMORY_DEVICE,
                        output->buffer->bytes, &earlier))
        return false;
    operands.got = output->buffer->working[stream]->device;
    operands.before = earlier->device;
    void *parameters[] = {(void *)&field->view, &operands, &(int){jb_poison(first.poison)},
                          &(int){jb_poison(second.poison)}, &session->scratch};
    if (!jb_stage_execute(session, stage, first) ||
        !jb_session_copy(session, earlier->device, operands.got, earlier->bytes) ||
        !jb_stage_execute(session, stage, second) ||
        !jb_session_query(session, session->support.unwritten, (size_t)field->view.values,
                          parameters, &tally, sizeof tally))
        return false;
    return tally.misses == 0 ||
           JB_SESSION_FAIL(session, JB_STATUS_WRONG,
                           "%s: %llu of %lld values %s never written; the first is %s: got the "
                           "poison, wanted %s",
                           field->buffer->name, tally.misses, field->view.values,
                           tally.misses == 1 ? "was" : "were",
                           jb_values_name(&session->request, field, (int64_t)~tally.first_miss),
                           knows_wanted ? jb_values_text(&session->request, field, tally.wanted)
                                        : "any value");
}

static bool judge(jb_session *session, const jb_execution *execution, const jb_tally *tally)
{
    JB_EACH_FIELD(execution, output, stream, field)
    {
        if (!is_suspect(output, tally++) || execution->is_only || execution->start.stale)
            continue;
        // The proof takes two more executions, so it is given once in a request.
        jb_hash key =
            jb_store_key(execution->stage->job->key, field->buffer->name, field->view.offset);
        uint64_t *proved =
            jb_store_note(&session->store, jb_store_key(key, "written", stream), sizeof *proved);
        if (*proved != session->store.turn && !prove(session, execution, output, stream, field))
            return false;
        *proved = session->store.turn;
    }
    return true;
}

const jb_pass jb_written_pass = {count_tallies, enqueue, judge};
