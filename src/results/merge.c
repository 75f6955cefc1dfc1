#include "results/merge.h"

#include <math.h>
#include <string.h>

#include "results/coverage.h"
#include "results/parity.h"
#include "stats/ratio.h"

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
    jb_map conflicts; // by a point's id: why two files' times for it are of different things
    jb_map stale;     // by problem: shards ran one baseline, and it was not the same work
    size_t replaced, upheld;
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
    if (differ(merged->timer, other->timer))
        merged->timer = "mixed";
    else if (!merged->timer)
        merged->timer = other->timer;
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

static bool has_other_code(const jb_build_record *a, const jb_build_record *b)
{
    return a && b && differ(a->code_hash, b->code_hash);
}

// A fault need not show in every run, so a pass undoes it only where something was mended.
static bool is_mended(const jb_result *later, const jb_result *earlier)
{
    if (later->status == JB_STATUS_PLANNED)
        return false;
    bool never_ran =
        earlier->status == JB_STATUS_COMPILE_ERROR || earlier->status == JB_STATUS_BAD_ARGUMENTS;
    if (never_ran)
        return later->status != JB_STATUS_SKIPPED;
    return has_other_code(later->build, earlier->build) ||
           (later->parity && earlier->parity &&
            has_other_code(later->parity->nvcc_build, earlier->parity->nvcc_build));
}

static bool replaces(merger *state, const jb_result *later, const jb_result *earlier)
{
    bool borrowed = later->borrowed || earlier->borrowed;
    if (jb_result_fails(earlier) && !jb_result_fails(later)) {
        bool mended = !borrowed && is_mended(later, earlier);
        state->replaced += mended;
        state->upheld += !mended && !borrowed;
        return mended;
    }
    if (later->status == JB_STATUS_PLANNED || earlier->status == JB_STATUS_PLANNED)
        return earlier->status == JB_STATUS_PLANNED &&
               (later->status != JB_STATUS_PLANNED || !later->borrowed);
    if ((later->status >= JB_STATUS_OK) != (earlier->status >= JB_STATUS_OK) &&
        !jb_result_fails(later))
        return later->status >= JB_STATUS_OK;
    state->replaced += !borrowed;
    return !later->borrowed || jb_result_fails(later) != jb_result_fails(earlier);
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
    // A cluster's nodes may differ in their drivers, which alone changes every fingerprint.
    bool is_other_work =
        differ(file->results.environment.driver, known->file->results.environment.driver)
            ? has_other_code(point->build, (*kept)->build)
            : differ(point->fingerprint, (*kept)->fingerprint);
    if (is_other_work && (point->borrowed || (*kept)->borrowed))
        jb_map_put(state->arena, &state->stale, jb_problem_key(point->spec, point->sizes), point);
    const char *conflict = jb_result_other_work(state->arena, *kept, point);
    if (conflict)
        jb_map_put(state->arena, &state->conflicts, key, (void *)conflict);
    if (replaces(state, point, *kept)) {
        *kept = point;
        known->file = file;
    }
    (*kept)->borrowed = borrowed;
}

static void merge_search(merger *state, const jb_search_record *record)
{
    jb_hash key = jb_problem_key(record->spec, record->sizes);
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
            jb_map_get(&state->searches, jb_problem_key((*point)->spec, (*point)->sizes));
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
    merged->overridden |= own->overridden;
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

const char *jb_results_cannot_rank(jb_arena *arena, const jb_result *a, const jb_result *b)
{
    if (!a->time_us || !b->time_us)
        return NULL;
    jb_value one = jb_settings_get(a->measure, "timer"),
             other = jb_settings_get(b->measure, "timer");
    if (one.kind == JB_VALUE_WORD && other.kind == JB_VALUE_WORD && !jb_value_equal(one, other))
        return jb_string_printf(arena, "one was timed with %s and one with %s", one.word,
                                other.word);
    // One spec's variants may differ in buffers and settings, so their problem speaks for them.
    jb_result first = *a, second = *b;
    first.workload = a->problem_workload;
    second.workload = b->problem_workload;
    if (first.workload && jb_string_equal(first.workload, second.workload))
        second.measure = first.measure;
    return jb_result_other_work(arena, &first, &second);
}

// Sets *mixed if the problem's finished points come from several files.
static bool check_problem(const merger *state, const jb_problem_group *problem, bool *mixed,
                          jb_error *error)
{
    const jb_result *first = problem->points.items[0], *older = NULL, *newer = NULL;
    const char *conflict = NULL;
    *mixed = false;
    JB_EACH (each, problem->points) {
        const jb_result *point = *each;
        bool is_foreign = file_of(state, point) != file_of(state, first);
        *mixed |= is_foreign && point->status >= JB_STATUS_OK;
        if (!conflict)
            conflict = jb_map_get(&state->conflicts, jb_hash_of_string(point->id));
        if (!is_foreign || !point->time_us || (conflict && newer))
            continue;
        bool is_newer = file_of(state, point) > file_of(state, first);
        older = is_newer ? first : point;
        newer = is_newer ? point : first;
        if (!conflict)
            conflict = jb_results_cannot_rank(state->arena, older, newer);
    }
    if (!conflict || !newer)
        return true;
    jb_error_set(error, JB_EXIT_USAGE,
                 "%s and %s cannot be ranked together in a problem of '%s': %s",
                 file_of(state, older)->path, file_of(state, newer)->path, first->spec, conflict);
    return JB_HINT(error, "report them apart, or run them again with one spec and one timer");
}

void jb_problem_choose_leader(const jb_problem_group *problem)
{
    jb_result *leader = NULL;
    JB_EACH (each, problem->points)
        if (!(*each)->yardstick && !jb_result_is_weak(*each) && !isnan(jb_result_cost(*each)) &&
            (!leader || jb_result_cost(*each) < jb_result_cost(leader)))
            leader = *each;
    JB_EACH (each, problem->points) {
        jb_result *point = *each;
        if (!leader ||
            (point->versus_leader && !jb_string_equal(point->versus_leader->baseline, leader->id)))
            point->versus_leader = NULL;
        point->best = leader && (point == leader ||
                                 (point->best && (point->versus_leader ||
                                                  jb_result_cost(point) <=
                                                      JB_UNPAIRED_SLACK * jb_result_cost(leader))));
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
                jb_problem_choose_leader(problem);
            if (mixed && jb_map_get(&state->stale, jb_problem_key(spec->name, problem->sizes)))
                JB_EACH (point, problem->points)
                    (*point)->best = (*point)->unraced = false;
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
    if (state->upheld > 0)
        JB_PUSH(arena, merged->warnings,
                jb_string_printf(arena,
                                 "%zu point%s failed in one file and not in a later one; with no "
                                 "change of code, the failure stands",
                                 state->upheld, state->upheld == 1 ? "" : "s"));
    if (state->stale.count > 0)
        jb_strings_add_once(
            arena, &merged->warnings,
            "the shards did not run the same baseline: its source, spec, seed or toolchain "
            "differed, so its problem has no leader. 'jitbench run --resume' on the merged file "
            "measures what is stale");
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
