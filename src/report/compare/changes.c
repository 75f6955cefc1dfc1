#include "report/compare/changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const jb_change_names[] = {"broken",  "slower",  "faster", "untimed",  "fixed",
                                       "failing", "missing", "added",  "unchanged"};

bool jb_change_is_regression(const jb_change *change)
{
    return change->kind == JB_CHANGE_BROKEN || change->kind == JB_CHANGE_SLOWER;
}

static double median_of(const jb_result *point)
{
    return point && point->status == JB_STATUS_OK && point->time_us && point->time_us->median > 0
               ? point->time_us->median
               : NAN;
}

static jb_change_kind judge(const jb_change *change, double threshold)
{
    const jb_result *before = change->before, *after = change->after;
    if (!before || !after)
        return before ? JB_CHANGE_MISSING : JB_CHANGE_ADDED;
    bool passed = !jb_result_is_finding(before) &&
                  (before->status == JB_STATUS_OK || before->status == JB_STATUS_COMPILED);
    if (jb_result_is_finding(after))
        return passed ? JB_CHANGE_BROKEN : JB_CHANGE_FAILING;
    // Exactly the threshold is not more than it, whatever the rounding.
    double limit = threshold + 1e-12;
    if (change->ratio - 1 > limit)
        return JB_CHANGE_SLOWER;
    if (jb_result_is_finding(before))
        return after->status == JB_STATUS_OK || after->status == JB_STATUS_COMPILED
                   ? JB_CHANGE_FIXED
                   : JB_CHANGE_UNTIMED;
    if (1 - change->ratio > limit)
        return JB_CHANGE_FASTER;
    return !isnan(median_of(before)) && isnan(change->ratio) ? JB_CHANGE_UNTIMED : JB_CHANGE_NONE;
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

// A spec can choose its own timer, and other settings that move every time.
static void compare_settings(jb_arena *arena, jb_changes *changes, const jb_change *change)
{
    static const char *const names[] = {"timer", "span", "cache", "submit", "streams", "copies"};
    for (size_t i = 0; i < JB_COUNT(names); i++) {
        jb_value before = jb_settings_get(change->before->measure, names[i]),
                 after = jb_settings_get(change->after->measure, names[i]);
        bool is_clock = i < 2;
        if (before.kind != JB_VALUE_NONE && after.kind != JB_VALUE_NONE &&
            !jb_value_equal(before, after))
            note_difference(arena, is_clock ? &changes->obstacles : &changes->notes,
                            jb_string_printf(arena, "the '%s' of %s", names[i], change->spec->name),
                            jb_value_text(arena, before), jb_value_text(arena, after));
    }
    const char *before = change->before->time_us->method, *after = change->after->time_us->method;
    if (before && after)
        note_difference(arena, &changes->notes,
                        jb_string_printf(arena, "a timing method in %s", change->spec->name),
                        before, after);
}

static void compare_environments(jb_arena *arena, jb_changes *changes)
{
    const jb_environment_record *before = &changes->before->environment,
                                *after = &changes->after->environment;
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
    change.ratio = median_of(change.after) / median_of(change.before);
    change.kind = judge(&change, changes->threshold);
    JB_PUSH(arena, changes->all, change);
    changes->counts[change.kind]++;
    changes->regressions += jb_change_is_regression(&change);
    changes->matched += change.before && change.after;
    changes->timed += !isnan(change.ratio);
    if (change.before && change.after && !isnan(change.ratio))
        compare_settings(arena, changes, &change);
}

jb_changes jb_changes_find(jb_arena *arena, const jb_results *before, const jb_results *after,
                           double threshold)
{
    jb_changes changes = {.before = before, .after = after, .threshold = threshold};
    compare_environments(arena, &changes);
    jb_groups old = jb_results_group(arena, before), new = jb_results_group(arena, after);
    // Grouped together, so that a point is named by every axis that varies in either file.
    jb_results both = {0};
    JB_EACH (point, after->points)
        JB_PUSH(arena, both.points, *point);
    JB_EACH (point, before->points)
        if (!jb_groups_find(&new, (*point)->id))
            JB_PUSH(arena, both.points, *point);
    jb_groups groups = jb_results_group(arena, &both);
    JB_EACH (spec, groups.specs) {
        JB_EACH (point, spec->points) {
            bool is_new = jb_groups_find(&new, (*point)->id);
            add_change(arena, &changes,
                       (jb_change){.before = jb_groups_find(&old, (*point)->id),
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
