#include "trial/trial.h"

#include <inttypes.h>
#include <math.h>

#include "job/oracle.h"
#include "trial/record.h"

enum {
    RACE_CHECKS = 200, // miss a race that shows once in 25 with a chance of 0.03%
    FEW_ENTRIES = 8,   // among so few, all that raced get those checks, and not only the best
};

static bool is_usable(const jb_entry *entry)
{
    return entry->timed && !entry->contender.failed;
}

// Whom it is compared with, among the entries that have not failed; NULL if there is none.
static jb_contender *baseline_of(const jb_contender *contender)
{
    const jb_entry *entry = jb_entry_of(contender);
    jb_trial *trial = entry->trial;
    // A search may come to it later than to the point that asks.
    jb_entry *counterpart = jb_map_get(&trial->by_choice, entry->choices);
    if (counterpart && counterpart != entry && is_usable(counterpart))
        return &counterpart->contender;
    for (; trial->first_baseline < trial->baselines.count; trial->first_baseline++) {
        jb_entry *first = trial->baselines.items[trial->first_baseline];
        // The one that asks may not have been verified yet.
        if (first == entry || is_usable(first))
            return first == entry ? NULL : &first->contender;
    }
    return NULL;
}

bool jb_trial_start(jb_trial *trial, const jb_measure *measure, const char *name, int64_t seed,
                    jb_error *error)
{
    jb_hash order = jb_hash_of_string(name);
    jb_hash_add_int(&order, seed);
    trial->contest = (jb_contest){.arena = &trial->arena,
                                  .stopwatch = &trial->watch.stopwatch,
                                  .random = {order.low},
                                  .baseline_of = baseline_of};
    return trial->once ||
           jb_gpu_stopwatch_start(&trial->watch, trial->station, &trial->arena, measure, error);
}

static void compare_with_baseline(jb_entry *entry)
{
    jb_trial *trial = entry->trial;
    const jb_contender *baseline = baseline_of(&entry->contender);
    const char *obstacle =
        baseline ? jb_job_appoint_baseline(&trial->arena, entry->job, jb_entry_of(baseline)->job)
                 : "there is no earlier point to compare them with";
    if (obstacle && trial->names_best)
        jb_record_warning(&trial->station->arena, &entry->result->warnings,
                          jb_string_printf(&trial->arena,
                                           "an output's values were not checked, since %s; give it "
                                           "an 'expect', or add a 'reference'",
                                           obstacle));
}

// A baseline that rivals are held to must agree with itself, or it could race and win unseen. And a
// `valid` that reads an output needs some values to read.
static bool needs_own_oracle(const jb_entry *entry)
{
    const jb_job *job = entry->job;
    JB_EACH (buffer, job->buffers)
        if (jb_buffer_valid_is_unknown(job, buffer))
            return true;
    return entry->trial->has_rivals && entry->is_baseline && jb_job_lacks_expectation(job) &&
           !baseline_of(&entry->contender);
}

jb_entry *jb_trial_add(jb_trial *trial, jb_entry given)
{
    jb_entry *entry = JB_CLONE(&trial->arena, &given);
    entry->trial = trial;
    JB_PUSH(&trial->arena, trial->entries, entry);
    jb_map_put(&trial->arena, &trial->by_id, jb_hash_of_string(entry->result->id), entry);
    if (entry->is_baseline) {
        jb_map_put(&trial->arena, &trial->by_choice, entry->choices, entry);
        JB_PUSH(&trial->arena, trial->baselines, entry);
    }
    if (!entry->job)
        return entry;
    entry->contender.measure = entry->job->measure;
    if (jb_job_lacks_expectation(entry->job))
        compare_with_baseline(entry);
    // Identical points are still verified and measured each for itself.
    entry->job->key = jb_job_identity(entry->job);
    jb_hash_add_string(&entry->job->key, entry->result->id);
    if (needs_own_oracle(entry))
        jb_job_appoint_oracle(&trial->arena, entry->job, entry->job, "none");
    if (entry->job->measure.streams > JB_MOST_QUEUES)
        jb_record_warning(
            &trial->station->arena, &entry->result->warnings,
            jb_string_printf(&trial->arena,
                             "a GPU has %d queues, so the streams beyond those wait behind others",
                             JB_MOST_QUEUES));
    return entry;
}

static bool journal(const jb_entry *entry, jb_error *error)
{
    return !entry->trial->journal || jb_journal_append(entry->trial->journal, entry->result, error);
}

static bool record_fault(jb_entry *entry, jb_status status, const char *message, jb_error *error)
{
    jb_trial *trial = entry->trial;
    if (status == JB_STATUS_CRASHED && entry->rerun)
        message = jb_string_printf(&trial->arena, "%s\nto find where: %s", message, entry->rerun);
    entry->contender.failed = true;
    entry->fault = JB_STATUS_PLANNED;
    jb_record_status(&trial->station->arena, entry->result, status, message);
    return journal(entry, error);
}

// Outputs are poisoned, and then read beside what is expected at about half the memory's speed.
static double estimate_checking_us(const jb_entry *entry)
{
    const double passes = 5;
    double bytes = 0, peak = jb_gpu_peak_gb_per_s(entry->trial->station->description);
    JB_EACH (buffer, entry->job->buffers)
        bytes += jb_buffer_is_output(buffer) ? (double)jb_buffer_bytes(buffer) : 0;
    return isnan(peak) ? 0 : passes * bytes * entry->job->measure.streams / (1e3 * peak);
}

// The size of PTX's code is not known. Code that a host function launches is not ours to move.
static bool has_large_code(const jb_entry *entry)
{
    const jb_build_record *build = entry->result->build;
    JB_EACH (step, entry->job->steps)
        if (step->kind != JB_STEP_KERNEL && step->kind != JB_STEP_FILL)
            return false;
    return build && (build->code_bytes < 0 || build->code_bytes >= JB_PLACED_CODE_BYTES);
}

void jb_trial_enter_contest(jb_entry *entry)
{
    jb_trial *trial = entry->trial;
    jb_contender *contender = &entry->contender;
    double work = jb_metrics_for_rank(&entry->metrics, trial->rank) *
                  (trial->rank == JB_RANK_TIME ? 1 : contender->measure.streams);
    // A point that does none of the ranked work, or whose check could not fail, is timed and cannot
    // lead.
    const jb_verify_record *verify = entry->result->verify;
    contender->yardstick = entry->result->yardstick || !(work > 0) || (verify && verify->weak);
    contender->has_large_code = has_large_code(entry);
    contender->checking_us = estimate_checking_us(entry);
    contender->work = work > 0 ? work : 1;
    entry->timed = true;
    jb_contest_enter(&trial->contest, contender);

    jb_hash behaviour = jb_job_behaviour(entry->job);
    const jb_entry *twin = jb_map_get(&trial->by_behaviour, behaviour);
    entry->result->identical_to = twin ? twin->result->id : NULL;
    if (!twin)
        jb_map_put(&trial->arena, &trial->by_behaviour, behaviour, entry);
}

// The result says which timer `auto` came to. Most share the settings of the entry before them.
static void record_timer(jb_entry *entry)
{
    jb_trial *trial = entry->trial;
    jb_measure measure = entry->job->measure;
    jb_settings previous = trial->contest.entered.count
                               ? jb_entry_of(*JB_LAST(trial->contest.entered))->result->measure
                               : (jb_settings){0};
    jb_arena scratch = {0};
    measure.timer = measure.span == JB_SPAN_WALL ? measure.timer : trial->watch.timer;
    bool same = jb_settings_equal(previous, jb_measure_settings(&scratch, &measure));
    entry->result->measure =
        same ? previous : jb_measure_settings(&trial->station->arena, &measure);
    jb_arena_free(&scratch);
}

static bool take_verdict(jb_entry *entry, const jb_gpu_reply *reply, jb_error *error)
{
    jb_trial *trial = entry->trial;
    jb_arena *arena = &trial->station->arena;
    entry->result->device = JB_CLONE(arena, &(int64_t){trial->station->device});
    entry->contender.estimate_us = 1e3 * reply->findings.latest_launch_ms;
    // A first execution also loads the code, and so says nothing of the time.
    entry->contender.has_run_again = reply->findings.executions > 1;
    JB_EACH (warning, reply->warnings)
        jb_record_warning(arena, &entry->result->warnings, *warning);
    if (reply->status == JB_STATUS_OK || reply->status == JB_STATUS_WRONG)
        jb_record_findings(arena, entry, reply);
    if (reply->status != JB_STATUS_OK)
        return record_fault(entry, reply->status, reply->message, error);
    if (trial->once || !jb_job_has_time(entry->job)) {
        jb_record_status(arena, entry->result, JB_STATUS_OK,
                         trial->once ? "executed once, with no timer"
                                     : "the grid is empty, so nothing was launched");
        return journal(entry, error);
    }
    record_timer(entry);
    jb_trial_enter_contest(entry);
    JB_PUSH(&trial->arena, trial->waiting, &entry->contender);
    return true;
}

bool jb_trial_verify(jb_entry *entry, jb_error *error)
{
    if (!entry->job)
        return journal(entry, error);
    jb_arena scratch = {0};
    jb_gpu_reply reply;
    bool ok = jb_gpu_execute(entry->trial->station->gpu, &scratch,
                             entry->trial->once ? JB_GPU_ONCE : JB_GPU_VERIFY, entry->job, &reply,
                             error) &&
              take_verdict(entry, &reply, error);
    jb_arena_free(&scratch);
    return ok;
}

static void record_measurement(jb_entry *entry)
{
    jb_station *station = entry->trial->station;
    jb_result *result = entry->result;
    jb_record_status(&station->arena, result, JB_STATUS_OK, NULL);
    jb_record_time(&station->arena, entry, station->description);
    result->versus = jb_versus_record_make(&station->arena, &entry->contender.versus);
    // A result from an earlier run says where that ran it, until it is measured here.
    result->device = JB_CLONE(&station->arena, &(int64_t){station->device});
    result->shard = entry->trial->shard;
}

static bool check_more(jb_entry *entry, int64_t executions, double seconds, jb_error *error)
{
    jb_verify_record *verify = entry->result->verify;
    if (executions <= 0)
        return true;
    jb_arena scratch = {0};
    jb_gpu_reply reply;
    bool ok =
        jb_gpu_ask(entry->trial->station->gpu, &scratch,
                   (jb_gpu_request){JB_GPU_RECHECK, .executions = executions, .seconds = seconds},
                   (jb_jobs){(const jb_job *[]){entry->job}, 1, 0}, &reply, error);
    if (ok && reply.status == JB_STATUS_OK) {
        entry->cold_checks += reply.findings.executions;
        verify->launches += reply.findings.executions;
    } else if (ok) {
        const char *remark = jb_string_printf(
            &scratch, "after timing; its first execution and %" PRId64 " more had passed",
            verify->launches + reply.findings.executions - 1);
        ok = record_fault(entry, reply.status, jb_message_remark(&scratch, reply.message, remark),
                          error);
    }
    jb_arena_free(&scratch);
    return ok;
}

// Samples are checked too, so most entries have met every poison by now.
static bool recheck(jb_entry *entry, bool is_final, jb_error *error)
{
    const jb_verify_record *verify = entry->result->verify;
    const jb_contender *contender = &entry->contender;
    if (!verify || !jb_job_has_checked_output(entry->job))
        return true;
    if (!check_more(entry, verify->inputs + JB_POISON_COUNT - 1 - verify->launches, INFINITY,
                    error))
        return false;
    bool matters = contender->best || entry->trial->contest.entered.count <= FEW_ENTRIES;
    return !is_final || !matters || contender->failed ||
           check_more(entry, RACE_CHECKS - entry->cold_checks, contender->measure.max_time, error);
}

// Whatever the stopwatch has blamed, and then the measured ones again. Says whether all held.
static bool confirm(jb_trial *trial, jb_contenders measured, bool is_final, bool *all_held,
                    jb_error *error)
{
    JB_EACH (each, trial->contest.entered) {
        jb_entry *entry = jb_entry_of(*each);
        if (entry->fault && !record_fault(entry, entry->fault, entry->message, error))
            return false;
    }
    *all_held = true;
    JB_EACH (each, measured) {
        if (!(*each)->failed && !recheck(jb_entry_of(*each), is_final, error))
            return false;
        if (!(*each)->failed)
            record_measurement(jb_entry_of(*each));
        *all_held &= !(*each)->failed;
    }
    return true;
}

bool jb_trial_screen(jb_trial *trial, jb_error *error)
{
    bool all_held;
    jb_contenders group = trial->waiting;
    trial->waiting.count = 0;
    if (!jb_contest_screen(&trial->contest, group, error) ||
        !confirm(trial, group, false, &all_held, error))
        return false;
    JB_EACH (each, group)
        if (!(*each)->failed && !journal(jb_entry_of(*each), error))
            return false;
    return true;
}

// Of every entry's fingerprint.
static const char *name_field(const jb_trial *trial)
{
    jb_hash field = {0};
    JB_EACH (entry, trial->entries)
        jb_hash_add_string(&field, (*entry)->result->fingerprint);
    return jb_hash_text(&trial->station->arena, field, 32);
}

// Whether an earlier run settled this very contest.
static bool was_settled(const jb_trial *trial, const char *field)
{
    bool settled = false;
    JB_EACH (entry, trial->entries)
        settled |= jb_string_equal((*entry)->result->contest, field);
    JB_EACH (contender, trial->contest.entered)
        settled &= (*contender)->restored;
    return settled && !trial->energy;
}

// The leader's line goes last, since it tells a later run that the contest was settled.
static bool publish(jb_trial *trial, jb_contenders raced, const char *field, jb_error *error)
{
    jb_arena *arena = &trial->station->arena;
    const jb_contender *leader = trial->contest.leader;
    jb_map was_raced = {0};
    JB_EACH (each, raced)
        jb_map_put(&trial->arena, &was_raced, jb_hash_of(each, sizeof(jb_contender *)), *each);
    JB_EACH (each, trial->contest.entered) {
        jb_result *result = jb_entry_of(*each)->result;
        if ((*each)->failed)
            continue;
        bool changed = jb_map_get(&was_raced, jb_hash_of(each, sizeof(jb_contender *))) ||
                       result->best || result->versus_leader ||
                       !result->versus != !(*each)->versus.rival;
        result->best = (*each)->best;
        result->versus = jb_versus_record_make(arena, &(*each)->versus);
        result->versus_leader = jb_versus_record_make(arena, &(*each)->versus_leader);
        result->contest = *each == leader ? field : NULL;
        if (changed && *each != leader && !journal(jb_entry_of(*each), error))
            return false;
    }
    return !leader || journal(jb_entry_of(leader), error);
}

static bool measure_energy(jb_trial *trial, jb_error *error)
{
    enum { MOST_LEADERS = 5 }; // each takes about a second
    jb_station *station = trial->station;
    size_t measured = 0;
    JB_EACH (each, trial->contest.entered) {
        jb_entry *entry = jb_entry_of(*each);
        jb_gpu_reply reply;
        if (!trial->energy || !(*each)->best ||
            (*each != trial->contest.leader && ++measured >= MOST_LEADERS))
            continue;
        if (!jb_gpu_ask(station->gpu, &trial->arena,
                        (jb_gpu_request){JB_GPU_COLLECT, .collector = JB_COLLECT_ENERGY},
                        (jb_jobs){(const jb_job *[]){entry->job}, 1, 0}, &reply, error))
            return false;
        if (reply.status == JB_STATUS_OK)
            entry->result->energy = JB_CLONE(&station->arena, &reply.energy);
        else
            jb_logbook_warn(
                station->logbook,
                jb_string_printf(&trial->arena, "energy was not measured: %s", reply.message));
    }
    return true;
}

bool jb_trial_settle(jb_trial *trial, jb_error *error)
{
    const char *field = name_field(trial);
    if (trial->contest.entered.count == 0 || was_settled(trial, field))
        return true;
    jb_contenders raced = {0};
    for (bool all_held = false; !all_held;)
        if (!jb_contest_race(&trial->contest, &raced, error) ||
            !confirm(trial, raced, true, &all_held, error))
            return false;
    return !trial->names_best ||
           (measure_energy(trial, error) && publish(trial, raced, field, error));
}
