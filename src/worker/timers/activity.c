#include "worker/timers/activity.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "worker/timers/cupti.h"
#include "worker/timers/gate.h"
#include "worker/timers/timers.h"

enum { GATE_WINDOW_NS = 8000 };

// What a concurrent record adds for each further wave of blocks, and what a serial one puts between
// two kernels.
static const double WAVE_US = 0.1, FREE_WAVES = 2, SERIAL_GAP_US = 3;

// One execution, from an idle GPU to an idle GPU.
typedef struct observed {
    jb_cupti_records records; // sorted by start
    double host_seconds;      // until it was queued
} observed;

static bool collect(jb_session *session, jb_arena *arena, jb_cupti_records *records)
{
    jb_error error;
    return jb_session_wait_for_all(session) && (jb_cupti_collect(arena, records, &error) ||
                                                jb_session_fail_fatally(session, error.message));
}

static void remove_gate(jb_cupti_records *records)
{
    JB_EACH (record, *records) {
        if (jb_cupti_is_kernel(record) && jb_string_equal(record->name, "jitbench_gate")) {
            records->count--;
            memmove(record, record + 1,
                    (size_t)(records->items + records->count - record) * sizeof *record);
            return;
        }
    }
}

// Nothing else is on the GPU meanwhile, so every record but the gate's is the execution's.
static bool observe(jb_session *session, jb_arena *arena, jb_stage *stage, jb_start start,
                    bool gated, observed *seen)
{
    if (!collect(session, arena, &seen->records) ||
        (gated && !jb_gate_close(session, (jb_gate_timing){GATE_WINDOW_NS})))
        return false;
    double began = jb_clock_seconds();
    session->behind_gate = gated;
    bool ok = jb_stage_enqueue(session, stage, start);
    session->behind_gate = false;
    jb_gate_open(session);
    seen->host_seconds = jb_clock_seconds() - began;
    if (!ok || !collect(session, arena, &seen->records))
        return false;
    if (gated)
        remove_gate(&seen->records);
    JB_EACH (record, seen->records)
        if (record->start == 0 || record->end < record->start)
            return JB_SESSION_FAIL(
                session, JB_STATUS_CRASHED,
                "one of CUPTI's records lacks its times; try 'measure: {span: wall}'");
    return true;
}

static double duration_us(const jb_cupti_record *record)
{
    return (double)(record->end - record->start) / 1e3;
}

static double span_us(jb_cupti_records records)
{
    uint64_t end = 0;
    JB_EACH (record, records)
        end = record->end > end ? record->end : end;
    return (double)(end - records.items[0].start) / 1e3;
}

static double busy_us(jb_cupti_records records)
{
    double busy = 0;
    JB_EACH (record, records)
        busy += duration_us(record);
    return fmax(busy, 1e-3);
}

// Roughly, since a record does not give the kernel's function.
static double count_waves(const jb_gpu_description *gpu, const jb_cupti_record *kernel)
{
    const double most_blocks = 32, registers = 65536;
    double threads = (double)kernel->block[0] * kernel->block[1] * kernel->block[2];
    double shared = fmax((double)kernel->static_shared + kernel->dynamic_shared, 1);
    double resident =
        fmin(fmin(most_blocks, gpu->max_threads_per_sm / threads),
             fmin(registers / fmax(kernel->registers * threads, 1), gpu->max_shared / shared));
    return (double)kernel->grid[0] * kernel->grid[1] * kernel->grid[2] /
           (fmax(floor(resident), 1) * gpu->sm_count);
}

// Serial records also take away whatever it gains by running things at once.
static void estimate_errors(const jb_session *session, jb_cupti_records records,
                            jb_stage_trial *trial)
{
    double busy = busy_us(records), waves = 0;
    JB_EACH (record, records)
        if (jb_cupti_is_kernel(record))
            waves += fmax(count_waves(&session->gpu, record) - FREE_WAVES, 0);
    trial->concurrent_error = WAVE_US * waves / busy;
    trial->serial_error =
        (SERIAL_GAP_US * (double)(records.count - 1) + fmax(busy - span_us(records), 0)) / busy;
}

// A function that waits for the GPU returns only once the gate has given up.
bool jb_activity_try(jb_session *session, jb_stage *stage)
{
    const double most_of = 0.9;
    jb_stage_trial *trial = &stage->history.trial;
    jb_start start = {0};
    observed seen;
    if (!jb_stage_execute(session, stage, start))
        return false;
    trial->seconds = jb_job_calls_host(stage->job) ? stage->history.seconds : 0;
    jb_session_announce(session, stage->subject, stage->job->measure.timeout + JB_GATE_SECONDS);
    if (!jb_stage_prepare(session, stage, start) ||
        !observe(session, &session->request, stage, start, true, &seen))
        return false;
    trial->waits = seen.host_seconds > most_of * JB_GATE_SECONDS;
    if (seen.records.count > 0)
        estimate_errors(session, seen.records, trial);
    trial->made = true;
    return true;
}

static const char *name_of(const jb_cupti_record *record)
{
    if (jb_cupti_is_kernel(record))
        return record->name ? record->name : "unnamed";
    return record->kind == JB_CUPTI_KIND_COPY ? "cudaMemcpy" : "cudaMemset";
}

static void add_to_launched(jb_arena *arena, jb_launched_list *launched, const char *name,
                            double share)
{
    JB_EACH (known, *launched) {
        if (strcmp(known->name, name) == 0) {
            known->launches++;
            known->share += share;
            return;
        }
    }
    JB_PUSH(arena, *launched, (jb_launched_record){jb_string_copy(arena, name), 1, share});
}

static void describe(jb_session *session, const jb_stage *stage, jb_cupti_records records)
{
    JB_EACH (known, session->reply.calls)
        if (jb_hash_equal(known->job, stage->job->key))
            return;
    jb_gpu_call call = {stage->job->key,
                        {.host_paced = stage->history.trial.waits && records.count > 1}};
    double busy = busy_us(records);
    JB_EACH (record, records)
        add_to_launched(&session->request, &call.record.kernels, name_of(record),
                        duration_us(record) / busy);
    JB_PUSH(&session->request, session->reply.calls, call);
}

static bool take_sample(jb_session *session, jb_arena *arena, jb_batch *batch, size_t index,
                        double *time)
{
    jb_stage *stage = batch->order.items[index];
    jb_start start;
    observed seen;
    if (!jb_batch_lead_up(session, batch, index, &start))
        return false;
    jb_gate_open(session);
    if (!observe(session, arena, stage, start, !stage->history.trial.waits, &seen))
        return false;
    if (seen.records.count == 0) {
        session->reply.culprit = stage->job->key;
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "it gave the GPU no work, so there is nothing to time; "
                               "'measure: {span: wall}' times the host");
    }
    *time = span_us(seen.records);
    if (jb_job_calls_host(stage->job))
        describe(session, stage, seen.records);
    return jb_batch_follow_up(session, batch, index, start);
}

bool jb_time_by_activity(jb_session *session, jb_batch *batch, double *times)
{
    bool ok = true;
    for (size_t i = 0; ok && i < batch->order.count; i++) {
        jb_arena scratch = {0};
        ok = take_sample(session, &scratch, batch, i, &times[i]);
        jb_arena_free(&scratch);
    }
    return ok && jb_session_wait(session);
}
