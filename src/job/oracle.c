#include "job/oracle.h"

#include <math.h>

#include "base/process.h"

static bool lacks_expectation(const jb_buffer *buffer)
{
    return buffer->checked && buffer->expect.origin == JB_ORIGIN_NONE;
}

bool jb_job_lacks_expectation(const jb_job *job)
{
    JB_EACH (buffer, job->buffers)
        if (lacks_expectation(buffer))
            return true;
    return false;
}

static const char *find_mismatch(const jb_job *job, const jb_job *oracle)
{
    JB_EACH (buffer, job->buffers) {
        const jb_buffer *given = jb_job_buffer(oracle, buffer->name);
        bool may_differ_in_count = buffer->tolerance.check == JB_CHECK_SUM && !buffer->valid.origin;
        bool fits = given && given->checked && given->scalar == buffer->scalar &&
                    given->element_size == buffer->element_size &&
                    (given->count == buffer->count || may_differ_in_count);
        if (lacks_expectation(buffer) && !fits)
            return buffer->name;
    }
    return NULL;
}

// The oracle runs once, plainly, and is itself checked only for stray and missing writes.
const char *jb_job_appoint_oracle(jb_arena *arena, jb_job *job, const jb_job *source,
                                  const char *title)
{
    const char *mismatch = find_mismatch(job, source);
    if (mismatch)
        return mismatch;
    jb_job *oracle = job->oracle = jb_job_copy(arena, source);
    job->oracle_title = title;
    oracle->oracle = NULL;
    oracle->measure = jb_measure_defaults;
    JB_EACH (buffer, oracle->buffers) {
        buffer->expect = (jb_filling){0};
        buffer->dump_path = NULL;
    }
    jb_hash behaviour = jb_job_behaviour(oracle);
    oracle->measure.timeout = fmax(source->measure.timeout, jb_worker_patience());
    JB_EACH (buffer, job->buffers) {
        if (!lacks_expectation(buffer))
            continue;
        buffer->expect = (jb_filling){.origin = JB_ORIGIN_ORACLE, .key = behaviour, .varies = true};
        jb_hash_add_string(&buffer->expect.key, buffer->name);
        jb_hash_add_int(&buffer->expect.key, buffer->complex);
    }
    return NULL;
}

const char *jb_job_appoint_baseline(jb_arena *arena, jb_job *job, const jb_job *baseline)
{
    const char *mismatch = find_mismatch(job, baseline);
    if (mismatch)
        return jb_string_printf(
            arena, "the baseline has no checked output '%s' of this type and count", mismatch);
    JB_EACH (buffer, job->buffers) {
        const jb_buffer *other = jb_job_buffer(baseline, buffer->name);
        bool is_read = buffer->role == JB_ROLE_IN || buffer->role == JB_ROLE_INOUT;
        if (other && is_read && !jb_hash_equal(other->init.key, buffer->init.key))
            return jb_string_printf(arena, "the baseline's input '%s' differs from this point's",
                                    buffer->name);
    }
    return jb_job_appoint_oracle(arena, job, baseline, "baseline");
}

const char *jb_job_against(const jb_job *job)
{
    const char *const names[] = {[JB_ORIGIN_NONE] = "none",
                                 [JB_ORIGIN_CODE] = "expect",
                                 [JB_ORIGIN_FILE] = "file",
                                 [JB_ORIGIN_ORACLE] = job->oracle_title};
    jb_origin weakest = JB_ORIGIN_NONE;
    JB_EACH (buffer, job->buffers)
        if (buffer->checked && buffer->expect.origin > weakest)
            weakest = buffer->expect.origin;
    return names[jb_job_lacks_expectation(job) ? JB_ORIGIN_NONE : weakest];
}

bool jb_buffer_valid_is_unknown(const jb_job *job, const jb_buffer *buffer)
{
    JB_EACH (other, job->buffers)
        if (lacks_expectation(other) && jb_call_reaches(&buffer->valid.call, other))
            return true;
    return false;
}
