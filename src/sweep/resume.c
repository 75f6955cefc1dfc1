// Going on from an earlier run, without ever reusing a time that something has made stale.

#include "base/file.h"
#include "base/process.h"
#include "trial/problem.h"

bool jb_sweep_open_journal(jb_sweep *sweep, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    if (!options->json || jb_file_is_special(options->json))
        return !options->resume ||
               JB_FAIL(error, JB_EXIT_USAGE,
                       "--resume goes on with a results file; name it with --json FILE");
    jb_results earlier = {0};
    if (!jb_journal_open(&sweep->arena, options->json, options->resume ? &earlier : NULL,
                         &sweep->journal, error))
        return false;
    sweep->earlier_points = earlier.points;
    JB_EACH (point, earlier.points)
        jb_map_put(&sweep->arena, &sweep->earlier, jb_hash_of_string((*point)->id), *point);
    return true;
}

void jb_entry_fingerprint(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    const jb_sweep *sweep = run->station->sweep;
    const jb_environment_record *environment = &sweep->results.environment;
    const jb_prepared *prepared = &entry->prepared;
    // The job's key covers the inputs and the launch; the image, all that any header changed.
    jb_hash hash = prepared->bound.job->key;
    jb_hash_add_hash(&hash, prepared->bound.job->modules.items[0].key);
    jb_hash_add_hash(&hash, prepared->source);
    jb_hash_add(&hash, &prepared->metrics, sizeof prepared->metrics);
    jb_hash_add_int(&hash, run->watch.timer);
    jb_hash_add_int(&hash, entry->result->yardstick);
    jb_hash_add_int(&hash, environment->seed);
    const char *const texts[] = {entry->result->id,          entry->result->rank,
                                 prepared->binary->compiler, environment->jitbench,
                                 environment->gpu,           environment->driver};
    for (size_t i = 0; i < JB_COUNT(texts); i++)
        jb_hash_add_string(&hash, texts[i]);
    entry->result->fingerprint = jb_hash_text(&run->station->arena, hash, 32);
    jb_hash_add_hash(&run->field, hash);
}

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

bool jb_entry_restore(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    jb_sweep *sweep = run->station->sweep;
    const jb_result *earlier = jb_map_get(&sweep->earlier, jb_hash_of_string(entry->result->id));
    const jb_job *job = entry->prepared.bound.job;
    if (!earlier || sweep->options->dump ||
        !jb_string_equal(earlier->fingerprint, entry->result->fingerprint) ||
        !is_whole(earlier, job))
        return false;
    *entry->result = *earlier;
    jb_runner_ready(&entry->runner, job, NULL);
    if (!earlier->time_us)
        return true;
    // A time keeps the warnings of the run that took it.
    jb_strings warnings = jb_journal_earlier_warnings(sweep->journal);
    JB_EACH (warning, warnings)
        jb_sweep_warn(sweep, *warning);
    jb_contender *contender = &entry->runner.contender;
    contender->restored = true;
    contender->samples = earlier->time_us->samples;
    contender->estimate_us = earlier->time_us->median;
    // A verdict against a baseline that has changed since is stale.
    const jb_versus_record *versus = earlier->versus;
    const jb_entry *baseline =
        versus ? jb_map_get(&run->by_id, jb_hash_of_string(versus->baseline)) : NULL;
    if (versus && baseline && jb_string_equal(versus->fingerprint, baseline->result->fingerprint))
        contender->versus = (jb_comparison){&baseline->runner.contender,
                                            {versus->ratio, versus->low, versus->high},
                                            versus->verdict};
    else if (baseline)
        entry->result->versus = entry->result->versus_leader = NULL;
    return true;
}

bool jb_problem_was_settled(const jb_problem_run *run)
{
    jb_arena scratch = {0};
    const char *field = jb_hash_text(&scratch, run->field, 32);
    bool settled = false;
    JB_EACH (entry, run->entries)
        settled |= jb_string_equal((*entry)->result->contest, field);
    jb_arena_free(&scratch);
    JB_EACH (contender, run->contest.entered)
        settled &= (*contender)->restored;
    return settled && !run->station->sweep->options->energy;
}
