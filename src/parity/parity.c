#include "parity/parity.h"

#include "base/interrupt.h"
#include "compile/commands.h"
#include "parity/duel.h"
#include "parity/inspect.h"
#include "trial/record.h"

static const double USUAL_BAND = 0.05;

// What points that share a build, and nvcc's flags, have in common.
typedef struct comparison {
    jb_side side;
    jb_inspection inspection;
} comparison;

typedef struct standing {
    jb_sweep_point point;
    bool untouched;           // NVRTC's build is of the text as it is
    const comparison *shared; // NULL if there is no build to compare
    bool can_run;
} standing;

typedef struct walk {
    jb_sweep *sweep;
    jb_arena *arena; // the sweep's
    jb_sweep_means means;
    JB_LIST(standing) points;
    jb_opponents opponents;
    jb_map comparisons; // by all that one depends on
    jb_error *error;
} walk;

jb_strings jb_parity_inputs(jb_sweep *sweep, const jb_parity_options *options)
{
    jb_strings paths = {0};
    jb_arena *arena = jb_sweep_lend(sweep).arena;
    jb_sweep_points points = jb_sweep_list(sweep);
    JB_EACH (point, points) {
        jb_opponent chosen = jb_opponent_choose(arena, options, point->spec);
        if (chosen.kind == JB_AGAINST_FILE)
            jb_strings_add_once(arena, &paths, chosen.name);
    }
    if (options->compile_commands)
        JB_PUSH(arena, paths, jb_commands_file(arena, options->compile_commands));
    return paths;
}

// With its request as NVRTC gets it, unless the point insists on nvcc.
static bool evaluate(walk *self, const standing *one, jb_arena *arena, jb_work *work)
{
    if (!jb_sweep_evaluate(self->sweep, &one->point, arena, work, self->error))
        return false;
    work->request.keep_ptx = self->opponents.options->diff;
    work->request.untouched |= one->untouched;
    if (work->request.compiler != JB_COMPILER_NVCC)
        work->request.compiler = JB_COMPILER_NVRTC;
    return true;
}

static bool make_match(walk *self, const standing *one, const jb_work *work, jb_arena *arena,
                       jb_match *match)
{
    return jb_opponents_match(&self->opponents, arena, one->point.spec, work, match, self->error);
}

// The user's program gives NVRTC the text as it is, so that is tried first.
static bool start_builds(walk *self, standing *one, jb_arena *scratch)
{
    jb_work work;
    jb_match match;
    one->untouched = true;
    if (!evaluate(self, one, scratch, &work))
        return false;
    if (work.request.compiler == JB_COMPILER_NVCC || work.request.prebuilt) {
        jb_record_status(self->arena, one->point.result, JB_STATUS_SKIPPED,
                         work.request.prebuilt
                             ? "it comes from a binary, so there is no NVRTC build to compare"
                             : "it is built with nvcc, so there is no NVRTC build to compare");
        return true;
    }
    if (!make_match(self, one, &work, scratch, &match))
        return false;
    one->point.build = jb_pool_submit(self->means.pool, &work.request);
    jb_match_start(&match, self->means.pool);
    return true;
}

static bool prepare_if_refused(walk *self, standing *one, jb_arena *scratch)
{
    const jb_binary *binary;
    jb_work work;
    if (!one->point.build)
        return true;
    if (!jb_pool_wait(self->means.pool, one->point.build, &binary, self->error))
        return false;
    if (binary->outcome != JB_BUILD_REJECTED)
        return true;
    one->untouched = false;
    if (!evaluate(self, one, scratch, &work))
        return false;
    one->point.build = jb_pool_submit(self->means.pool, &work.request);
    return true;
}

static bool compare(walk *self, const standing *one, const jb_binary *own, comparison *made)
{
    jb_environment_record *environment = &self->means.results->environment;
    const jb_parity_spec *settings = one->point.spec->parity;
    jb_parity_record *record = &made->inspection.record;
    jb_work work; // made again, since the record borrows from it
    jb_match match;
    if (!evaluate(self, one, self->arena, &work) ||
        !make_match(self, one, &work, self->arena, &match) ||
        !jb_opponents_find(&self->opponents, self->means.pool, &match, own, &made->side,
                           self->error))
        return false;
    *record = jb_parity_record_make(jb_string_printable(self->arena, match.opponent.name),
                                    settings && settings->band ? settings->band_share : USUAL_BAND);
    if (made->side.binary && !environment->nvcc)
        environment->nvcc = made->side.binary->compiler;
    jb_pairing pairing = {self->arena,
                          self->means.pool,
                          self->means.toolkit,
                          &match.ours,
                          own,
                          &made->side,
                          self->opponents.options->strict};
    if (!jb_pairing_inspect(&pairing, &made->inspection, self->error))
        return false;
    if (!one->untouched)
        JB_PUSH(
            self->arena, record->notes,
            "NVRTC refuses this text as it is, so its side is the text as jitbench prepares it.");
    return true;
}

// Each point adds its own GPU's findings, so the lists must not share their spare room.
static jb_parity_record *copy_record(jb_arena *arena, const jb_parity_record *shared)
{
    jb_parity_record *record = JB_CLONE(arena, shared);
    record->reasons.capacity = record->reasons.count;
    record->notes.capacity = record->notes.count;
    record->nvcc_build = shared->nvcc_build ? JB_CLONE(arena, shared->nvcc_build) : NULL;
    return record;
}

static bool inspect_point(walk *self, standing *one, jb_arena *scratch)
{
    jb_result *result = one->point.result;
    jb_bound bound;
    jb_work work;
    if (!one->point.build)
        return true;
    if (!evaluate(self, one, scratch, &work) ||
        !jb_sweep_bind(self->sweep, &one->point, scratch, &bound, self->error))
        return false;
    if (bound.binary->outcome != JB_BUILD_OK)
        return true;

    jb_hash key = jb_request_identity(&work.request);
    jb_hash_add_strings(&key, work.nvcc_flags);
    jb_hash_add_string(&key, one->point.spec->document->path);
    comparison *shared = jb_map_get(&self->comparisons, key);
    if (!shared) {
        shared = JB_NEW(self->arena, comparison);
        if (!compare(self, one, bound.binary, shared))
            return false;
        jb_map_put(self->arena, &self->comparisons, key, shared);
    }
    one->shared = shared;
    result->parity = copy_record(self->arena, &shared->inspection.record);
    one->can_run = bound.job && result->parity->code;
    if (result->status == JB_STATUS_SKIPPED) {
        // Code for another GPU has still been compared.
        JB_PUSH(self->arena, result->parity->notes,
                jb_string_printf(self->arena, "It was not run: %s.", result->message));
        jb_record_status(self->arena, result, JB_STATUS_COMPILED, NULL);
    }
    return true;
}

static bool run_point(walk *self, standing *one, jb_arena *scratch)
{
    jb_station *station = self->means.station;
    jb_bound bound;
    if (one->point.index == 0 && !jb_gpu_forget(station->gpu, self->error))
        return false;
    if (!one->can_run)
        return true;
    return jb_sweep_bind(self->sweep, &one->point, scratch, &bound, self->error) &&
           jb_duel_run(station, &bound, &one->shared->side, one->shared->inspection.doubtful,
                       one->point.result, self->means.results->environment.seed, self->error);
}

typedef bool point_fn(walk *self, standing *one, jb_arena *scratch);

static bool for_each_point(walk *self, point_fn *visit, bool shows_progress)
{
    JB_EACH (one, self->points) {
        jb_arena scratch = {0};
        bool ok = jb_interrupt_check(self->error) && visit(self, one, &scratch);
        jb_arena_free(&scratch);
        if (!ok)
            return false;
        if (shows_progress)
            jb_sweep_advance(self->sweep);
    }
    return true;
}

static void find_shortfall(const walk *self, jb_error *shortfall)
{
    JB_EACH (one, self->points) {
        const jb_parity_record *record = one->point.result->parity;
        if (!record || !jb_string_equal(record->verdict, "unavailable"))
            continue;
        jb_error_set(shortfall, one->shared->inspection.fault, "%s", record->reasons.items[0]);
        return;
    }
}

bool jb_parity_run(jb_sweep *sweep, const jb_parity_options *options, jb_error *shortfall,
                   jb_error *error)
{
    jb_arena *arena = jb_sweep_lend(sweep).arena;
    walk self = {sweep, arena, .opponents = {arena, options}, .error = error};
    jb_sweep_points points = jb_sweep_list(sweep);
    shortfall->code = JB_EXIT_OK;
    JB_EACH (point, points) {
        JB_PUSH(arena, self.points, (standing){*point});
        if (!jb_opponents_open(&self.opponents, point->spec, error))
            return false;
    }
    if (!jb_sweep_start_builds(sweep, error))
        return false;
    self.means = jb_sweep_lend(sweep);
    bool has_gpu = self.means.station;
    if (!for_each_point(&self, start_builds, false) ||
        !for_each_point(&self, prepare_if_refused, false) ||
        !for_each_point(&self, inspect_point, !has_gpu))
        return false;
    // Loads and first launches are timed on the host, so the compilers must be done.
    if (has_gpu &&
        (!jb_pool_drain(self.means.pool, error) || !jb_sweep_start_gpu(sweep, false, error) ||
         !for_each_point(&self, run_point, true)))
        return false;
    find_shortfall(&self, shortfall);
    return true;
}
