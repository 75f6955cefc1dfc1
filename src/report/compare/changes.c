#include "report/compare/changes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const jb_change_names[] = {
    "broken", "unchecked", "untimed",      "spilling",  "slower",  "missing", "faster",
    "fixed",  "failing",   "incomparable", "resources", "untried", "added",   "unchanged"};

static double median_of(const jb_result *point)
{
    return point && point->status == JB_STATUS_OK && point->time_us && point->time_us->median > 0
               ? point->time_us->median
               : NAN;
}

// Exactly the threshold is not more than it, whatever the rounding.
static bool exceeds(double share, jb_gate gate)
{
    return share > gate.threshold + 1e-12;
}

static int gravity(const jb_result *point)
{
    return point ? jb_result_is_finding(point) + jb_result_fails(point) : 0;
}

static int assurance(const jb_verify_record *verify)
{
    if (jb_string_equal(verify->against, "none"))
        return 0;
    return jb_string_equal(verify->against, "baseline") ? 1 : 2;
}

static bool is_less_checked(const jb_result *before, const jb_result *after)
{
    return (after->yardstick && !before->yardstick) ||
           (before->verify && after->verify &&
            assurance(after->verify) < assurance(before->verify));
}

static bool has_passed(const jb_result *point)
{
    return point->status == JB_STATUS_OK || point->status == JB_STATUS_COMPILED;
}

static bool launches(const jb_result *point)
{
    return point->launch && point->launch->launches > 0;
}

static bool has_stopped(const jb_result *before, const jb_result *after)
{
    bool got_less_far = after->status == JB_STATUS_SKIPPED || after->status < before->status;
    bool lost_time = !isnan(median_of(before)) && isnan(median_of(after));
    return before->status <= JB_STATUS_OK &&
           (got_less_far || lost_time || (launches(before) && !launches(after)));
}

static jb_change_kind judge_resources(const jb_build_record *before, const jb_build_record *after)
{
    if (!before || !after)
        return JB_CHANGE_NONE;
    if ((before->stack_bytes == 0 && after->stack_bytes > 0) ||
        (before->spill_bytes == 0 && after->spill_bytes > 0))
        return JB_CHANGE_SPILLING;
    jb_arena scratch = {0};
    bool changed = jb_resources_changes(&scratch, before, after).count > 0;
    jb_arena_free(&scratch);
    return changed ? JB_CHANGE_RESOURCES : JB_CHANGE_NONE;
}

jb_strings jb_resources_changes(jb_arena *arena, const jb_build_record *before,
                                const jb_build_record *after)
{
    const struct {
        const char *name;
        int64_t was, is;
    } resources[] = {{"regs", before->registers, after->registers},
                     {"shared", before->shared_bytes, after->shared_bytes},
                     {"stack", before->stack_bytes, after->stack_bytes},
                     {"spills", before->spill_bytes, after->spill_bytes}};
    jb_strings changes = {0};
    for (size_t i = 0; i < JB_COUNT(resources); i++)
        if (resources[i].was != resources[i].is && resources[i].was >= 0 && resources[i].is >= 0)
            JB_PUSH(arena, changes,
                    jb_string_printf(arena, "%s %" PRId64 " to %" PRId64, resources[i].name,
                                     resources[i].was, resources[i].is));
    return changes;
}

static jb_change_kind judge(const jb_change *change, jb_gate gate)
{
    const jb_result *before = change->before, *after = change->after;
    if (gravity(after) > gravity(before))
        return JB_CHANGE_BROKEN;
    if (!before)
        return JB_CHANGE_ADDED;
    if (!after || (after->status == JB_STATUS_PLANNED && before->status != JB_STATUS_PLANNED))
        return JB_CHANGE_MISSING;
    if (!jb_result_fails(after) && is_less_checked(before, after))
        return JB_CHANGE_UNCHECKED;
    if (!jb_result_fails(after) && has_stopped(before, after))
        return JB_CHANGE_UNTIMED;
    if (exceeds(change->ratio - 1, gate))
        return JB_CHANGE_SLOWER;
    if (jb_result_is_finding(before))
        return has_passed(after) && !jb_result_is_finding(after) ? JB_CHANGE_FIXED
                                                                 : JB_CHANGE_FAILING;
    if (exceeds(1 - change->ratio, gate))
        return JB_CHANGE_FASTER;
    if (isnan(median_of(before)) || isnan(median_of(after)))
        return judge_resources(before->build, after->build);
    return isnan(change->ratio) ? JB_CHANGE_INCOMPARABLE : JB_CHANGE_NONE;
}

// A search may try other points each time, but must find one as good as its old best.
static bool is_left_by_search(const jb_changes *changes, const jb_change *change)
{
    const jb_result *old = change->point;
    bool searched = false;
    JB_EACH (search, changes->after->searches)
        searched |=
            strcmp(search->spec, old->spec) == 0 && jb_settings_equal(search->sizes, old->sizes);
    if (!searched || !old->best)
        return searched;
    JB_EACH (point, changes->after->points)
        if ((*point)->best && strcmp((*point)->spec, old->spec) == 0 &&
            jb_settings_equal((*point)->sizes, old->sizes) &&
            !exceeds(jb_result_cost(*point) / jb_result_cost(old) - 1, changes->gate))
            return true;
    return false;
}

static int by_importance(const void *a, const void *b)
{
    const jb_change *first = a, *second = b;
    if (first->kind != second->kind)
        return (int)first->kind - (int)second->kind;
    double sizes[2] = {fmax(0, fabs(log(first->ratio))), fmax(0, fabs(log(second->ratio)))};
    if (sizes[0] != sizes[1])
        return sizes[0] > sizes[1] ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

static void note_once(jb_arena *arena, jb_strings *list, const char *text)
{
    enum { MOST = 10 };
    if (list->count < MOST)
        jb_strings_add_once(arena, list, text);
}

static void note_difference(jb_arena *arena, jb_strings *list, const char *what, const char *before,
                            const char *after)
{
    if (!jb_string_equal(before, after))
        note_once(arena, list,
                  jb_string_printf(arena, "%s was %s and is now %s", what, before ? before : "none",
                                   after ? after : "none"));
}

// A spec can choose its own timer.
static void compare_timers(jb_arena *arena, jb_changes *changes, const jb_change *change)
{
    jb_value was = jb_settings_get(change->before->measure, "timer"),
             is = jb_settings_get(change->after->measure, "timer");
    if (was.kind == JB_VALUE_WORD && is.kind == JB_VALUE_WORD)
        note_difference(arena, &changes->obstacles,
                        jb_string_printf(arena, "the 'timer' of %s", change->spec->name), was.word,
                        is.word);
    const char *before = change->before->time_us->method, *after = change->after->time_us->method;
    if (before && after)
        note_difference(arena, &changes->notes,
                        jb_string_printf(arena, "a timing method in %s", change->spec->name),
                        before, after);
}

static const char *describe_share(jb_arena *arena, const jb_results *results)
{
    const jb_shard_record *shard = results->shards.items;
    if (results->shards.count != 1 || shard->count == 1)
        return "the whole sweep";
    return jb_string_printf(arena, "shard %" PRId64 " of %" PRId64, shard->index, shard->count);
}

static void compare_environments(jb_arena *arena, jb_changes *changes)
{
    const jb_environment_record *before = &changes->before->environment,
                                *after = &changes->after->environment;
    note_difference(arena, &changes->obstacles, "the command", before->command, after->command);
    note_difference(arena, &changes->obstacles, "the run", describe_share(arena, changes->before),
                    describe_share(arena, changes->after));
    note_difference(arena, &changes->obstacles, "the GPU", before->gpu, after->gpu);
    note_difference(arena, &changes->obstacles, "the timer", before->timer, after->timer);
    if (!changes->before->complete)
        note_once(arena, &changes->obstacles, "the old run is incomplete");
    if (!changes->after->complete)
        note_once(arena, &changes->obstacles, "the new run is incomplete");
    note_difference(arena, &changes->notes, "the driver", before->driver, after->driver);
    note_difference(arena, &changes->notes, "NVRTC", before->nvrtc, after->nvrtc);
    note_difference(arena, &changes->notes, "nvcc", before->nvcc, after->nvcc);
    JB_EACH (warning, changes->before->warnings)
        note_once(arena, &changes->notes, jb_string_printf(arena, "in the old run, %s", *warning));
    JB_EACH (warning, changes->after->warnings)
        note_once(arena, &changes->notes, jb_string_printf(arena, "in the new run, %s", *warning));
}

static void add_change(jb_arena *arena, jb_changes *changes, jb_change change)
{
    change.position = changes->all.count;
    const char *other_work = change.before && change.after
                                 ? jb_result_other_work(arena, change.before, change.after)
                                 : NULL;
    if (other_work)
        note_once(arena, &changes->obstacles, other_work);
    change.ratio = other_work ? NAN : median_of(change.after) / median_of(change.before);
    change.kind = judge(&change, changes->gate);
    if (!change.after && is_left_by_search(changes, &change))
        change.kind = JB_CHANGE_UNTRIED;
    change.regression = change.kind == JB_CHANGE_MISSING ? !changes->gate.allow_missing
                                                         : change.kind <= JB_CHANGE_SLOWER;
    JB_PUSH(arena, changes->all, change);
    changes->counts[change.kind]++;
    changes->regressions += change.regression;
    changes->matched += change.before && change.after;
    changes->timed += !isnan(change.ratio);
    if (change.before && change.after && !isnan(change.ratio))
        compare_timers(arena, changes, &change);
}

jb_changes jb_changes_find(jb_arena *arena, const jb_results *before, const jb_results *after,
                           jb_gate gate)
{
    jb_changes changes = {.before = before, .after = after, .gate = gate};
    compare_environments(arena, &changes);
    jb_map old = jb_index_make(arena, before->points), new = jb_index_make(arena, after->points);
    // Grouped together, so that a point is named by every axis that varies in either file.
    jb_results both = {0};
    JB_EACH (point, after->points)
        JB_PUSH(arena, both.points, *point);
    JB_EACH (point, before->points)
        if (!jb_index_find(&new, (*point)->id))
            JB_PUSH(arena, both.points, *point);
    jb_groups groups = jb_results_group(arena, &both);
    JB_EACH (spec, groups.specs) {
        JB_EACH (point, spec->points) {
            bool is_new = jb_index_find(&new, (*point)->id);
            add_change(arena, &changes,
                       (jb_change){.before = jb_index_find(&old, (*point)->id),
                                   .after = is_new ? *point : NULL,
                                   .point = *point,
                                   .spec = spec});
        }
    }
    if (changes.matched == 0)
        note_once(arena, &changes.obstacles, "the files have no point in common");
    if (changes.all.count > 0)
        qsort(changes.all.items, changes.all.count, sizeof *changes.all.items, by_importance);
    return changes;
}
