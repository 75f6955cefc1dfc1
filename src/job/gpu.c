#include "job/gpu.h"

#include "base/channel.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/process.h"
#include "base/scratch.h"

struct jb_gpu {
    jb_arena arena;
    int device;
    const char *cupti;
    jb_support_builds support;
    const jb_gpu_survey *survey;
    jb_worker worker;
    jb_queues queues;   // the most that any job has needed
    jb_scratch scratch; // for its workers' libraries, from the first that needs it

    bool is_used; // this worker has been asked for more than to start
    size_t parts; // of the support kernels, that this worker has
    bool opening; // the answer to JB_GPU_OPEN is still to be read
    jb_arena given_arena;
    jb_map given; // the jobs that this worker has
};

static void forget_given(jb_gpu *gpu)
{
    jb_arena_free(&gpu->given_arena);
    gpu->given = (jb_map){0};
}

static const char *lose_worker(jb_gpu *gpu)
{
    forget_given(gpu);
    gpu->is_used = false;
    gpu->parts = 0;
    const char *ending = jb_worker_stop(&gpu->worker);
    jb_scratch_remove(&gpu->scratch);
    return ending;
}

void jb_gpu_replace_worker(jb_gpu *gpu, jb_queues queues)
{
    gpu->queues = queues > gpu->queues ? queues : gpu->queues;
    lose_worker(gpu);
}

// If sending fails, waiting for the answer finds out why.
static void send_request(jb_gpu *gpu, const jb_gpu_request *request)
{
    (void)jb_channel_send(gpu->worker.channel, &jb_gpu_request_shape, request,
                          jb_clock_seconds() + jb_worker_patience());
}

static void explain_loss(jb_gpu *gpu, jb_arena *arena, jb_channel_status status,
                         const jb_gpu_reply *notice, jb_gpu_reply *reply)
{
    const char *ending = lose_worker(gpu);
    *reply =
        (jb_gpu_reply){.status = status == JB_CHANNEL_LATE ? JB_STATUS_TIMEOUT : JB_STATUS_CRASHED};
    if (status != JB_CHANNEL_LATE)
        reply->message =
            jb_string_printf(arena, "the GPU worker %s during %s", ending, notice->activity);
    else if (notice->seconds > 0)
        reply->message = jb_string_printf(
            arena,
            "%s did not finish in %.3g s and was stopped; 'measure: {timeout: ...}' sets the limit",
            notice->activity, notice->seconds);
    else
        reply->message = jb_string_printf(
            arena,
            "%s did not finish in %.3g s and was stopped; JITBENCH_WORKER_TIMEOUT sets the limit",
            notice->activity, jb_worker_patience());
}

static bool await_answer(jb_gpu *gpu, jb_arena *arena, jb_gpu_reply *reply, jb_error *error)
{
    // Lets a kernel that ends just in time get its answer through.
    const double grace = 0.1;
    jb_gpu_reply notice = {.activity = "the driver's work"};
    for (;;) {
        *reply = (jb_gpu_reply){0};
        double deadline = jb_clock_seconds() +
                          (notice.seconds > 0 ? notice.seconds + grace : jb_worker_patience());
        jb_channel_status status =
            jb_channel_receive(gpu->worker.channel, arena, &jb_gpu_reply_shape, reply, deadline);
        if (status != JB_CHANNEL_OK) {
            explain_loss(gpu, arena, status, &notice, reply);
            return jb_interrupt_check(error);
        }
        if (!reply->activity)
            break;
        notice = *reply;
    }
    if (reply->spoiled || reply->fatal)
        lose_worker(gpu);
    return !reply->fatal || JB_FAIL(error, JB_EXIT_MACHINE, "%s", reply->message);
}

// For requests whose failure is no point's fault.
static bool await_success(jb_gpu *gpu, jb_arena *arena, jb_gpu_reply *reply, jb_error *error)
{
    return await_answer(gpu, arena, reply, error) &&
           (reply->status == JB_STATUS_OK ||
            JB_FAIL(error, JB_EXIT_MACHINE, "the GPU could not be started: %s", reply->message));
}

static bool start_worker(jb_gpu *gpu, jb_gpu_verb verb, jb_error *error)
{
    static const char *const queues[] = {[JB_QUEUES_ONE] = "CUDA_DEVICE_MAX_CONNECTIONS=1",
                                         [JB_QUEUES_MOST] = "CUDA_DEVICE_MAX_CONNECTIONS=32"};
    // With blocking launches the gate could never be opened in time.
    const char *const environment[] = {"CUDA_LAUNCH_BLOCKING=0", queues[gpu->queues], NULL};
    if (!jb_worker_start(&gpu->worker, JB_GPU_WORKER_ROLE, jb_strings_of(environment), error))
        return false;
    send_request(gpu, &(jb_gpu_request){.verb = verb, .device = gpu->device, .cupti = gpu->cupti});
    gpu->opening = true;
    return true;
}

bool jb_gpu_open(int device, const char *cupti, jb_queues queues, jb_gpu **result, jb_error *error)
{
    jb_arena arena = {0};
    jb_gpu *gpu = *result = JB_NEW(&arena, jb_gpu);
    *gpu = (jb_gpu){.arena = arena, .device = device, .cupti = cupti, .queues = queues};
    return start_worker(gpu, JB_GPU_OPEN, error);
}

void jb_gpu_let_go(jb_gpu *gpu)
{
    jb_worker_kill(&gpu->worker);
}

void jb_gpu_close(jb_gpu *gpu, bool gently)
{
    if (!gpu)
        return;
    jb_worker_dismiss(&gpu->worker, gently ? jb_worker_patience() : 0);
    forget_given(gpu);
    jb_scratch_remove(&gpu->scratch);
    jb_arena_free(&gpu->arena);
}

static bool try_to_ready(jb_gpu *gpu, size_t parts, jb_gpu_reply *reply, jb_error *error)
{
    if (!gpu->worker.pid && !start_worker(gpu, JB_GPU_OPEN, error))
        return false;
    if (gpu->opening) {
        gpu->opening = false;
        if (!await_success(gpu, &gpu->arena, reply, error))
            return false;
        gpu->survey = reply->survey;
    }
    if (parts <= gpu->parts)
        return true;
    jb_bytes images[JB_SUPPORT_PARTS];
    if (!jb_support_await(&gpu->support, parts, images, error))
        return false;
    gpu->parts = parts;
    send_request(gpu, &(jb_gpu_request){.verb = JB_GPU_START, .support = {images, parts, 0}});
    return await_success(gpu, &gpu->arena, reply, error);
}

// For work that is no point's: a worker that was killed in it must not end the whole run.
static bool deserves_another_try(const jb_gpu_reply *reply)
{
    bool killed = reply->status == JB_STATUS_CRASHED && !jb_interrupt_pending() &&
                  jb_worker_loss_may_pass(reply->message);
    if (killed)
        jb_warn("%s, so it was started again", reply->message);
    return killed;
}

static bool make_ready(jb_gpu *gpu, size_t parts, jb_error *error)
{
    jb_gpu_reply reply = {0};
    return try_to_ready(gpu, parts, &reply, error) ||
           (deserves_another_try(&reply) && try_to_ready(gpu, parts, &reply, error));
}

bool jb_gpu_describe(jb_gpu *gpu, const jb_gpu_survey **survey, jb_error *error)
{
    if (gpu->opening && !make_ready(gpu, 0, error))
        return false;
    *survey = gpu->survey;
    return true;
}

bool jb_gpu_start(jb_gpu *gpu, const jb_support_builds *support, jb_error *error)
{
    gpu->support = *support;
    return make_ready(gpu, JB_SUPPORT_FOR_OUTPUTS, error);
}

static bool has_library(jb_jobs jobs)
{
    JB_EACH (each, jobs)
        for (const jb_job *job = *each; job; job = job->oracle)
            JB_EACH (module, job->modules)
                if (module->is_library)
                    return true;
    return false;
}

static size_t count_parts_needed(jb_jobs jobs)
{
    JB_EACH (each, jobs)
        for (const jb_job *job = *each; job; job = job->oracle)
            JB_EACH (buffer, job->buffers)
                if (jb_buffer_is_output(buffer))
                    return JB_SUPPORT_PARTS;
    return JB_SUPPORT_FOR_OUTPUTS;
}

static jb_queues queues_needed(const jb_job *job)
{
    if (job->measure.streams > JB_USUAL_QUEUES)
        return JB_QUEUES_MOST;
    bool is_plain = job->measure.streams == 1 && job->measure.copies == JB_COPIES_NONE &&
                    !has_library((jb_jobs){&job, 1, 0});
    JB_EACH (step, job->steps)
        is_plain &= step->kind == JB_STEP_KERNEL || step->kind == JB_STEP_FILL;
    return is_plain ? JB_QUEUES_ONE : JB_QUEUES_USUAL;
}

static bool ask(jb_gpu *gpu, jb_arena *arena, jb_gpu_request request, jb_jobs jobs,
                jb_gpu_reply *reply, jb_error *error)
{
    // A worker has nothing to say between requests, so if its channel is readable it has died idle.
    if (gpu->worker.pid && jb_channel_await(gpu->worker.channel, 0) == JB_CHANNEL_OK)
        lose_worker(gpu);
    JB_EACH (job, jobs)
        if (queues_needed(*job) > gpu->queues)
            jb_gpu_replace_worker(gpu, queues_needed(*job));
    // A worker's first CUDA runtime starts before anything else; see JB_STARTING_RUNTIME.
    bool needs_folder = has_library(jobs);
    if (needs_folder && !gpu->scratch.path && gpu->is_used)
        lose_worker(gpu);
    if (!make_ready(gpu, count_parts_needed(jobs), error))
        return false;
    if (needs_folder && !gpu->scratch.path && !jb_scratch_create(&gpu->arena, &gpu->scratch, error))
        return false;
    gpu->is_used = true;
    request.folder = gpu->scratch.path;
    jb_arena scratch = {0};
    JB_EACH (job, jobs) {
        if (!jb_map_get(&gpu->given, (*job)->key))
            JB_PUSH(&scratch, request.jobs, **job);
        jb_map_put(&gpu->given_arena, &gpu->given, (*job)->key, gpu);
        JB_PUSH(&scratch, request.order, (*job)->key);
    }
    send_request(gpu, &request);
    jb_arena_free(&scratch);
    return await_answer(gpu, arena, reply, error);
}

static bool needs_new_worker(jb_gpu_verb verb, const jb_gpu_reply *reply)
{
    if (verb == JB_GPU_CHOOSE_TIMER)
        return deserves_another_try(reply);
    bool is_stuck =
        reply->status == JB_STATUS_TIMEOUT && jb_string_starts(reply->message, JB_STARTING_RUNTIME);
    if (is_stuck)
        jb_trace("the CUDA runtime was stuck");
    return is_stuck;
}

bool jb_gpu_ask(jb_gpu *gpu, jb_arena *arena, jb_gpu_request request, jb_jobs jobs,
                jb_gpu_reply *reply, jb_error *error)
{
    return ask(gpu, arena, request, jobs, reply, error) &&
           (!needs_new_worker(request.verb, reply) || ask(gpu, arena, request, jobs, reply, error));
}

bool jb_gpu_execute(jb_gpu *gpu, jb_arena *arena, jb_gpu_verb verb, const jb_job *job,
                    jb_gpu_reply *reply, jb_error *error)
{
    return jb_gpu_ask(gpu, arena, (jb_gpu_request){.verb = verb}, (jb_jobs){&job, 1, 0}, reply,
                      error);
}

bool jb_gpu_forget(jb_gpu *gpu, jb_error *error)
{
    jb_arena scratch = {0};
    jb_gpu_reply reply;
    bool ok =
        gpu->given.count == 0 || jb_gpu_ask(gpu, &scratch, (jb_gpu_request){.verb = JB_GPU_FORGET},
                                            (jb_jobs){0}, &reply, error);
    forget_given(gpu);
    jb_arena_free(&scratch);
    return ok;
}

bool jb_gpu_survey_machine(jb_arena *arena, const char *cupti, const jb_gpu_survey **survey,
                           jb_error *error)
{
    jb_gpu gpu = {.cupti = cupti};
    jb_gpu_reply reply = {0};
    bool ok = start_worker(&gpu, JB_GPU_SURVEY, error) && await_success(&gpu, arena, &reply, error);
    lose_worker(&gpu);
    *survey = reply.survey ? reply.survey : JB_NEW(arena, jb_gpu_survey);
    return ok;
}
