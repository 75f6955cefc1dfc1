#include "parity/duel.h"

#include <math.h>

#include "job/oracle.h"
#include "parity/inspect.h"
#include "trial/record.h"
#include "trial/trial.h"

// NVRTC's side comes first, so that it can give nvcc's an output that has nothing to expect.
enum { NVRTC, NVCC, SIDES };
static const char *const side_names[] = {"NVRTC", "nvcc"};

typedef struct duel {
    jb_trial trial;
    jb_arena *arena; // the station's
    jb_result *result;
    jb_parity_record *record;
    jb_result found[SIDES];
    jb_entry *sides[SIDES];
    const char *weak; // why equal outputs would show nothing
} duel;

#define SAY(self, ...) jb_string_printf((self)->arena, __VA_ARGS__)

static void note(duel *self, const char *text)
{
    JB_PUSH(self->arena, self->record->notes, text);
}

static void fail(duel *self, const char *reason)
{
    jb_parity_fail(self->arena, self->record, reason);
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

static bool both_reach(const duel *self, jb_status worst)
{
    return self->found[NVRTC].status <= worst && self->found[NVCC].status <= worst;
}

// Verifies NVRTC's job once more, with nvcc's outputs in place of all that it expected.
static bool compare_outputs(duel *self, jb_error *error)
{
    jb_parity_record *record = self->record;
    jb_arena *arena = &self->trial.arena;
    jb_job *job = jb_job_copy(arena, self->sides[NVRTC]->job);
    JB_EACH (buffer, job->buffers)
        buffer->expect = (jb_filling){0};
    jb_job_appoint_oracle(arena, job, self->sides[NVCC]->job, "nvcc's build");
    job->key = jb_job_identity(job);
    jb_gpu_reply reply;
    if (!jb_gpu_execute(self->trial.station->gpu, arena, JB_GPU_VERIFY, job, &reply, error))
        return false;
    if (reply.status != JB_STATUS_OK && reply.status != JB_STATUS_WRONG) {
        const char *text = SAY(self, "The outputs could not be compared: %s", reply.message);
        (reply.status == JB_STATUS_SKIPPED ? note : fail)(self, text);
        return true;
    }
    self->weak = jb_string_copy(self->arena, reply.weak);
    record->differing_values = reply.findings.differing;
    record->max_ulp = reply.findings.max_ulp;
    record->outputs = reply.findings.differing > 0 ? "within_tolerance" : "identical";
    if (reply.status == JB_STATUS_WRONG) {
        record->outputs = "different";
        fail(self,
             SAY(self, "The two builds' outputs differ beyond the tolerance: %s.", reply.message));
    }
    if (reply.findings.differing > 0 && jb_string_equal(record->code, "identical"))
        note(self, "The same code gave different outputs: they vary from launch to launch, as with "
                   "atomics, or depend on data that only one side sets.");
    return true;
}

static void record_times(duel *self)
{
    jb_result *result = self->result;
    jb_parity_record *record = self->record;
    const jb_build_record *jit = result->build, *ahead = record->nvcc_build;
    result->time_us = self->found[NVRTC].time_us;
    result->rates = self->found[NVRTC].rates;
    result->measure = self->found[NVRTC].measure;
    record->nvcc_median_us = self->found[NVCC].time_us->median;
    record->jit_ms = jit->compile_ms + jit->load_ms + jit->first_launch_ms - ahead->load_ms -
                     ahead->first_launch_ms;
    record->jit_launches = round(1e3 * record->jit_ms / result->time_us->median);

    jb_ratio inverse = self->sides[NVCC]->contender.versus.ratio;
    jb_ratio ratio = {1 / inverse.ratio, 1 / inverse.high, 1 / inverse.low};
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

static void record_statuses(duel *self)
{
    const jb_result *ours = &self->found[NVRTC];
    if (ours->status == JB_STATUS_SKIPPED && self->found[NVCC].status == JB_STATUS_SKIPPED) {
        note(self, SAY(self, "It was not run: %s", ours->message));
        return;
    }
    self->result->verify = ours->verify;
    // That is no finding here, where the code itself is the evidence.
    if (ours->verify && ours->verify->weak) {
        self->weak = ours->verify->weak;
        self->result->verify->weak = NULL;
    }
    if (self->weak)
        note(self, SAY(self, "Its outputs are no evidence: %s.", self->weak));
    jb_record_status(self->arena, self->result, ours->status ? ours->status : JB_STATUS_OK,
                     ours->message);
    for (int side = 0; side < SIDES; side++) {
        const jb_result *found = &self->found[side];
        JB_EACH (warning, found->warnings)
            jb_record_warning(self->arena, &self->result->warnings, *warning);
        if (found->status > JB_STATUS_OK)
            fail(self, SAY(self, "%s's build ran as '%s': %s", side_names[side],
                           jb_status_names[found->status], found->message));
    }
}

static bool enter(duel *self, int side, jb_job *job, jb_metrics metrics, jb_error *error)
{
    self->found[side] =
        (jb_result){.id = SAY(self, "%s %s", self->result->id, side_names[side]),
                    .build = side == NVRTC ? self->result->build : self->record->nvcc_build};
    jb_entry *entry = self->sides[side] =
        jb_trial_add(&self->trial, (jb_entry){.job = job,
                                              .result = &self->found[side],
                                              .metrics = metrics,
                                              .is_baseline = side == NVRTC});
    // A band inside the margin is the finer question, so that is the one to settle.
    entry->contender.measure.margin = fmin(job->measure.margin, self->record->band);
    return jb_trial_verify(entry, error);
}

static bool hold(duel *self, const jb_bound *bound, const jb_side *side, jb_error *error)
{
    jb_job *theirs = jb_bind_other_build(&self->trial.arena, bound, side->binary);
    if (!enter(self, NVRTC, bound->job, bound->metrics, error) ||
        !enter(self, NVCC, theirs, bound->metrics, error))
        return false;
    if (both_reach(self, JB_STATUS_WRONG) && !self->result->yardstick &&
        !compare_outputs(self, error))
        return false;
    if (both_reach(self, JB_STATUS_OK) && !jb_trial_settle(&self->trial, error))
        return false;
    record_statuses(self);
    if (self->found[NVRTC].time_us && self->found[NVCC].time_us)
        record_times(self);
    return true;
}

static bool behave_alike(const duel *self, const jb_job *job)
{
    const jb_parity_record *record = self->record;
    bool has_output = false;
    JB_EACH (buffer, job->buffers)
        has_output |= buffer->checked && buffer->count > 0;
    return has_output && !self->weak && jb_string_equal(record->outputs, "identical") &&
           self->result->time_us &&
           jb_ratio_judge((jb_ratio){record->ratio, record->low, record->high}, record->band) ==
               JB_VERDICT_SAME;
}

static void dispel_doubts(duel *self)
{
    jb_parity_record *record = self->record;
    note(self, "It passes on the ground of its run alone: on this GPU and these inputs, the two "
               "builds gave identical outputs, in times within the band.");
    JB_EACH (reason, record->reasons)
        note(self, *reason);
    record->reasons = (jb_strings){0};
    record->verdict = "pass";
}

bool jb_duel_run(jb_station *station, const jb_bound *bound, const jb_side *side, bool doubtful,
                 jb_result *result, int64_t seed, jb_error *error)
{
    duel self = {{station}, &station->arena, result, result->parity};
    if (side->relocatable) {
        note(&self, "It was not run: nvcc's side is relocatable code that is yet to be linked.");
        return true;
    }
    if (!take_same_parameters(bound->binary, side->binary)) {
        fail(&self, "It cannot be run: the two builds take different parameters.");
        return true;
    }
    size_t doubts = self.record->reasons.count;
    bool ok = jb_trial_start(&self.trial, &bound->job->measure, result->id, seed, error) &&
              hold(&self, bound, side, error);
    if (ok && doubtful && self.record->reasons.count == doubts && behave_alike(&self, bound->job))
        dispel_doubts(&self);
    jb_arena_free(&self.trial.arena);
    return ok;
}
