#include <inttypes.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "plan/baseline.h"
#include "sweep/steer.h"
#include "trial/trial.h"

// A few points go straight to the race. More are screened in groups, as their builds arrive.
enum { MOST_UNSCREENED = 4, LARGEST_GROUP = 256 };

// A search's space may be too large to look an id up in.
static void add_selection(jb_text *text, const jb_task *task, const jb_result *result)
{
    jb_arena *arena = text->arena;
    if (!task->exploration) {
        jb_text_printf(text, " --only id=%s", result->id);
        return;
    }
    jb_settings settings = jb_result_choices(arena, result);
    jb_text_add(text, " --budget 1");
    JB_EACH (setting, settings)
        jb_text_printf(
            text, " --only %s",
            jb_string_quote(arena, jb_string_printf(arena, "%s=%s", setting->name,
                                                    jb_value_text(arena, setting->value))));
}

static const char *debug_command(jb_arena *arena, const jb_sweep_options *options,
                                 const jb_sweep_point *at)
{
    const jb_point *point = at->task->problem->points.items[at->index];
    jb_text text = {.arena = arena};
    jb_text_printf(&text, "compute-sanitizer jitbench run %s",
                   jb_string_quote(arena, point->choice.spec->document->path));
    JB_EACH (override, options->overrides.axes)
        if (jb_string_starts(override->name, "device.") ||
            jb_scope_find(&point->choice.variant->scope, override->name) >= 0)
            jb_text_printf(&text, " --set %s",
                           jb_string_quote(arena, jb_string_printf(arena, "%s=%s", override->name,
                                                                   override->values)));
    if (options->overrides.archs.count > 0)
        jb_text_printf(&text, " --arch %s", jb_arch_name(&point->choice.arch));
    JB_EACH (flag, options->overrides.flags)
        jb_text_printf(&text, " --flags=%s", jb_string_quote(arena, jb_string_quote(arena, *flag)));
    if (options->overrides.compile_commands)
        jb_text_printf(&text, " --compile-commands %s",
                       jb_string_quote(arena, options->overrides.compile_commands));
    const jb_spec_overrides *given = &options->overrides;
    const struct {
        const char *name, *value;
    } others[] = {{"--compiler", jb_strings_join(arena, given->compilers, ",")},
                  {"--toolkit", jb_strings_join(arena, given->toolkits, ",")},
                  {"--vs", point->choice.variant->revision}};
    for (size_t i = 0; i < JB_COUNT(others); i++)
        if (others[i].value && *others[i].value)
            jb_text_printf(&text, " %s %s", others[i].name,
                           jb_string_quote(arena, others[i].value));
    if (options->seed)
        jb_text_printf(&text, " --seed %" PRId64, options->seed);
    add_selection(&text, at->task, at->result);
    jb_text_add(&text, " --once");
    return text.data;
}

// Of all that a measurement depends on, so that --resume never reuses a stale one.
static const char *fingerprint(const jb_environment_record *environment, const jb_entry *entry,
                               const jb_bound *bound)
{
    jb_hash hash = entry->job->key;
    jb_hash_add_hash(&hash, bound->source);
    jb_hash_add(&hash, &bound->metrics, sizeof bound->metrics);
    jb_hash_add_int(&hash, entry->trial->watch.timer);
    jb_hash_add_int(&hash, entry->result->yardstick);
    jb_hash_add_int(&hash, environment->seed);
    const char *const texts[] = {entry->result->rank, bound->binary->compiler,
                                 environment->jitbench, environment->gpu, environment->driver};
    for (size_t i = 0; i < JB_COUNT(texts); i++)
        jb_hash_add_string(&hash, texts[i]);
    return jb_hash_text(&entry->trial->station->arena, hash, 32);
}

// The host's pace is part of these times, so the compilers must not compete for its cores.
static bool needs_quiet_host(const jb_job *job)
{
    return job->measure.span == JB_SPAN_WALL || jb_job_calls_host(job) ||
           job->measure.copies == JB_COPIES_PAGEABLE;
}

static bool admit_next(jb_sweep *sweep, jb_task *task, jb_trial *trial, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    size_t index = trial->entries.count;
    const jb_point *point = task->problem->points.items[index];
    jb_sweep_point at = {task->plan->spec, task->results.items[index], task, index};
    jb_bound bound;
    if (!jb_sweep_bind(sweep, &at, &trial->arena, &bound, error))
        return false;
    jb_entry *entry = jb_trial_add(
        trial,
        (jb_entry){.job = bound.job,
                   .result = at.result,
                   .metrics = bound.metrics,
                   .is_baseline = jb_point_is_baseline(point),
                   .choices = jb_point_shared_choices(point),
                   .rerun = options->once ? NULL : debug_command(&trial->arena, options, &at)});
    if (!bound.job)
        return jb_trial_verify(entry, error);
    at.result->fingerprint = fingerprint(&sweep->results.environment, entry, &bound);
    if (needs_quiet_host(bound.job) && !jb_pool_drain(sweep->pool, error))
        return false;
    const jb_result *earlier = options->dump ? NULL : jb_index_find(&sweep->earlier, point->id);
    return (earlier && jb_trial_restore(entry, earlier)) || jb_trial_verify(entry, error);
}

// The larger a group, the better the leader that its points are held against, and the sooner they
// drop out. But none of them is in the journal until all are screened.
static bool is_full_group(jb_contenders group, double begun)
{
    const double most_seconds_at_stake = 1;
    double seconds = jb_clock_seconds() - begun;
    JB_EACH (contender, group)
        seconds += JB_EARLY_ROUNDS * jb_contender_sample_seconds(*contender);
    return group.count >= (seconds < most_seconds_at_stake ? LARGEST_GROUP : JB_USUAL_GROUP);
}

static bool should_screen(jb_sweep *sweep, jb_task *task, const jb_trial *trial, double begun)
{
    size_t next = trial->entries.count, waiting = trial->waiting.count;
    size_t steering = jb_steer_group(sweep, task); // a search is waiting for the times
    bool has_screened = trial->contest.leader;
    if (waiting == 0 || (!steering && !has_screened && task->results.count <= MOST_UNSCREENED))
        return false;
    if (next == task->results.count ||
        (steering ? waiting >= steering : is_full_group(trial->waiting, begun)))
        return true;
    return !jb_steer_has_built(sweep, task, next) && (steering || waiting >= MOST_UNSCREENED);
}

static bool admit_all(jb_sweep *sweep, jb_task *task, jb_trial *trial, jb_error *error)
{
    jb_steer_begin(sweep, task);
    if (!jb_steer_further(sweep, task, 0, error))
        return false;
    for (double begun = 0; trial->entries.count < task->results.count;) {
        if (trial->waiting.count == 0)
            begun = jb_clock_seconds();
        if (!jb_interrupt_check(error) || !admit_next(sweep, task, trial, error))
            return false;
        if (should_screen(sweep, task, trial, begun) && !jb_trial_screen(trial, error))
            return false;
        if (trial->waiting.count == 0 &&
            !jb_steer_further(sweep, task, trial->entries.count, error))
            return false;
        jb_progress_advance(sweep->progress, 1);
    }
    jb_trace("points verified and screened");
    // A search that ran out of time leaves builds under way.
    JB_EACH (entry, trial->entries)
        if ((*entry)->job && needs_quiet_host((*entry)->job))
            return jb_pool_drain(sweep->pool, error);
    return true;
}

bool jb_task_run(jb_sweep *sweep, jb_task *task, jb_station *station, jb_error *error)
{
    const jb_sweep_options *options = sweep->options;
    const jb_problem *problem = task->problem;
    jb_trial trial = {station,
                      sweep->journal,
                      options->shard_count ? &options->shard_index : NULL,
                      task->plan->spec->rank,
                      .names_best = true,
                      .has_rivals = problem->points.count > 1 || task->exploration,
                      .once = options->once,
                      .energy = options->energy};
    bool ok = jb_trial_start(&trial, &problem->measure, problem->points.items[0]->id, options->seed,
                             error) &&
              admit_all(sweep, task, &trial, error) && jb_trial_settle(&trial, error);
    jb_trace("race settled");
    jb_steer_conclude(sweep, task);
    // A leader from the run before means nothing unless this one has confirmed it.
    for (size_t i = 0; !ok && i < task->results.count; i++) {
        task->results.items[i]->best = false;
        task->results.items[i]->contest = NULL;
    }
    jb_arena_free(&trial.arena);
    return ok;
}
