#include "worker/verify/weak.h"

#include "worker/contents.h"

// What a kernel that does no work would have shown, in every field and every set of inputs.
typedef struct idle_outcome {
    bool known;
    bool passes, is_exact;
    bool has_no_values, wants_specials;
} idle_outcome;

static void take_tally(const jb_output_field *field, int set, const jb_tally *tally,
                       idle_outcome *outcome)
{
    const double nearly_all = 0.9;
    const jb_limits *limits = &field->limits[set];
    double error = tally->max_abs;
    outcome->has_no_values &= tally->values == 0;
    if (field->buffer->tolerance.check == JB_CHECK_SUM) {
        outcome->passes &=
            jb_totals_agree(tally, &field->wanted_total[set], field->scalar, limits, &error);
        outcome->wants_specials &= !isfinite(field->wanted_total[set].real_sum);
    } else {
        outcome->passes &= jb_tally_judge(tally, limits) == JB_FAULT_NONE;
        outcome->wants_specials &= tally->wanted_finite == 0 ||
                                   (double)tally->wanted_nans > nearly_all * (double)tally->values;
    }
    outcome->is_exact &= error == 0;
}

// With `unchanged`, the kernel leaves the buffer as it starts; else it writes zeros.
static bool try_idling(jb_session *session, const jb_stage *stage, const jb_checked_output *output,
                       bool unchanged, idle_outcome *result)
{
    const jb_buffer *spec = output->buffer->spec;
    jb_hash key = jb_store_key(spec->expect.key, "idling", 2 * stage->history.sets + unchanged);
    jb_hash_add_hash(&key, spec->init.key);
    jb_hash_add_hash(&key, jb_contents_key(stage->job, spec, &spec->valid, 0));
    jb_hash_add_int(&key, spec->tolerance.check);
    JB_EACH (field, output->fields)
        jb_hash_add(&key, field->limits, sizeof field->limits);
    idle_outcome *outcome = jb_store_note(&session->store, key, sizeof *outcome);
    *result = outcome->known ? *outcome : (idle_outcome){true, true, true, true, true};
    size_t bytes = output->fields.count * sizeof(jb_tally);
    for (int set = 0; !outcome->known && set < stage->history.sets; set++) {
        jb_tally *tallies = JB_NEW_ARRAY(&session->request, jb_tally, output->fields.count);
        // The room for the checks of one execution is free again, and is enough.
        if (!jb_session_set(session, session->tallies, 0, bytes) ||
            !jb_values_compare(session, output, set,
                               unchanged ? output->buffer->initial[set]->device : 0, 0,
                               session->tallies) ||
            !jb_session_download(session, tallies, session->tallies, bytes))
            return false;
        JB_EACH (field, output->fields)
            take_tally(field, set, tallies++, result);
    }
    *outcome = *result;
    return true;
}

static bool is_used(const jb_job *job, const jb_buffer *buffer)
{
    JB_EACH (step, job->steps)
        if (jb_call_reaches(&step->call, buffer))
            return true;
    JB_EACH (constant, job->constants)
        if (jb_call_reaches(&(jb_call){.parameters = {&constant->value, 1, 0}}, buffer))
            return true;
    JB_EACH (table, job->buffers)
        if (table->points && jb_call_reaches(&table->init.call, buffer))
            return true;
    return buffer->symbol;
}

static const char *find_unset_input(jb_arena *arena, const jb_job *job)
{
    JB_EACH (buffer, job->buffers)
        if (buffer->role == JB_ROLE_IN && buffer->init.origin == JB_ORIGIN_NONE &&
            buffer->count > 0 && is_used(job, buffer))
            return jb_string_printf(
                arena,
                "the input '%s' has no 'init', so it is all zeros; give it one, such as 'init: "
                "\"randint(0, 100)\"', or write 'init: 0' if zeros are meant",
                buffer->name);
    return NULL;
}

// Its inputs are all empty or said to be zero, or it launches nothing.
static bool is_idle_by_design(const jb_job *job)
{
    size_t inputs = 0, zeros = 0;
    JB_EACH (buffer, job->buffers) {
        inputs += buffer->role == JB_ROLE_IN;
        zeros += buffer->role == JB_ROLE_IN && (buffer->init.is_zero || buffer->count == 0);
    }
    return (inputs > 0 && zeros == inputs) || !jb_job_has_time(job);
}

// An `expect` that reads no buffer says what it means, even if that is zero or NaN.
static bool is_spelled_out(const jb_job *job, const jb_buffer *spec)
{
    JB_EACH (other, job->buffers)
        if (jb_call_reaches(&spec->expect.call, other))
            return false;
    return spec->expect.origin == JB_ORIGIN_CODE;
}

static const char *explain(jb_arena *arena, const jb_job *job, const jb_buffer *spec,
                           const idle_outcome *zeros)
{
    bool spelled_out = is_spelled_out(job, spec);
    if (zeros->has_no_values)
        return jb_string_printf(
            arena, "no element of '%s' is valid; change its 'valid', or the inputs", spec->name);
    if (zeros->wants_specials && !spelled_out)
        return jb_string_printf(
            arena,
            "nearly all expected values of '%s' are NaN or infinite; give the inputs an 'init' "
            "that the kernel is meant for, such as 'init: \"uniform(0, 1)\"'",
            spec->name);
    bool zeros_are_meant =
        zeros->is_exact && (spelled_out || spec->init.is_zero || is_idle_by_design(job));
    if (zeros->passes && !zeros_are_meant)
        return jb_string_printf(
            arena,
            "an all-zero '%s' would pass too; give it inputs with nonzero results or a tighter "
            "tolerance, or write 'expect: 0' if zeros are meant",
            spec->name);
    return NULL;
}

bool jb_stage_find_weakness(jb_session *session, const jb_stage *stage, const char **weak)
{
    jb_arena *arena = &session->request;
    const jb_buffer *compared = NULL;
    bool idling_passes = true;
    *weak = NULL;
    JB_EACH (output, stage->outputs->list) {
        const jb_buffer *spec = output->buffer->spec;
        idle_outcome zeros, unchanged = {0};
        if (!output->has_expectation || spec->count == 0)
            continue;
        if (!try_idling(session, stage, output, false, &zeros) ||
            (spec->role == JB_ROLE_INOUT && !try_idling(session, stage, output, true, &unchanged)))
            return false;
        *weak = *weak ? *weak : explain(arena, stage->job, spec, &zeros);
        idling_passes &= unchanged.passes && !(unchanged.is_exact && is_idle_by_design(stage->job));
        compared = spec;
    }
    const char *unset = compared ? find_unset_input(arena, stage->job) : NULL;
    if (unset) // the likely cause of anything else
        *weak = unset;
    else if (compared && idling_passes && !*weak)
        *weak = jb_string_printf(arena,
                                 "a kernel that leaves '%s' as it is would pass too; give it "
                                 "inputs that change it more, or a tighter tolerance",
                                 compared->name);
    return true;
}
