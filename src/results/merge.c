#include "results/merge.h"

#include <math.h>
#include <string.h>

#include "results/coverage.h"
#include "results/groups.h"

// Medians from different runs rule a leader out only by this much.
static const double UNPAIRED_SLACK = 1.05;

// Where a merged point stands, and whence it came.
typedef struct origin {
    size_t position;
    const jb_results_file *file;
} origin;

typedef struct merger {
    jb_arena *arena;
    jb_results *merged;
    jb_map origins; // by id
    jb_map searches;
    size_t replaced;
    bool stale; // shards ran one baseline, and it was not the same work
} merger;

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static bool check_file(const jb_results_file *file, const jb_results_file *files, jb_error *error)
{
    const jb_environment_record *own = &file->results.environment;
    JB_EACH (shard, file->results.shards)
        if (shard->index < 0 || shard->index >= shard->count)
            return JB_FAIL(error, JB_EXIT_USAGE, "%s: a shard's index must be below its count",
                           file->path);
    for (const jb_results_file *other = files; other < file; other++) {
        const jb_environment_record *theirs = &other->results.environment;
        if (differ(theirs->gpu, own->gpu)) {
            jb_error_set(error, JB_EXIT_USAGE,
                         "%s and %s come from different GPU models: %s and %s", other->path,
                         file->path, theirs->gpu, own->gpu);
            return JB_HINT(error,
                           "their times cannot be ranked together: report each model "
                           "apart, or set them side by side with 'jitbench compare --force'");
        }
        if (differ(theirs->command, own->command)) {
            jb_error_set(error, JB_EXIT_USAGE, "%s comes from '%s' and %s from '%s'", other->path,
                         theirs->command, file->path, own->command);
            return JB_HINT(error, "merge only the results of one command");
        }
    }
    return true;
}

static void merge_version(merger *state, const char *what, const char **merged, const char *other)
{
    // A run whose builds all failed knows only the start of the compiler's version.
    if (!*merged || (other && jb_string_starts(other, *merged)))
        *merged = other;
    else if (other && !jb_string_starts(*merged, other))
        jb_strings_add_once(
            state->arena, &state->merged->warnings,
            jb_string_printf(state->arena,
                             "the files come from different versions of %s, %s and %s, which "
                             "can change times; run them again on one",
                             what, *merged, other));
}

static void widen(jb_range_record *range, jb_range_record other)
{
    *range = (jb_range_record){fmin(range->min, other.min), fmax(range->max, other.max)};
}

static void merge_environment(merger *state, const jb_environment_record *other)
{
    jb_environment_record *merged = &state->merged->environment;
    merge_version(state, "jitbench", &merged->jitbench, other->jitbench);
    merge_version(state, "the driver", &merged->driver, other->driver);
    merge_version(state, "NVRTC", &merged->nvrtc, other->nvrtc);
    merge_version(state, "nvcc", &merged->nvcc, other->nvcc);
    merged->timer = differ(merged->timer, other->timer) ? "mixed"
                    : merged->timer                     ? merged->timer
                                                        : other->timer;
    if (differ(merged->started, other->started) && strcmp(other->started, merged->started) < 0)
        merged->started = other->started;
    if (!merged->conditions || !other->conditions) {
        merged->conditions = merged->conditions ? merged->conditions : other->conditions;
        return;
    }
    widen(&merged->conditions->sm_clock_mhz, other->conditions->sm_clock_mhz);
    widen(&merged->conditions->memory_clock_mhz, other->conditions->memory_clock_mhz);
    widen(&merged->conditions->power_w, other->conditions->power_w);
    widen(&merged->conditions->temperature_c, other->conditions->temperature_c);
}

// A fault that a borrowed baseline showed is as real as any, so it is never hidden.
static bool replaces(merger *state, const jb_result *later, const jb_result *earlier)
{
    bool later_done = later->status >= JB_STATUS_OK, earlier_done = earlier->status >= JB_STATUS_OK;
    if (later_done != earlier_done)
        return later_done;
    if (!later->borrowed && !earlier->borrowed) {
        state->replaced++;
        return true;
    }
    state->stale |= differ(later->fingerprint, earlier->fingerprint);
    bool later_bad = jb_status_is_finding(later->status);
    return later_bad != jb_status_is_finding(earlier->status) ? later_bad : !later->borrowed;
}

static void merge_point(merger *state, const jb_results_file *file, jb_result *point)
{
    jb_result_list *points = &state->merged->points;
    jb_hash key = jb_hash_of_string(point->id);
    origin *known = jb_map_get(&state->origins, key);
    if (!known) {
        origin first = {points->count, file};
        jb_map_put(state->arena, &state->origins, key, JB_CLONE(state->arena, &first));
        JB_PUSH(state->arena, *points, point);
        return;
    }
    jb_result **kept = &points->items[known->position];
    bool borrowed = point->borrowed && (*kept)->borrowed;
    if (replaces(state, point, *kept)) {
        *kept = point;
        known->file = file;
    }
    (*kept)->borrowed = borrowed;
}

static jb_hash problem_key(const char *spec, jb_settings sizes)
{
    jb_hash key = jb_settings_hash(sizes);
    jb_hash_add_string(&key, spec);
    return key;
}

static void merge_search(merger *state, const jb_search_record *record)
{
    jb_hash key = problem_key(record->spec, record->sizes);
    const size_t *position = jb_map_get(&state->searches, key);
    if (!position) {
        jb_map_put(state->arena, &state->searches, key,
                   JB_CLONE(state->arena, &state->merged->searches.count));
        JB_PUSH(state->arena, state->merged->searches, *record);
        return;
    }
    jb_search_record *known = &state->merged->searches.items[*position];
    if (__builtin_add_overflow(known->builds, record->builds, &known->builds))
        known->builds = INT64_MAX;
    if (record->combinations > known->combinations) {
        known->combinations = record->combinations;
        known->space = record->space;
    }
}

// Runs may have tried the same points.
static void recount_searches(merger *state)
{
    jb_results *merged = state->merged;
    JB_EACH (record, merged->searches)
        record->points = 0;
    JB_EACH (point, merged->points) {
        const size_t *position =
            jb_map_get(&state->searches, problem_key((*point)->spec, (*point)->sizes));
        if (position && jb_result_counts_as_tried(*point, merged->environment.command))
            merged->searches.items[*position].points++;
    }
    JB_EACH (record, merged->searches) {
        record->builds = record->builds < record->points ? record->builds : record->points;
        record->space = record->space >= 0 && record->space < record->points ? -1 : record->space;
    }
}

static void merge_shard(merger *state, const jb_shard_record *shard)
{
    JB_EACH (known, state->merged->shards) {
        if (known->index == shard->index && strcmp(known->sweep, shard->sweep) == 0) {
            known->complete |= shard->complete;
            return;
        }
    }
    JB_PUSH(state->arena, state->merged->shards, *shard);
}

static bool has_whole_sweeps(jb_arena *arena, const jb_results *results)
{
    JB_EACH (shard, results->shards)
        if (!shard->complete)
            return false;
    return jb_results_missing_shards(arena, results).count == 0;
}

static void merge_file(merger *state, const jb_results_file *file)
{
    jb_arena *arena = state->arena;
    jb_results *merged = state->merged;
    const jb_results *own = &file->results;
    // What a file lacks for want of shards, another may bring.
    merged->complete &= own->complete || !has_whole_sweeps(arena, own);
    merge_environment(state, &own->environment);
    JB_EACH (warning, own->warnings)
        jb_strings_add_once(arena, &merged->warnings, *warning);
    jb_strings outdated = jb_results_coverage(arena, own);
    JB_EACH (note, own->notes)
        if (jb_strings_find(outdated, *note) < 0)
            jb_strings_add_once(arena, &merged->notes, *note);
    JB_EACH (record, own->searches)
        merge_search(state, record);
    JB_EACH (shard, own->shards)
        merge_shard(state, shard);
    JB_EACH (point, own->points)
        merge_point(state, file, *point);
}

static const jb_results_file *file_of(const merger *state, const jb_result *point)
{
    const origin *known = jb_map_get(&state->origins, jb_hash_of_string(point->id));
    return known->file;
}

// Sets *mixed if the problem's finished points come from several files.
static bool check_problem(const merger *state, const jb_problem_group *problem, bool *mixed,
                          jb_error *error)
{
    const jb_result *first = problem->points.items[0];
    jb_value timer = jb_settings_get(first->measure, "timer");
    *mixed = false;
    JB_EACH (each, problem->points) {
        const jb_result *point = *each;
        *mixed |= point->status >= JB_STATUS_OK && file_of(state, point) != file_of(state, first);
        jb_value other = jb_settings_get(point->measure, "timer");
        if (!first->time_us || !point->time_us || timer.kind != JB_VALUE_WORD ||
            other.kind != JB_VALUE_WORD || jb_value_equal(timer, other))
            continue;
        jb_error_set(error, JB_EXIT_USAGE, "%s timed a problem of '%s' with %s, and %s with %s",
                     file_of(state, first)->path, first->spec, timer.word,
                     file_of(state, point)->path, other.word);
        return JB_HINT(error, "those times cannot be ranked together; set 'measure: {timer: "
                              "events}', or mend CUPTI where 'jitbench doctor' misses it");
    }
    return true;
}

// No race has seen all of these points, so the lowest cost leads. What tied with it in its own
// race still does, and what led another race stays in if it is near.
static void choose_leader(const jb_problem_group *problem)
{
    jb_result *leader = NULL;
    JB_EACH (each, problem->points)
        if (!(*each)->yardstick && !isnan(jb_result_cost(*each)) &&
            (!leader || jb_result_cost(*each) < jb_result_cost(leader)))
            leader = *each;
    JB_EACH (each, problem->points) {
        jb_result *point = *each;
        if (!leader ||
            (point->versus_leader && !jb_string_equal(point->versus_leader->baseline, leader->id)))
            point->versus_leader = NULL;
        point->best =
            leader &&
            (point == leader ||
             (point->best && (point->versus_leader ||
                              jb_result_cost(point) <= UNPAIRED_SLACK * jb_result_cost(leader))));
        point->unraced = point == leader;
        point->contest = NULL;
    }
}

static bool rank_problems(merger *state, jb_error *error)
{
    jb_groups groups = jb_results_group(state->arena, state->merged);
    JB_EACH (spec, groups.specs) {
        JB_EACH (problem, spec->problems) {
            bool mixed;
            if (!check_problem(state, problem, &mixed, error))
                return false;
            if (mixed)
                choose_leader(problem);
        }
    }
    return true;
}

static void add_remarks(merger *state)
{
    jb_arena *arena = state->arena;
    jb_results *merged = state->merged;
    if (state->replaced > 0)
        JB_PUSH(arena, merged->warnings,
                jb_string_printf(arena, "%zu point%s in more than one file; the later file's stand",
                                 state->replaced, state->replaced == 1 ? " is" : "s are"));
    if (state->stale)
        jb_strings_add_once(
            arena, &merged->warnings,
            "the shards did not run the same baseline: its source, spec, seed or toolchain "
            "differed. 'jitbench run --resume' on the merged file measures what is stale");
    jb_strings coverage = jb_results_coverage(arena, merged);
    JB_EACH (sentence, coverage)
        JB_PUSH(arena, merged->notes, *sentence);
}

bool jb_results_merge(jb_arena *arena, const jb_results_file *files, size_t count,
                      jb_results *merged, jb_error *error)
{
    const jb_results_file *described = files;
    for (size_t i = 0; i < count; i++) {
        if (!check_file(&files[i], files, error))
            return false;
        described = described->results.environment.gpu ? described : &files[i];
    }
    *merged = (jb_results){.complete = true, .environment = described->results.environment};
    merger state = {.arena = arena, .merged = merged};
    for (size_t i = 0; i < count; i++)
        merge_file(&state, &files[i]);
    merged->complete &= has_whole_sweeps(arena, merged);
    if (count > 1)
        recount_searches(&state);
    if (!rank_problems(&state, error))
        return false;
    add_remarks(&state);
    return true;
}
