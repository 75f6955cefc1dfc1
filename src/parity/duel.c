#include "parity/duel.h"

#include <math.h>

#include "parity/inspect.h"
#include "trial/record.h"
#include "trial/stopwatch.h"

enum { NVRTC, NVCC, SIDES };
static const char *const side_names[] = {"NVRTC", "nvcc"};

typedef struct entrant {
    jb_runner runner; // first, since the contender's owner is both
    jb_contender *baseline;
    const jb_job *job;
    jb_status status;
    const char *message;
} entrant;

typedef struct duel {
    jb_arena arena;
    jb_station *station;
    const jb_prepared *prepared;
    jb_result *result;
    jb_parity_record *record;
    entrant sides[SIDES];
} duel;

#define SAY(self, ...) jb_string_printf(&(self)->station->arena, __VA_ARGS__)

static void note(duel *self, const char *text)
{
    JB_PUSH(&self->station->arena, self->record->notes, text);
}

static void fail(duel *self, const char *reason)
{
    jb_parity_fail(&self->station->arena, self->record, reason);
}

#define COPY_ITEMS(arena, list)                                                                    \
    ((list).capacity = 0,                                                                          \
     (list).items = jb_arena_copy(arena, (list).items, (list).count * sizeof *(list).items))

// NVRTC's job with nvcc's code in its place, so that inputs, launches and checks are the same.
static const jb_job *make_twin(jb_arena *arena, const jb_prepared *prepared,
                               const jb_binary *binary)
{
    jb_bound twin = prepared->bound;
    jb_job *job = twin.job = JB_CLONE(arena, prepared->bound.job);
    COPY_ITEMS(arena, job->modules);
    COPY_ITEMS(arena, job->buffers);
    COPY_ITEMS(arena, job->steps);
    job->modules.items[0] =
        (jb_module){jb_hash_of(binary->image.data, binary->image.size), binary->image};
    JB_EACH (step, job->steps) {
        const char *symbol = step->call.symbol;
        for (size_t i = 0; i < binary->kernels.count; i++)
            if (jb_string_equal(symbol, prepared->binary->kernels.items[i].symbol))
                step->call.symbol = binary->kernels.items[i].symbol;
    }
    // An output with nothing to expect is held against NVRTC's, which the same buffers can give.
    if (jb_bound_lacks_expectation(&twin))
        jb_bind_baseline(arena, &prepared->bound, &twin);
    job->key = prepared->bound.job->key;
    jb_hash_add_string(&job->key, side_names[NVCC]);
    return job;
}

// Macros may give the two compilers different signatures. A file's was checked when it was found.
static bool take_same_parameters(const jb_binary *ours, const jb_binary *theirs)
{
    for (size_t i = 0; i < ours->kernels.count; i++) {
        jb_type_facts_list a = ours->kernels.items[i].parameters,
                           b = theirs->kernels.items[i].parameters;
        for (size_t k = 0; k < a.count || k < b.count; k++)
            if (k >= a.count || k >= b.count || a.items[k].size != b.items[k].size)
                return false;
    }
    return true;
}

static bool verify(duel *self, int side, jb_error *error)
{
    jb_arena *arena = &self->station->arena;
    entrant *one = &self->sides[side];
    jb_gpu_reply reply;
    if (!jb_gpu_execute(self->station->gpu, &self->arena, JB_GPU_VERIFY, one->job, &reply, error))
        return false;
    one->status = reply.status;
    one->message = reply.message;
    jb_runner_ready(&one->runner, one->job, &reply.findings);
    JB_EACH (warning, reply.warnings)
        jb_record_warning(arena, &self->result->warnings, *warning);
    if (reply.status != JB_STATUS_OK && reply.status != JB_STATUS_WRONG)
        return true;
    jb_build_record_add(side == NVRTC ? self->result->build : self->record->nvcc_build,
                        &reply.findings);
    if (side == NVRTC)
        jb_record_verification(arena, self->result, self->prepared->bound.against, &reply.findings);
    return true;
}

static bool both_reach(const duel *self, jb_status worst)
{
    return self->sides[NVRTC].status <= worst && self->sides[NVCC].status <= worst;
}

static bool compare_outputs(duel *self, jb_error *error)
{
    jb_parity_record *record = self->record;
    const jb_job *jobs[] = {self->sides[NVCC].job, self->sides[NVRTC].job};
    jb_gpu_reply reply;
    if (!jb_gpu_ask(self->station->gpu, &self->arena, (jb_gpu_request){.verb = JB_GPU_COMPARE},
                    (jb_jobs){jobs, SIDES, 0}, &reply, error))
        return false;
    if (reply.status != JB_STATUS_OK && reply.status != JB_STATUS_WRONG) {
        const char *text = SAY(self, "The outputs could not be compared: %s", reply.message);
        (reply.status == JB_STATUS_SKIPPED ? note : fail)(self, text);
        return true;
    }
    record->differing_values = reply.findings.differing;
    record->max_ulp = reply.findings.max_ulp;
    record->outputs = reply.status == JB_STATUS_WRONG ? "different"
                      : reply.findings.differing > 0  ? "within_tolerance"
                                                      : "identical";
    if (reply.status == JB_STATUS_WRONG)
        fail(self, SAY(self, "Between the two builds, %s.", reply.message));
    if (reply.findings.differing > 0 && jb_string_equal(record->code, "identical"))
        note(self, "The same code gave different outputs: they vary from launch to launch, as with "
                   "atomics, or depend on data that only one side sets.");
    return true;
}

static jb_contender *baseline_of(const jb_contender *contender)
{
    jb_contender *baseline = ((entrant *)contender->owner)->baseline;
    return baseline && !baseline->failed ? baseline : NULL;
}

// Times count only if the side passes verification again.
static bool confirm(duel *self, entrant *one, jb_error *error)
{
    jb_gpu_reply reply = {.status = one->runner.fault, .message = one->runner.message};
    if (!one->runner.contender.failed &&
        !jb_gpu_execute(self->station->gpu, &self->arena, JB_GPU_RECHECK, one->job, &reply, error))
        return false;
    one->status = reply.status;
    one->message = reply.message;
    return true;
}

static void record_times(duel *self)
{
    jb_station *station = self->station;
    jb_result *result = self->result;
    jb_parity_record *record = self->record;
    const jb_contender *ours = &self->sides[NVRTC].runner.contender;
    const jb_build_record *jit = result->build, *ahead = record->nvcc_build;
    jb_record_time(&station->arena, result, &self->sides[NVRTC].runner, &self->prepared->metrics,
                   station->survey->devices.items);
    record->nvcc_median_us =
        jb_time_record_make(&self->arena, self->sides[NVCC].runner.contender.samples)->median;
    record->jit_ms = jit->compile_ms + jit->load_ms + jit->first_launch_ms - ahead->load_ms -
                     ahead->first_launch_ms;
    record->jit_launches = round(1e3 * record->jit_ms / result->time_us->median);

    jb_ratio ratio = ours->versus.ratio;
    record->ratio = ratio.ratio;
    record->low = ratio.low;
    record->high = ratio.high;
    jb_verdict verdict = jb_ratio_judge(ratio, record->band);
    if (verdict == JB_VERDICT_FASTER || verdict == JB_VERDICT_SLOWER)
        fail(self, SAY(self, "NVRTC's build is %s than nvcc's by more than the band of %g%%.",
                       jb_verdict_names[verdict], 100 * record->band));
    else if (verdict == JB_VERDICT_UNCLEAR)
        note(self, SAY(self, "The time ratio's interval reaches beyond the band of %g%%.",
                       100 * record->band));
}

static bool race(duel *self, jb_error *error)
{
    jb_gpu_stopwatch watch;
    jb_measure measure = self->sides[NVRTC].job->measure;
    if (!jb_gpu_stopwatch_start(&watch, self->station, &self->arena, &measure, error))
        return false;
    measure.timer = measure.span == JB_SPAN_WALL ? measure.timer : watch.timer;
    self->result->measure = jb_measure_settings(&self->station->arena, &measure);

    jb_hash seed = jb_hash_of_string(self->result->id);
    jb_hash_add_int(&seed, self->station->sweep->options->seed);
    jb_contest contest = {.arena = &self->arena,
                          .stopwatch = &watch.stopwatch,
                          .random = {seed.low},
                          .baseline_of = baseline_of};
    jb_contenders raced;
    self->sides[NVRTC].baseline = &self->sides[NVCC].runner.contender;
    for (int side = 0; side < SIDES; side++) {
        jb_contender *contender = &self->sides[side].runner.contender;
        // A band inside the margin is the finer question, so that is the one to settle.
        contender->measure.margin = fmin(contender->measure.margin, self->record->band);
        jb_contest_enter(&contest, contender);
    }
    return jb_contest_race(&contest, &raced, error) && confirm(self, &self->sides[NVRTC], error) &&
           confirm(self, &self->sides[NVCC], error);
}

static void record_statuses(duel *self)
{
    const entrant *ours = &self->sides[NVRTC];
    if (ours->status == JB_STATUS_SKIPPED && self->sides[NVCC].status == JB_STATUS_SKIPPED) {
        note(self, SAY(self, "It was not run: %s", ours->message));
        return;
    }
    jb_record_status(&self->station->arena, self->result, ours->status, ours->message);
    for (int side = 0; side < SIDES; side++)
        if (self->sides[side].status != JB_STATUS_OK)
            fail(self, SAY(self, "%s's build ran as '%s': %s", side_names[side],
                           jb_status_names[self->sides[side].status], self->sides[side].message));
}

static bool hold(duel *self, jb_error *error)
{
    if (!verify(self, NVRTC, error) || !verify(self, NVCC, error) ||
        (both_reach(self, JB_STATUS_WRONG) && !self->result->yardstick &&
         !compare_outputs(self, error)))
        return false;
    bool timed = both_reach(self, JB_STATUS_OK) && jb_job_has_time(self->sides[NVRTC].job);
    if (timed && !race(self, error))
        return false;
    record_statuses(self);
    if (timed && both_reach(self, JB_STATUS_OK))
        record_times(self);
    return true;
}

bool jb_duel_run(jb_station *station, const jb_prepared *prepared, const jb_side *side,
                 jb_result *result, jb_error *error)
{
    duel self = {
        .station = station, .prepared = prepared, .result = result, .record = result->parity};
    if (side->relocatable) {
        note(&self, "It was not run: nvcc's side is relocatable code that is yet to be linked.");
        return true;
    }
    if (!take_same_parameters(prepared->binary, side->binary)) {
        fail(&self, "It cannot be run: the two builds take different parameters.");
        return true;
    }
    // Identical points are still verified and measured each for itself.
    jb_hash_add_string(&prepared->bound.job->key, result->id);
    self.sides[NVRTC].job = prepared->bound.job;
    self.sides[NVCC].job = make_twin(&self.arena, prepared, side->binary);
    bool ok = hold(&self, error);
    jb_arena_free(&self.arena);
    return ok;
}
