#include "explain/explain.h"

#include "base/interrupt.h"
#include "explain/catalogue.h"
#include "explain/causes.h"
#include "explain/diff.h"

typedef struct subject {
    jb_result *result;
    jb_settings choices;
    jb_listed_build *code;
} subject;

typedef JB_LIST(subject) subjects;

typedef struct walk {
    jb_catalogue catalogue;
    jb_sweep_means means;
    jb_arena scratch;
    jb_map diffs;
    bool wants_diff;
    jb_error *error;
} walk;

static size_t count_differences(jb_settings a, jb_settings b)
{
    size_t count = 0;
    JB_EACH (choice, a)
        count += !jb_value_equal(choice->value, jb_settings_get(b, choice->name));
    return count;
}

// The first of the problem's earlier points that differs on the fewest axes; NULL for its first.
static const subject *choose_other(const subject *first, const subject *one)
{
    const subject *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (const subject *other = first; other < one && fewest > 1; other++) {
        size_t differences = count_differences(one->choices, other->choices);
        if (differences < fewest &&
            jb_string_equal(other->code->counted->listing, one->code->counted->listing)) {
            nearest = other;
            fewest = differences;
        }
    }
    return nearest;
}

static bool add_diff(walk *self, const subject *one, const subject *other)
{
    static const char *const names[] = {"against", "this point"};
    jb_arena *arena = self->means.arena;
    const jb_listed_build *pair[] = {other->code, one->code};
    jb_hash key = jb_hash_of(pair, sizeof pair);
    jb_diff *diff = jb_map_get(&self->diffs, key);
    if (!diff) {
        diff = JB_NEW(&self->scratch, jb_diff);
        if (!jb_diff_make(arena, names, (jb_listing[]){other->code->listing, one->code->listing},
                          diff, self->error))
            return false;
        jb_map_put(&self->scratch, &self->diffs, key, diff);
    }
    one->result->explain->diff = diff->text;
    if (diff->note)
        JB_PUSH(arena, one->result->explain->notes, diff->note);
    return true;
}

static bool explain_point(walk *self, const subject *first, const subject *one)
{
    jb_arena *arena = self->means.arena;
    if (!jb_interrupt_check(self->error))
        return false;
    jb_explain_record *record = one->result->explain = JB_CLONE(arena, one->code->counted);
    if (!record->listing)
        JB_PUSH(
            arena, record->notes,
            "Its instructions were not counted: that needs an nvdisasm that can read this build.");
    const subject *other = choose_other(first, one);
    if (!other)
        return true;
    record->against = other->result->id;
    if (jb_string_equal(one->result->build->code_hash, other->result->build->code_hash)) {
        JB_PUSH(arena, record->notes, "The code is identical.");
        return true;
    }
    jb_causes_of_code(arena, one->result, other->result);
    if (record->causes.count == 0)
        JB_PUSH(arena, record->notes, "The code differs, but not in its resources or its counts.");
    return !self->wants_diff || add_diff(self, one, other);
}

static bool explain_all(walk *self)
{
    jb_sweep_points points = jb_sweep_list(self->catalogue.sweep);
    JB_LIST(subjects) problems = {0};
    JB_EACH (point, points) {
        if (point->index == 0 || problems.count == 0)
            JB_PUSH(&self->scratch, problems, (subjects){0});
        subject one = {point->result, jb_result_choices(&self->scratch, point->result)};
        if (point->result->status != JB_STATUS_COMPILED || !point->result->build)
            continue;
        if (!jb_catalogue_add(&self->catalogue, point, &one.code, self->error))
            return false;
        JB_PUSH(&self->scratch, *JB_LAST(problems), one);
    }
    if (!jb_catalogue_start(&self->catalogue, self->error) ||
        !jb_catalogue_finish(&self->catalogue, self->error))
        return false;
    JB_EACH (problem, problems)
        JB_EACH (one, *problem)
            if (!explain_point(self, problem->items, one))
                return false;
    return true;
}

bool jb_explain_builds(jb_sweep *sweep, bool diff, jb_error *error)
{
    walk self = {{sweep}, jb_sweep_lend(sweep), .wants_diff = diff, .error = error};
    if (!self.means.toolkit->nvdisasm)
        JB_PUSH(self.means.arena, self.means.results->notes,
                "Instructions are counted in PTX, before ptxas has changed them; install nvdisasm "
                "to count the machine's own.");
    bool ok = explain_all(&self);
    jb_catalogue_close(&self.catalogue);
    jb_arena_free(&self.scratch);
    return ok;
}
