#include "worker/timers/overhead.h"

#include "stats/summary.h"
#include "worker/timers/methods.h"
#include "worker/verify/verify.h"

enum {
    TRUE_SAMPLES = 21,
    FIRST_SAMPLES = 15,
    SAMPLES_BETWEEN = 16, // of the points, between two of the small kernel
    REMEMBERED = 63,
    LEAD_UPS = 2 * (JB_CACHE_WARM + 1), // each state of the cache, with and without a graph
};

typedef struct jb_overhead {
    jb_job job;
    jb_stage stage;
    double true_us; // 0 until it is known
    struct series {
        size_t lined_up, taken, passed; // the last counts the points' samples
        double latest[REMEMBERED];
    } by_method[JB_METHOD_COUNT];
} jb_overhead;

static jb_overhead *overhead_for(const jb_session *session, const jb_stage *stage)
{
    const jb_measure *measure = &stage->job->measure;
    return &session->overheads[2 * measure->cache + measure->submit];
}

// Like most kernels it has a block on every SM. It writes zeros over the flush's own.
static void make_job(jb_session *session, const jb_measure *like, jb_job *job)
{
    jb_arena *arena = &session->lasting;
    const uint64_t parameters[] = {
        session->zeros, 16 * ((uint64_t)session->gpu.sm_count * JB_SUPPORT_BLOCK - 1), 0};
    jb_step step = {JB_STEP_FILL};
    for (size_t i = 0; i < JB_COUNT(parameters); i++)
        JB_PUSH(arena, step.call.parameters,
                (jb_parameter){{JB_CLONE(arena, &parameters[i]), sizeof *parameters}});
    JB_PUSH(arena, job->steps, step);
    job->measure = jb_measure_defaults;
    job->measure.cache = like->cache;
    job->measure.submit = like->submit;
}

static bool find_true_time(jb_session *session, jb_overhead *own)
{
    jb_batch batch = {0};
    double times[TRUE_SAMPLES];
    while (batch.order.count < TRUE_SAMPLES)
        JB_PUSH(&session->request, batch.order, &own->stage);
    if (!jb_method_select(session, JB_METHOD_TRACED) ||
        !jb_stage_execute(session, &own->stage, (jb_start){0}) ||
        !jb_method_time(session, JB_METHOD_TRACED, &batch, times))
        return false;
    own->true_us = jb_summarise(times, TRUE_SAMPLES).median;
    return true;
}

bool jb_overhead_ready(jb_session *session, jb_stages order)
{
    if (!session->overheads)
        session->overheads = JB_NEW_ARRAY(&session->lasting, jb_overhead, LEAD_UPS);
    JB_EACH (stage, order) {
        jb_overhead *own = overhead_for(session, *stage);
        if (!own->stage.job) {
            make_job(session, &(*stage)->job->measure, &own->job);
            own->stage = jb_stage_make(&own->job, "the timer's own kernel");
        }
        // It has no memory, so nothing that the store frees concerns it.
        if ((!own->stage.placed && !jb_stage_ready(session, &own->stage)) ||
            (own->true_us == 0 && !find_true_time(session, own)))
            return false;
    }
    return true;
}

void jb_overhead_line_up(jb_session *session, jb_method method, jb_stage *stage, jb_stages *order)
{
    jb_overhead *own = overhead_for(session, stage);
    struct series *series = &own->by_method[method];
    for (; series->lined_up < FIRST_SAMPLES + series->passed / SAMPLES_BETWEEN; series->lined_up++)
        JB_PUSH(&session->request, *order, &own->stage);
    series->passed++;
    JB_PUSH(&session->request, *order, stage);
}

bool jb_overhead_take(jb_session *session, jb_method method, const jb_stage *stage, double time_us)
{
    jb_overhead *own = overhead_for(session, stage);
    struct series *series = &own->by_method[method];
    if (stage == &own->stage)
        series->latest[series->taken++ % REMEMBERED] = time_us;
    return stage == &own->stage;
}

double jb_overhead_us(jb_session *session, jb_method method, const jb_stage *stage)
{
    const jb_overhead *own = overhead_for(session, stage);
    const struct series *series = &own->by_method[method];
    double median =
        jb_summarise(series->latest, series->taken < REMEMBERED ? series->taken : REMEMBERED)
            .median;
    return round(1e3 * fmax(median - own->true_us, 0)) / 1e3;
}

void jb_overhead_forget(jb_session *session)
{
    for (size_t i = 0; session->overheads && i < LEAD_UPS; i++)
        memset(session->overheads[i].by_method, 0, sizeof session->overheads[i].by_method);
}
