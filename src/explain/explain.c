#include "explain/explain.h"

#include "base/interrupt.h"
#include "binary/instructions.h"
#include "explain/causes.h"
#include "explain/diff.h"

// What the points of one build share.
typedef struct listed_build {
    jb_build *build;
    bool is_ptx, is_listed;
    jb_listing listing;
    jb_explain_record counted;
} listed_build;

typedef struct subject {
    jb_result *result;
    jb_settings choices;
    listed_build *code;
} subject;

typedef JB_LIST(subject) subjects;

typedef struct walk {
    jb_sweep *sweep;
    jb_sweep_means means;
    jb_arena scratch;
    jb_map builds, diffs;
    bool wants_diff, wants_ptx;
    jb_error *error;
} walk;

// The sweep has made this build already, unless its PTX has to be kept.
static bool start_build(walk *self, const jb_sweep_point *point, listed_build **code)
{
    jb_arena scratch = {0};
    jb_work work;
    bool ok = jb_sweep_evaluate(self->sweep, point, &scratch, &work, self->error);
    if (ok) {
        work.request.keep_ptx = self->wants_ptx && !work.request.arch.ptx;
        jb_hash key = jb_request_identity(&work.request);
        if (!jb_map_get(&self->builds, key))
            jb_map_put(&self->scratch, &self->builds, key,
                       JB_CLONE(&self->scratch,
                                &((listed_build){jb_pool_submit(self->means.pool, &work.request),
                                                 work.request.arch.ptx})));
        *code = jb_map_get(&self->builds, key);
    }
    jb_arena_free(&scratch);
    return ok;
}

static bool list_build(walk *self, listed_build *code)
{
    jb_arena *arena = self->means.arena;
    jb_explain_record *record = &code->counted;
    const jb_binary *binary;
    if (code->is_listed)
        return true;
    code->is_listed = true;
    if (!jb_pool_wait(self->means.pool, code->build, &binary, self->error) ||
        !jb_listing_make(&self->scratch, self->means.toolkit, binary, code->is_ptx, &code->listing,
                         self->error))
        return false;
    const char *text = code->listing.sass ? code->listing.sass : code->listing.ptx;
    if (!text)
        return true;
    record->listing = code->listing.sass ? "SASS" : "PTX";
    record->opcodes = jb_count_opcodes(arena, text);
    record->kinds = jb_count_kinds(arena, record->opcodes);
    return true;
}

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
            jb_string_equal(other->code->counted.listing, one->code->counted.listing)) {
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
    const listed_build *pair[] = {other->code, one->code};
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
    if (!jb_interrupt_check(self->error) || !list_build(self, one->code))
        return false;
    jb_explain_record *record = one->result->explain = JB_CLONE(arena, &one->code->counted);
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
    jb_sweep_points points = jb_sweep_list(self->sweep);
    JB_LIST(subjects) problems = {0};
    JB_EACH (point, points) {
        if (point->index == 0 || problems.count == 0)
            JB_PUSH(&self->scratch, problems, (subjects){0});
        subject one = {point->result, jb_result_choices(&self->scratch, point->result)};
        if (point->result->status != JB_STATUS_COMPILED || !point->result->build)
            continue;
        if (!start_build(self, point, &one.code))
            return false;
        JB_PUSH(&self->scratch, *JB_LAST(problems), one);
    }
    JB_EACH (problem, problems)
        JB_EACH (one, *problem)
            if (!explain_point(self, problem->items, one))
                return false;
    return true;
}

bool jb_explain_builds(jb_sweep *sweep, bool diff, jb_error *error)
{
    walk self = {sweep, jb_sweep_lend(sweep), .wants_diff = diff, .error = error};
    self.wants_ptx = !self.means.toolkit->nvdisasm;
    if (self.wants_ptx)
        JB_PUSH(self.means.arena, self.means.results->notes,
                "Instructions are counted in PTX, before ptxas has changed them; install nvdisasm "
                "to count the machine's own.");
    bool ok = explain_all(&self);
    jb_arena_free(&self.scratch);
    return ok;
}
