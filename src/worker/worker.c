#include "worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/wire.h"
#include "worker/collect/collectors.h"
#include "worker/library.h"
#include "worker/startup.h"
#include "worker/timers/timing.h"
#include "worker/verify/verify.h"

typedef struct worker {
    jb_session session;
    jb_arena jobs_arena;
    jb_map by_key;
    jb_stages stages;
    jb_error context_fault; // its message is empty if the context was made
    int printed;            // stands in for stdout, where kernels' printf goes
} worker;

static void accept_jobs(worker *self, const jb_gpu_request *request)
{
    JB_EACH (given, request->jobs) {
        jb_job *job = JB_NEW(&self->jobs_arena, jb_job);
        jb_wire_copy(&self->jobs_arena, &jb_job_shape, given, job);
        jb_stage *stage = JB_NEW(&self->jobs_arena, jb_stage);
        *stage = jb_stage_make(job, jb_job_calls_host(job) ? "the host function" : "the kernel");
        jb_map_put(&self->jobs_arena, &self->by_key, job->key, stage);
        JB_PUSH(&self->jobs_arena, self->stages, stage);
    }
}

static bool forget_jobs(worker *self)
{
    JB_EACH (stage, self->stages)
        if (!jb_stage_release(&self->session, *stage))
            return false;
    jb_arena_free(&self->jobs_arena);
    self->by_key = (jb_map){0};
    self->stages = (jb_stages){0};
    return jb_timing_forget(&self->session) && jb_store_clear(&self->session) &&
           jb_host_libraries_review(&self->session);
}

// A file of fixed size takes what kernels print: the first of it is shown, and the rest is lost
// instead of flooding the terminal or memory.
enum { MOST_PRINTED = 400 };

static bool divert_printing(worker *self)
{
    self->printed = memfd_create("printed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return self->printed >= 0 && ftruncate(self->printed, 1 << 16) == 0 &&
           fcntl(self->printed, F_ADD_SEALS, F_SEAL_GROW) == 0 &&
           dup2(self->printed, STDOUT_FILENO) >= 0;
}

// Forgets what was printed, after making a warning of it if that is wanted.
static void take_printed(worker *self, bool warn)
{
    jb_session *session = &self->session;
    (void)fflush(stdout); // it fails once the file is full
    clearerr(stdout);
    off_t size = lseek(self->printed, 0, SEEK_CUR);
    char text[MOST_PRINTED + 1] = "";
    if (size <= 0 || lseek(self->printed, 0, SEEK_SET) != 0 || !warn ||
        pread(self->printed, text, size < MOST_PRINTED ? (size_t)size : MOST_PRINTED, 0) < 0)
        return;
    JB_PUSH(&session->request, session->reply.warnings,
            jb_string_printf(
                &session->request, "the kernel prints, which slows it; --once shows all of it: %s",
                jb_string_printable(&session->request, jb_string_trim(&session->request, text))));
}

static bool execute(worker *self, const jb_gpu_request *request, jb_stage *stage)
{
    jb_session *session = &self->session;
    bool once = request->verb == JB_GPU_ONCE;
    if (once && dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return jb_session_fail_fatally(session, strerror(errno));
    bool ok = request->verb == JB_GPU_RECHECK
                  ? jb_stage_recheck(session, stage, request->executions, request->seconds)
                  : jb_stage_verify(session, stage, once);
    session->reply.findings = stage->history.findings;
    return ok;
}

static const struct {
    jb_collect_fn *collect;
    bool follows_samples; // else it runs only when asked for
} collectors[JB_COLLECTOR_COUNT] = {
    [JB_COLLECT_CONDITIONS] = {jb_collect_conditions, true},
    [JB_COLLECT_ENERGY] = {jb_collect_energy, false},
    [JB_COLLECT_COUNTERS] = {jb_collect_counters, false},
};

static bool sample(jb_session *session, jb_timer timer, jb_stages order)
{
    bool ok = jb_timing_sample(session, timer, order);
    for (size_t i = 0; ok && i < JB_COLLECTOR_COUNT; i++)
        ok = !collectors[i].follows_samples || collectors[i].collect(session, *JB_LAST(order));
    return ok;
}

static bool collect(jb_session *session, jb_collector collector, jb_stage *stage)
{
    session->store.turn++;
    return jb_timing_stop_tracing(session) && jb_stage_place(session, stage) &&
           jb_stage_execute(session, stage, (jb_start){0}) &&
           collectors[collector].collect(session, stage);
}

static bool handle(worker *self, const jb_gpu_request *request)
{
    jb_session *session = &self->session;
    accept_jobs(self, request);
    session->library_folder = request->folder;
    session->metrics = request->metrics;
    jb_stages order = {0};
    JB_EACH (key, request->order)
        JB_PUSH(&session->request, order, jb_map_get(&self->by_key, *key));
    if (*self->context_fault.message)
        return jb_session_fail_fatally(session, self->context_fault.message);

    JB_EACH (stage, order)
        if (!jb_host_libraries_start(session, (*stage)->job))
            return false;

    switch (request->verb) {
    case JB_GPU_SURVEY: return jb_startup_survey(session, request);
    case JB_GPU_OPEN: return jb_startup_open(session, request);
    case JB_GPU_START: return jb_startup_load_support(session, request);
    case JB_GPU_CHOOSE_TIMER:
        return jb_timing_choose(session, request->timer, &session->reply.timer);
    case JB_GPU_VERIFY:
    case JB_GPU_RECHECK:
    case JB_GPU_ONCE: return order.count == 1 && execute(self, request, order.items[0]);
    case JB_GPU_SAMPLE: return order.count > 0 && sample(session, request->timer, order);
    case JB_GPU_COLLECT:
        return order.count == 1 && collect(session, request->collector, order.items[0]);
    case JB_GPU_FORGET: return forget_jobs(self);
    }
    return false;
}

static bool serve_one(worker *self)
{
    jb_session *session = &self->session;
    jb_gpu_request request = {0};
    if (jb_channel_receive(session->channel, &session->request, &jb_gpu_request_shape, &request,
                           INFINITY) != JB_CHANNEL_OK)
        return false;
    session->reply = (jb_gpu_reply){.status = JB_STATUS_OK};
    session->activity = "the driver's work";
    bool ok = handle(self, &request);
    if (!ok && session->reply.status == JB_STATUS_OK)
        jb_session_fail_fatally(session, "the GPU worker was sent a request that it cannot serve");
    take_printed(self, request.verb == JB_GPU_VERIFY);
    if (jb_channel_send(session->channel, &jb_gpu_reply_shape, &session->reply, INFINITY) !=
        JB_CHANNEL_OK)
        return false;
    if (ok && request.verb == JB_GPU_OPEN && !jb_startup_make_context(session))
        jb_error_set(&self->context_fault, JB_EXIT_MACHINE,
                     "the GPU cannot be used: %s; nvidia-smi shows whether another process fills "
                     "or holds it",
                     session->reply.message);
    return true;
}

int jb_gpu_worker_serve(int channel)
{
    // It lasts as long as the process, whose end frees the GPU's resources faster than calls would.
    static worker self;
    self.session.channel = channel;
    if (!divert_printing(&self)) {
        jb_warn("the GPU worker cannot divert its output: %s", strerror(errno));
        return JB_EXIT_MACHINE;
    }
    while (serve_one(&self))
        jb_arena_free(&self.session.request);
    return JB_EXIT_OK;
}
