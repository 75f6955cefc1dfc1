#include "probe/measure.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/wire.h"
#include "measure/contest.h"
#include "trial/record.h"

// A copy shows the DRAM's bandwidth only if it moves this many times what the L2 holds.
enum { MANY_TIMES_L2 = 10 };

typedef struct entrant {
    jb_contender contender;
    size_t position; // among the problem's points
    jb_result *result;
} entrant;

typedef struct probe_run {
    jb_stopwatch stopwatch; // first, since the contest hands back only this
    jb_station *station;
    jb_arena arena;
    jb_probe_order order;
} probe_run;

static entrant *entrant_of(const jb_contender *contender)
{
    return contender->owner;
}

static jb_contender *baseline_of(const jb_contender *contender)
{
    entrant *own = entrant_of(contender), *first = own - own->position;
    return own == first || first->contender.failed ? NULL : &first->contender;
}

static bool sample(jb_stopwatch *stopwatch, jb_contenders contenders, double *times,
                   jb_error *error)
{
    probe_run *run = (probe_run *)stopwatch;
    jb_text wire = {.arena = &run->arena};
    jb_gpu_reply reply;
    run->order.samples.count = 0;
    JB_EACH (contender, contenders)
        JB_PUSH(&run->arena, run->order.samples, entrant_of(*contender)->position);
    jb_wire_write(&wire, &jb_probe_order_shape, &run->order);
    if (!jb_gpu_ask(run->station->gpu, &run->arena,
                    (jb_gpu_request){.verb = JB_GPU_PROBE, .image = {wire.data, wire.length}},
                    (jb_jobs){0}, &reply, error))
        return false;
    // Nothing says what a latency should be, so a delay cannot be told from the times themselves.
    if (reply.reading.other_processes > 0)
        jb_sweep_warn(run->station->sweep,
                      "another process holds this GPU; unless it is idle, these figures understate "
                      "the machine. nvidia-smi shows it, and --device picks another GPU");
    if (reply.status == JB_STATUS_OK) {
        memcpy(times, reply.times.items, contenders.count * sizeof *times);
        return true;
    }
    JB_EACH (contender, contenders) {
        (*contender)->failed = true;
        jb_record_status(&run->station->arena, entrant_of(*contender)->result, reply.status,
                         reply.message);
    }
    return true;
}

static double seconds(jb_stopwatch *stopwatch)
{
    (void)stopwatch;
    return jb_clock_seconds();
}

static jb_measure measure_for(const jb_probe_operation *operation, int samples)
{
    jb_measure measure = jb_measure_defaults;
    measure.cache = JB_CACHE_WARM;
    measure.samples = samples;
    measure.warmup = samples / 4;
    measure.submit = operation->graph ? JB_SUBMIT_GRAPH : JB_SUBMIT_DIRECT;
    if (operation->action == JB_PROBE_DEVICE_COPY)
        measure.timer = JB_TIMER_EVENTS;
    else
        measure.span = JB_SPAN_WALL;
    if (operation->action == JB_PROBE_UPLOAD || operation->action == JB_PROBE_DOWNLOAD)
        measure.copies = operation->pinned ? JB_COPIES_PINNED : JB_COPIES_PAGEABLE;
    return measure;
}

static jb_result *plan_result(jb_arena *arena, const jb_probe_problem *problem, const char *variant,
                              const jb_measure *measure)
{
    jb_hash id = jb_hash_of_string(problem->spec);
    jb_hash_add_string(&id, variant);
    JB_EACH (size, problem->sizes)
        jb_hash_add_string(&id, jb_value_text(arena, size->value));
    return JB_CLONE(arena, (&(jb_result){.id = jb_hash_text(arena, id, JB_ID_DIGITS),
                                         .spec = problem->spec,
                                         .variant = variant,
                                         .sizes = problem->sizes,
                                         .rank = jb_rank_names[JB_RANK_TIME],
                                         .measure = jb_measure_settings(arena, measure)}));
}

static jb_rates_record *rates_of(jb_arena *arena, const jb_probe_operation *operation,
                                 double microseconds, const jb_gpu_description *gpu)
{
    if (!operation->bytes && !operation->kernels)
        return NULL;
    // Within the device each byte is read and written, and the peak counts both.
    bool within = operation->action == JB_PROBE_DEVICE_COPY;
    double moved = (double)operation->bytes * (within ? 2 : 1);
    jb_rates_record rates = {NAN, NAN, NAN, NAN};
    if (operation->bytes)
        rates.gb_per_s = moved / microseconds / 1e3;
    else
        rates.items_per_s = 1e6 * operation->kernels / microseconds;
    if (within && moved >= (double)MANY_TIMES_L2 * gpu->l2_bytes)
        rates.percent_of_peak = 100 * rates.gb_per_s / jb_gpu_peak_gb_per_s(gpu);
    return JB_CLONE(arena, &rates);
}

static jb_versus_record *record_versus(jb_arena *arena, const jb_comparison *versus)
{
    if (!versus->rival)
        return NULL;
    jb_ratio ratio = versus->ratio;
    return JB_CLONE(arena, (&(jb_versus_record){entrant_of(versus->rival)->result->id, ratio.ratio,
                                                ratio.low, ratio.high, versus->verdict, NULL}));
}

// Nothing is being tuned, so each is compared with its baseline and none is named the best.
static void record(probe_run *run, const entrant *timed)
{
    jb_arena *arena = &run->station->arena;
    jb_result *result = timed->result;
    result->status = JB_STATUS_OK;
    result->time_us = jb_time_record_make(arena, timed->contender.samples);
    bool on_host = timed->contender.measure.span == JB_SPAN_WALL;
    result->time_us->method = jb_method_names[on_host ? JB_METHOD_HOST : JB_METHOD_EVENTS];
    result->time_us->subtracted = 0;
    result->rates = rates_of(arena, &run->order.operations.items[timed->position],
                             result->time_us->median, run->station->survey->devices.items);
    result->versus = record_versus(arena, &timed->contender.versus);
}

bool jb_probe_measure(jb_station *station, jb_bytes kernels, const jb_probe_problem *problem,
                      jb_error *error)
{
    jb_sweep *sweep = station->sweep;
    probe_run run = {.stopwatch = {sample, seconds}, .station = station, .order.kernels = kernels};
    jb_contest contest = {.arena = &run.arena,
                          .stopwatch = &run.stopwatch,
                          .random = {(uint64_t)sweep->options->seed},
                          .baseline_of = baseline_of};
    entrant *entrants = JB_NEW_ARRAY(&run.arena, entrant, problem->points.count);
    for (size_t i = 0; i < problem->points.count; i++) {
        const jb_probe_point *point = &problem->points.items[i];
        jb_measure measure = measure_for(&point->operation, problem->samples);
        entrants[i] = (entrant){{.owner = &entrants[i], .measure = measure, .work = 1},
                                i,
                                plan_result(&station->arena, problem, point->variant, &measure)};
        JB_PUSH(&run.arena, run.order.operations, point->operation);
        JB_PUSH(&sweep->arena, sweep->results.points, entrants[i].result);
        jb_contest_enter(&contest, &entrants[i].contender);
    }
    jb_contenders raced;
    bool ok = jb_contest_race(&contest, &raced, error);
    for (size_t i = 0; ok && i < raced.count; i++)
        record(&run, entrant_of(raced.items[i]));
    jb_arena_free(&run.arena);
    return ok;
}
