#include "trial/problem.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "sweep/explore.h"
#include "trial/record.h"

// A few points go straight to the race. More are screened in groups, as their builds arrive.
enum { MOST_UNSCREENED = 4, LARGEST_GROUP = 32 };

static jb_entry *entry_of(const jb_contender *contender)
{
    return contender->owner;
}

static jb_contender *baseline_of(const jb_contender *contender)
{
    jb_entry *baseline = jb_entry_baseline(entry_of(contender));
    return baseline ? &baseline->runner.contender : NULL;
}

static bool journal(const jb_entry *entry, jb_error *error)
{
    jb_journal *log = entry->run->station->sweep->journal;
    return !log || jb_journal_append(log, entry->result, error);
}

// A search's space may be too large to look an id up in.
static void add_selection(jb_text *text, const jb_entry *entry)
{
    jb_arena *arena = text->arena;
    const jb_result *result = entry->result;
    if (!entry->run->task->exploration) {
        jb_text_printf(text, " --only id=%s", result->id);
        return;
    }
    jb_settings settings = {0};
    JB_PUSH(arena, settings, (jb_setting){"variant", jb_value_word(result->variant)});
    JB_EACH (size, result->sizes)
        JB_PUSH(arena, settings, *size);
    JB_EACH (param, result->params)
        JB_PUSH(arena, settings, *param);
    if (result->flag_set)
        JB_PUSH(arena, settings, (jb_setting){"flag_set", jb_value_word(result->flag_set)});
    JB_PUSH(arena, settings, (jb_setting){"arch", jb_value_word(result->arch)});
    jb_text_add(text, " --budget 1");
    JB_EACH (setting, settings)
        jb_text_printf(
            text, " --only %s",
            jb_string_quote(arena, jb_string_printf(arena, "%s=%s", setting->name,
                                                    jb_value_text(arena, setting->value))));
}

static const char *debug_command(jb_arena *arena, const jb_entry *entry)
{
    const jb_sweep_options *options = entry->run->station->sweep->options;
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "compute-sanitizer jitbench run %s",
                   jb_string_quote(arena, entry->point->choice.spec->document->path));
    JB_EACH (override, options->overrides.axes)
        if (jb_string_starts(override->name, "device.") ||
            jb_scope_find(&entry->point->choice.variant->scope, override->name) >= 0)
            jb_text_printf(&text, " --set %s",
                           jb_string_quote(arena, jb_string_printf(arena, "%s=%s", override->name,
                                                                   override->values)));
    if (options->overrides.archs.count > 0)
        jb_text_printf(&text, " --arch %s", jb_arch_name(&entry->point->choice.arch));
    if (options->seed)
        jb_text_printf(&text, " --seed %" PRId64, options->seed);
    add_selection(&text, entry);
    jb_text_add(&text, " --once");
    return text.data;
}

static bool record_fault(jb_entry *entry, jb_status status, const char *message, jb_error *error)
{
    jb_problem_run *run = entry->run;
    if (status == JB_STATUS_CRASHED && !run->station->sweep->options->once)
        message = jb_string_printf(&run->arena, "%s\nto find where: %s", message,
                                   debug_command(&run->arena, entry));
    entry->runner.contender.failed = entry->fault_recorded = true;
    jb_record_status(&run->station->arena, entry->result, status, message);
    return journal(entry, error);
}

static jb_versus_record *record_comparison(jb_arena *arena, const jb_comparison *comparison)
{
    if (!comparison->rival)
        return NULL;
    const jb_result *rival = entry_of(comparison->rival)->result;
    jb_versus_record *versus = JB_NEW(arena, jb_versus_record);
    *versus = (jb_versus_record){
        rival->id,           comparison->ratio.ratio, comparison->ratio.low, comparison->ratio.high,
        comparison->verdict, rival->fingerprint};
    return versus;
}

// A result from an earlier run says where that ran it, until it is measured here.
static void record_place(jb_entry *entry)
{
    jb_station *station = entry->run->station;
    const jb_sweep_options *options = station->sweep->options;
    entry->result->device = JB_CLONE(&station->arena, &(int64_t){station->device});
    entry->result->shard = options->shard_count ? &options->shard_index : NULL;
}

static void record_measurement(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    jb_arena *arena = &run->station->arena;
    const jb_contender *contender = &entry->runner.contender;
    jb_result *result = entry->result;
    jb_record_status(arena, result, JB_STATUS_OK, NULL);
    jb_record_time(arena, result, &entry->runner, &entry->prepared.metrics,
                   run->station->survey->devices.items);
    result->versus = record_comparison(arena, &contender->versus);
    record_place(entry);
}

// Times count only once the point has passed verification again.
static bool recheck(jb_entry *entry, jb_error *error)
{
    jb_arena scratch = {0};
    jb_gpu_reply reply;
    bool ok = jb_gpu_execute(entry->run->station->gpu, &scratch, JB_GPU_RECHECK, entry->runner.job,
                             &reply, error);
    if (ok && reply.status != JB_STATUS_OK)
        ok =
            record_fault(entry, reply.status,
                         jb_string_printf(&scratch, "%s (after timing; its first execution passed)",
                                          reply.message),
                         error);
    jb_arena_free(&scratch);
    return ok;
}

// Whatever the stopwatch has blamed, and then the measured ones again. Says whether all held.
static bool confirm(jb_problem_run *run, jb_contenders measured, bool *all_held, jb_error *error)
{
    JB_EACH (each, run->contest.entered) {
        jb_entry *entry = entry_of(*each);
        if ((*each)->failed && !entry->fault_recorded &&
            !record_fault(entry, entry->runner.fault, entry->runner.message, error))
            return false;
    }
    *all_held = true;
    JB_EACH (each, measured) {
        if (!(*each)->failed && !recheck(entry_of(*each), error))
            return false;
        if (!(*each)->failed)
            record_measurement(entry_of(*each));
        *all_held &= !(*each)->failed;
    }
    return true;
}

static bool screen_waiting(jb_problem_run *run, jb_error *error)
{
    bool all_held;
    jb_contenders group = run->waiting;
    run->waiting.count = 0;
    run->screened = true;
    if (!jb_contest_screen(&run->contest, group, error) || !confirm(run, group, &all_held, error))
        return false;
    JB_EACH (each, group)
        if (!(*each)->failed && !journal(entry_of(*each), error))
            return false;
    return true;
}

static void enter_contest(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    jb_contender *contender = &entry->runner.contender;
    jb_rank rank = entry->point->choice.spec->rank;
    double work = jb_metrics_for_rank(&entry->prepared.metrics, rank) *
                  (rank == JB_RANK_TIME ? 1 : contender->measure.streams);
    // A point that does none of the ranked work is timed, and cannot lead.
    contender->yardstick = entry->result->yardstick || !(work > 0);
    contender->work = work > 0 ? work : 1;
    entry->timed = true;
    jb_contest_enter(&run->contest, contender);

    jb_hash behaviour = entry->prepared.bound.behaviour;
    const jb_entry *twin = jb_map_get(&run->by_behaviour, behaviour);
    entry->result->identical_to = twin ? twin->result->id : NULL;
    if (!twin)
        jb_map_put(&run->arena, &run->by_behaviour, behaviour, entry);
}

static void compare_with_baseline(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    jb_bound *bound = &entry->prepared.bound;
    if (!jb_bound_lacks_expectation(bound))
        return;
    const jb_entry *baseline = jb_entry_baseline(entry);
    const char *obstacle = baseline
                               ? jb_bind_baseline(&run->arena, &baseline->prepared.bound, bound)
                               : "it has no baseline to be compared with";
    if (obstacle)
        jb_record_warning(&run->station->arena, &entry->result->warnings,
                          jb_string_printf(&run->arena,
                                           "an output's values were not checked, since %s; give it "
                                           "an 'expect', or add a 'reference'",
                                           obstacle));
}

// The result says which timer `auto` came to.
static void record_timer(jb_entry *entry)
{
    jb_problem_run *run = entry->run;
    jb_measure measure = entry->prepared.bound.job->measure;
    const jb_entry *previous =
        run->entries.count > 1 ? run->entries.items[run->entries.count - 2] : NULL;
    jb_arena scratch = {0};
    measure.timer = measure.span == JB_SPAN_WALL ? measure.timer : run->watch.timer;
    bool same = previous && jb_settings_equal(previous->result->measure,
                                              jb_measure_settings(&scratch, &measure));
    entry->result->measure =
        same ? previous->result->measure : jb_measure_settings(&run->station->arena, &measure);
    jb_arena_free(&scratch);
}

static bool take_verdict(jb_entry *entry, const jb_gpu_reply *reply, jb_error *error)
{
    jb_problem_run *run = entry->run;
    jb_arena *arena = &run->station->arena;
    jb_result *result = entry->result;
    const jb_job *job = entry->prepared.bound.job;
    jb_runner_ready(&entry->runner, job, &reply->findings);
    JB_EACH (warning, reply->warnings)
        jb_record_warning(arena, &result->warnings, *warning);
    if (reply->status == JB_STATUS_OK || reply->status == JB_STATUS_WRONG) {
        jb_build_record_add(result->build, &reply->findings);
        jb_record_verification(arena, result, entry->prepared.bound.against, &reply->findings);
    }
    if (reply->status != JB_STATUS_OK)
        return record_fault(entry, reply->status, reply->message, error);
    bool once = run->station->sweep->options->once;
    if (once || !jb_job_has_time(job)) {
        jb_record_status(arena, result, JB_STATUS_OK,
                         once ? "executed once, with no timer"
                              : "the grid is empty, so nothing was launched");
        return journal(entry, error);
    }
    record_timer(entry);
    enter_contest(entry);
    JB_PUSH(&run->arena, run->waiting, &entry->runner.contender);
    return true;
}

static bool verify(jb_entry *entry, jb_error *error)
{
    jb_station *station = entry->run->station;
    jb_arena scratch = {0};
    jb_gpu_reply reply;
    entry->run->measured_afresh = true;
    record_place(entry);
    bool ok = jb_gpu_execute(station->gpu, &scratch,
                             station->sweep->options->once ? JB_GPU_ONCE : JB_GPU_VERIFY,
                             entry->prepared.bound.job, &reply, error) &&
              take_verdict(entry, &reply, error);
    jb_arena_free(&scratch);
    return ok;
}

// The host's pace is part of these times, so the compilers must not compete for its cores.
static bool needs_quiet_host(const jb_job *job)
{
    return job->measure.span == JB_SPAN_WALL || job->measure.copies == JB_COPIES_PAGEABLE;
}

static bool admit_next(jb_problem_run *run, jb_error *error)
{
    jb_sweep *sweep = run->station->sweep;
    size_t index = run->entries.count;
    jb_entry *entry = JB_NEW(&run->arena, jb_entry);
    *entry = (jb_entry){.run = run,
                        .point = run->task->problem->points.items[index],
                        .result = run->task->results.items[index]};
    JB_PUSH(&run->arena, run->entries, entry);
    jb_map_put(&run->arena, &run->by_id, jb_hash_of_string(entry->point->id), entry);
    jb_entry_note_choices(entry);
    if (!jb_task_prepare(sweep, run->task, index, &run->arena, &run->station->arena,
                         &entry->prepared, error))
        return false;
    jb_job *job = entry->prepared.bound.job;
    if (!job)
        return journal(entry, error);
    compare_with_baseline(entry);
    jb_entry_fingerprint(entry);
    // Identical points are still verified and measured each for itself.
    jb_hash_add_string(&job->key, entry->point->id);
    if (needs_quiet_host(job) && !jb_pool_drain(sweep->pool, error))
        return false;
    if (!jb_entry_restore(entry))
        return verify(entry, error);
    entry->result->borrowed = entry->point->borrowed;
    entry->result->unraced = false;
    if (entry->runner.contender.restored)
        enter_contest(entry);
    return true;
}

static bool should_screen(const jb_problem_run *run)
{
    const jb_task *task = run->task;
    size_t next = run->entries.count;
    size_t steering = jb_explore_group(task); // a search is waiting for the times
    if (run->waiting.count == 0 ||
        (!steering && !run->screened && task->results.count <= MOST_UNSCREENED))
        return false;
    return run->waiting.count >= (steering ? steering : LARGEST_GROUP) ||
           next == task->results.count ||
           (run->waiting.count >= MOST_UNSCREENED &&
            !jb_pool_peek(run->station->sweep->pool, task->builds.items[next]));
}

static bool admit_all(jb_problem_run *run, jb_error *error)
{
    while (run->entries.count < run->task->results.count) {
        if (!jb_interrupt_check(error) || !admit_next(run, error) ||
            (should_screen(run) && !screen_waiting(run, error)) ||
            (run->waiting.count == 0 &&
             !jb_explore_further(run->station->sweep, run->task, run->entries.count, error)))
            return false;
        jb_progress_advance(run->station->sweep->progress, 1);
    }
    return true;
}

// The leader's line goes last, since it tells a later run that the contest was settled.
static bool publish(jb_problem_run *run, jb_contenders raced, jb_error *error)
{
    jb_arena *arena = &run->station->arena;
    const jb_contender *leader = run->contest.leader;
    jb_map was_raced = {0};
    JB_EACH (each, raced)
        jb_map_put(&run->arena, &was_raced, jb_hash_of(each, sizeof(jb_contender *)), *each);
    JB_EACH (each, run->contest.entered) {
        jb_result *result = entry_of(*each)->result;
        if ((*each)->failed)
            continue;
        bool changed = jb_map_get(&was_raced, jb_hash_of(each, sizeof(jb_contender *))) ||
                       result->best || result->versus_leader ||
                       !result->versus != !(*each)->versus.rival;
        result->best = (*each)->best;
        result->versus = record_comparison(arena, &(*each)->versus);
        result->versus_leader = record_comparison(arena, &(*each)->versus_leader);
        result->contest = *each == leader ? jb_hash_text(arena, run->field, 32) : NULL;
        if (changed && *each != leader && !journal(entry_of(*each), error))
            return false;
    }
    return !leader || journal(entry_of(leader), error);
}

static bool measure_energy(jb_problem_run *run, jb_error *error)
{
    enum { MOST_LEADERS = 5 }; // each takes about a second
    jb_station *station = run->station;
    size_t measured = 0;
    JB_EACH (each, run->contest.entered) {
        jb_entry *entry = entry_of(*each);
        jb_gpu_reply reply;
        if (!station->sweep->options->energy || !(*each)->best ||
            (*each != run->contest.leader && ++measured >= MOST_LEADERS))
            continue;
        if (!jb_gpu_execute(station->gpu, &run->arena, JB_GPU_ENERGY, entry->runner.job, &reply,
                            error))
            return false;
        if (reply.status == JB_STATUS_OK)
            entry->result->energy = JB_CLONE(&station->arena, &reply.energy);
        else
            jb_sweep_warn(
                station->sweep,
                jb_string_printf(&run->arena, "energy was not measured: %s", reply.message));
    }
    return true;
}

static bool settle(jb_problem_run *run, jb_error *error)
{
    if (run->contest.entered.count == 0 || jb_problem_was_settled(run))
        return true;
    jb_contenders raced = {0};
    for (bool all_held = false; !all_held;)
        if (!jb_contest_race(&run->contest, &raced, error) ||
            !confirm(run, raced, &all_held, error))
            return false;
    return measure_energy(run, error) && publish(run, raced, error);
}

bool jb_problem_run_all(jb_station *station, jb_task *task, jb_error *error)
{
    jb_problem_run run = {.station = station, .task = task};
    jb_hash seed = jb_hash_of_string(task->problem->points.items[0]->id);
    jb_hash_add_int(&seed, station->sweep->options->seed);
    run.contest = (jb_contest){.arena = &run.arena,
                               .stopwatch = &run.watch.stopwatch,
                               .random = {seed.low},
                               .baseline_of = baseline_of};
    bool ok =
        (station->sweep->options->once ||
         jb_gpu_stopwatch_start(&run.watch, station, &run.arena, &task->problem->measure, error)) &&
        admit_all(&run, error);
    jb_trace("points verified and screened");
    ok = ok && settle(&run, error);
    jb_trace("race settled");
    // A leader from the run before means nothing unless this one has confirmed it.
    for (size_t i = 0; !ok && i < task->results.count; i++) {
        task->results.items[i]->best = false;
        task->results.items[i]->contest = NULL;
    }
    jb_arena_free(&run.arena);
    return ok;
}
