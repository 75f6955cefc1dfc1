// Going on from an earlier run, without ever reusing a time that something has made stale.
#include "base/process.h"
#include "trial/trial.h"

static bool is_whole(const jb_result *earlier, const jb_job *job)
{
    // Memory that was short then may be free now, and a point is skipped again at no cost.
    if (earlier->status != JB_STATUS_OK)
        return jb_status_is_finding(earlier->status) && !jb_worker_loss_may_pass(earlier->message);
    const jb_time_record *time = earlier->time_us;
    for (size_t i = 0; time && i < time->samples.count; i++)
        if (!(time->samples.items[i] > 0))
            return false;
    return earlier->build && (jb_job_has_time(job) ? time && time->samples.count > 0 : !time);
}

bool jb_trial_restore(jb_entry *entry, const jb_result *earlier)
{
    jb_trial *trial = entry->trial;
    if (!jb_string_equal(earlier->fingerprint, entry->result->fingerprint) ||
        !is_whole(earlier, entry->job))
        return false;
    bool borrowed = entry->result->borrowed;
    *entry->result = *earlier;
    entry->result->borrowed = borrowed;
    entry->result->unraced = false;
    entry->result->explain = NULL; // it may be held against another point this time
    if (!earlier->time_us)
        return true;
    // A time keeps the warnings of the run that took it.
    jb_strings warnings = jb_journal_earlier_warnings(trial->journal);
    JB_EACH (warning, warnings)
        jb_logbook_warn(trial->station->logbook, *warning);
    jb_contender *contender = &entry->contender;
    contender->restored = true;
    contender->samples = earlier->time_us->samples;
    contender->estimate_us = earlier->time_us->median;
    // A verdict against a baseline that has changed since is stale.
    const jb_versus_record *versus = earlier->versus;
    const jb_entry *baseline =
        versus ? jb_map_get(&trial->by_id, jb_hash_of_string(versus->baseline)) : NULL;
    if (versus && baseline && jb_string_equal(versus->fingerprint, baseline->result->fingerprint))
        contender->versus = (jb_comparison){
            &baseline->contender, {versus->ratio, versus->low, versus->high}, versus->verdict};
    else if (baseline)
        entry->result->versus = entry->result->versus_leader = NULL;
    jb_trial_enter_contest(entry);
    return true;
}
