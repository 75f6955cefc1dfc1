#include "probe/probe.h"

#include <math.h>

#include "probe/catalogue.h"
#include "report/words.h"
#include "trial/record.h"
#include "trial/trial.h"

const char *const jb_probe_specs[] = {"probe/fma_peak.yaml", "probe/timer_floor.yaml", NULL};

static bool has_word(jb_settings settings, const char *name, const char *word)
{
    return jb_value_equal(jb_settings_get(settings, name), jb_value_word(word));
}

// The events' floor must never be shown as CUPTI's.
static void skip_absent_timer(jb_arena *arena, jb_result *result)
{
    if (result->status == JB_STATUS_OK && has_word(result->sizes, "timer", "cupti") &&
        !has_word(result->measure, "timer", "cupti"))
        jb_record_status(arena, result, JB_STATUS_SKIPPED,
                         "CUPTI does not work here; the warning says why");
}

static jb_result *plan_result(jb_arena *arena, const jb_probe_problem *problem, const char *variant)
{
    jb_hash id = jb_hash_of_string(problem->spec);
    jb_hash_add_string(&id, variant);
    JB_EACH (size, problem->sizes)
        jb_hash_add_string(&id, jb_value_text(arena, size->value));
    return JB_CLONE(arena, (&(jb_result){.id = jb_hash_text(arena, id, JB_ID_DIGITS),
                                         .spec = problem->spec,
                                         .variant = variant,
                                         .sizes = problem->sizes,
                                         .rank = jb_rank_names[JB_RANK_TIME]}));
}

// Nothing is being tuned, so each is compared with the first and none is named the best.
static bool measure(const jb_sweep_means *means, jb_probe_problem *problem, jb_error *error)
{
    jb_trial trial = {means->station};
    bool ok = jb_trial_start(&trial, &problem->points.items->job.measure, problem->spec,
                             means->results->environment.seed, error);
    JB_EACH (point, problem->points) {
        jb_entry entry = {.job = &point->job,
                          .result = plan_result(means->arena, problem, point->variant),
                          .metrics = point->metrics,
                          .is_baseline = point == problem->points.items};
        JB_PUSH(means->arena, means->results->points, entry.result);
        ok = ok && jb_trial_verify(jb_trial_add(&trial, entry), error);
    }
    ok = ok && jb_trial_settle(&trial, error);
    // The peak is the DRAM's, which says nothing of the bus or of a small copy.
    JB_EACH (entry, trial.entries) {
        jb_rates_record *rates = (*entry)->result->rates;
        bool within_device = (*entry)->job->measure.span == JB_SPAN_GPU;
        if (rates && !(within_device &&
                       jb_is_beyond_l2((*entry)->metrics.bytes, means->station->description)))
            rates->percent_of_peak = NAN;
    }
    jb_arena_free(&trial.arena);
    return ok;
}

static void note_share(const jb_sweep_means *means, const char *what, double rate, double peak,
                       const char *unit)
{
    jb_arena *arena = means->arena;
    if (!isnan(rate / peak))
        JB_PUSH(arena, means->results->notes,
                jb_string_printf(arena, "%s %s %s: %.0f%% of the theoretical %s.", what,
                                 jb_words_figure(arena, rate), unit, 100 * rate / peak,
                                 jb_words_figure(arena, peak)));
}

static void note_peaks(const jb_sweep_means *means, jb_sweep_points kernels)
{
    const jb_environment_record *environment = &means->results->environment;
    double largest_copy = NAN, fp32 = NAN;
    JB_EACH (result, means->results->points)
        if ((*result)->rates && !isnan((*result)->rates->percent_of_peak))
            largest_copy = (*result)->rates->gb_per_s;
    JB_EACH (point, kernels)
        if (point->result->rates && has_word(point->result->sizes, "precision", "fp32"))
            fp32 = point->result->rates->gflop_per_s;
    note_share(means, "A copy within the device reads and writes", largest_copy,
               environment->peak_gb_per_s, "GB/s");
    note_share(means, "FP32 multiply-adds reach", fp32, environment->peak_gflop_per_s, "GFLOP/s");
}

bool jb_probe_run(jb_sweep *sweep, jb_error *error)
{
    bool ok = jb_sweep_run(sweep, error);
    jb_sweep_means means = jb_sweep_lend(sweep);
    jb_sweep_points kernels = jb_sweep_list(sweep);
    JB_EACH (point, kernels)
        skip_absent_timer(means.arena, point->result);
    // CUPTI adds to the cost of every driver call, so latencies need a worker that never loaded it.
    if (!ok || !jb_sweep_start_gpu(sweep, true, error))
        return false;
    jb_probe_problems problems = jb_probe_catalogue(means.arena);
    JB_EACH (problem, problems)
        if (!measure(&means, problem, error))
            return false;
    // Nothing says what a latency should be, so a delay cannot be told from the times themselves.
    if (means.station->logbook->shared)
        jb_logbook_warn(
            means.station->logbook,
            "another process holds this GPU; unless it is idle, these figures understate the "
            "machine. nvidia-smi shows it, and --device picks another GPU");
    note_peaks(&means, kernels);
    return true;
}
