#include <math.h>

#include "base/clock.h"
#include "explain/catalogue.h"
#include "explain/explain.h"
#include "explain/slowdown.h"
#include "results/groups.h"

// In a problem of so few, every point is explained, and not only each variant's best.
enum { FEW_POINTS = 8 };

typedef struct subject {
    const jb_sweep_point *point;
    const struct subject *against; // or NULL
    bool starts_problem;
    jb_listed_build *code; // NULL for a host function
    jb_settings counters;
    const char *fault; // that kept its counters from being read
} subject;

typedef struct walk {
    jb_catalogue catalogue;
    jb_sweep_means means;
    jb_arena scratch;
    jb_strings metrics, asked;
    jb_map points, chosen; // by id
    JB_LIST(subject *) subjects;
    bool is_refused; // counters cannot be read at all
    jb_error *error;
} walk;

static subject *choose(walk *self, const char *id)
{
    jb_hash key = jb_hash_of_string(id);
    const jb_sweep_point *point = jb_map_get(&self->points, key);
    if (point && point->result->time_us && !jb_map_get(&self->chosen, key)) {
        JB_PUSH(&self->scratch, self->subjects, JB_CLONE(&self->scratch, &(subject){point}));
        jb_map_put(&self->scratch, &self->chosen, key, *JB_LAST(self->subjects));
    }
    return jb_map_get(&self->chosen, key);
}

static void choose_in_problem(walk *self, const jb_problem_group *problem)
{
    subject *leader = choose(self, problem->points.items[0]->id); // or else the fastest
    if (!leader)
        return;
    leader->starts_problem = true;
    jb_strings variants = {0};
    JB_EACH (each, problem->points) { // the fastest first
        bool is_best = jb_strings_find(variants, (*each)->variant) < 0;
        jb_strings_add_once(&self->scratch, &variants, (*each)->variant);
        subject *one =
            is_best || problem->points.count <= FEW_POINTS ? choose(self, (*each)->id) : NULL;
        if (one && one != leader)
            one->against = leader;
    }
    const jb_versus_record *versus = leader->point->result->versus;
    subject *baseline = versus ? choose(self, versus->baseline) : NULL;
    if (baseline && baseline != leader) {
        leader->against = baseline;
        baseline->against = leader;
    }
}

static void choose_all(walk *self)
{
    jb_sweep_points points = jb_sweep_list(self->catalogue.sweep);
    jb_results results = {0};
    JB_EACH (point, points) {
        jb_map_put(&self->scratch, &self->points, jb_hash_of_string(point->result->id), point);
        JB_PUSH(&self->scratch, results.points, point->result);
    }
    jb_groups groups = jb_results_group(&self->scratch, &results);
    JB_EACH (spec, groups.specs)
        JB_EACH (problem, spec->problems)
            choose_in_problem(self, problem);
}

static void note(walk *self, const char *sentence)
{
    jb_strings_add_once(self->means.arena, &self->means.results->notes, sentence);
}

static void take_counters(walk *self, subject *one, const jb_gpu_reply *reply)
{
    jb_arena *arena = self->means.arena;
    for (size_t i = 0; i < reply->counters.count; i++) {
        const char *name = self->metrics.items[i];
        if (isfinite(reply->counters.items[i]))
            JB_PUSH(arena, one->counters,
                    (jb_setting){name, jb_value_real(reply->counters.items[i])});
        else if (jb_strings_find(self->asked, name) >= 0)
            jb_logbook_warn(self->means.station->logbook,
                            jb_string_printf(&self->scratch,
                                             "--counters: this GPU gives no '%s'; write a whole "
                                             "name, such as dram__bytes_read.sum",
                                             name));
    }
    if (reply->status == JB_STATUS_OK) {
        JB_PUSH(arena, one->counters,
                (jb_setting){JB_SM_CLOCK, jb_value_real(round(reply->sm_clock_mhz))});
        return;
    }
    one->fault = jb_string_printf(arena, "The GPU's counters were not read: %s.", reply->message);
    // Where none has been read, the others would fare no better.
    self->is_refused = reply->status == JB_STATUS_SKIPPED && one == self->subjects.items[0];
    if (self->is_refused)
        jb_logbook_warn(self->means.station->logbook,
                        jb_string_printf(&self->scratch,
                                         "--explain has only builds and launches to go by, since "
                                         "the GPU's counters cannot be read: %s",
                                         reply->message));
}

static bool read_counters(walk *self, subject *one)
{
    jb_gpu *gpu = self->means.station->gpu;
    jb_arena arena = {0};
    jb_result rebound = *one->point->result; // binding it again must not touch what was recorded
    jb_sweep_point point = *one->point;
    jb_bound bound;
    jb_gpu_reply reply;
    point.result = &rebound;
    bool ok = (!one->starts_problem || jb_gpu_forget(gpu, self->error)) &&
              jb_sweep_bind(self->catalogue.sweep, &point, &arena, &bound, self->error);
    if (ok && bound.job) {
        bound.job->oracle = NULL;
        bound.job->key = jb_hash_of(&one, sizeof(subject *));
        ok = jb_gpu_ask(gpu, &arena,
                        (jb_gpu_request){JB_GPU_COLLECT, .collector = JB_COLLECT_COUNTERS,
                                         .metrics = self->metrics},
                        (jb_jobs){(const jb_job *[]){bound.job}, 1, 0}, &reply, self->error);
        if (ok)
            take_counters(self, one, &reply);
    }
    jb_arena_free(&arena);
    return ok;
}

static jb_profile profile_of(const subject *one)
{
    return jb_profile_make(one->point->result, one->code ? jb_listed_text(one->code) : NULL);
}

static bool has_word(const jb_result *result, const char *setting, const char *word)
{
    return jb_value_equal(jb_settings_get(result->measure, setting), jb_value_word(word));
}

// Counters see nothing of the host's work or of copies.
static bool is_kernels_time(const jb_result *result)
{
    return has_word(result, "span", "gpu") && has_word(result, "copies", "none");
}

static void record_figures(walk *self, const subject *one)
{
    jb_arena *arena = self->means.arena;
    jb_result *result = one->point->result;
    jb_explain_record *record = result->explain =
        one->code ? JB_CLONE(arena, one->code->counted) : JB_NEW(arena, jb_explain_record);
    record->against = one->against ? one->against->point->result->id : NULL;
    record->counters = one->counters;
    jb_profile profile = profile_of(one);
    if (is_kernels_time(result))
        record->bound = jb_profile_bound(arena, &profile);
    else
        note(self, "Times that include copies or the host's work are given no cause and no bound.");
    if (one->fault && !self->is_refused)
        JB_PUSH(arena, record->notes, one->fault);
    JB_EACH (counter, one->counters)
        if (jb_strings_find(self->asked, counter->name) >= 0)
            JB_PUSH(arena, record->notes,
                    jb_string_printf(arena, "%s is %.6g.", counter->name, counter->value.real));
}

static const jb_versus_record *find_versus(const jb_result *point, const jb_result *other)
{
    const jb_versus_record *both[] = {point->versus_leader, point->versus};
    for (size_t i = 0; i < JB_COUNT(both); i++)
        if (both[i] && jb_string_equal(both[i]->baseline, other->id))
            return both[i];
    return NULL;
}

// Two that were never compared differ if screening parted them, or by more than it would take.
static bool times_differ(const jb_result *point, const jb_result *other)
{
    const double screened = 0.02;
    const jb_versus_record *versus = find_versus(point, other);
    versus = versus ? versus : find_versus(other, point);
    if (versus)
        return versus->verdict == JB_VERDICT_FASTER || versus->verdict == JB_VERDICT_SLOWER;
    return !(point->best && other->best) &&
           fabs(log(jb_result_cost(point) / jb_result_cost(other))) > screened;
}

static void record_causes(walk *self, const subject *one)
{
    jb_arena *arena = self->means.arena;
    const jb_result *result = one->point->result, *other = one->against->point->result;
    jb_explain_record *record = result->explain;
    if (!is_kernels_time(result) || !is_kernels_time(other))
        return;
    if (!times_differ(result, other)) {
        JB_PUSH(arena, record->notes, "The race did not tell them apart.");
        return;
    }
    jb_profile own = profile_of(one), theirs = profile_of(one->against);
    double work = own.time_us / jb_result_cost(result) / (theirs.time_us / jb_result_cost(other));
    if (fabs(work - 1) > 1e-6) {
        jb_profile_scale(&theirs, work);
        JB_PUSH(arena, record->notes, "The other's counts are scaled to this one's work.");
    }
    jb_slowdown_explain(arena, &own, &theirs, self->means.results->environment.sm_count, record);
    if (record->causes.count == 0 && !one->fault && !one->against->fault)
        JB_PUSH(arena, record->notes, "None of the figures accounts for the difference in time.");
}

static bool explain_all(walk *self)
{
    choose_all(self);
    JB_EACH (one, self->subjects)
        if (!(*one)->point->result->call &&
            !jb_catalogue_add(&self->catalogue, (*one)->point, &(*one)->code, self->error))
            return false;
    if (!jb_catalogue_start(&self->catalogue, self->error))
        return false;
    JB_EACH (one, self->subjects)
        if (!self->is_refused && !read_counters(self, *one))
            return false;
    if (!jb_catalogue_finish(&self->catalogue, self->error))
        return false;
    JB_EACH (one, self->subjects)
        record_figures(self, *one);
    JB_EACH (one, self->subjects)
        if ((*one)->against)
            record_causes(self, *one);
    jb_trace("explained");
    return true;
}

bool jb_explain_races(jb_sweep *sweep, jb_strings more_metrics, jb_error *error)
{
    walk self = {{sweep}, jb_sweep_lend(sweep), .asked = more_metrics, .error = error};
    self.metrics = jb_profile_metrics(&self.scratch);
    JB_EACH (name, more_metrics)
        jb_strings_add_once(&self.scratch, &self.metrics, *name);
    bool ok = explain_all(&self);
    jb_catalogue_close(&self.catalogue);
    jb_arena_free(&self.scratch);
    return ok;
}
