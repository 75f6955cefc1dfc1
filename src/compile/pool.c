// A thread for each job looks a build up in the cache, or else hands it to its worker and waits.
#include "compile/pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/channel.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/mutex.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/wire.h"
#include "compile/cache.h"
#include "compile/headers.h"
#include "compile/worker.h"

struct jb_build {
    jb_request request;
    jb_hash identity;
    bool started;
    const jb_binary *binary;
};

typedef struct job {
    jb_pool *pool;
    pthread_t thread;
    jb_arena arena; // holds the binaries that it made
    jb_worker worker;
} job;

struct jb_pool {
    const jb_toolkit *toolkit;
    jb_cache *cache; // NULL when bypassed
    struct {
        jb_hash hash;
        bool known;
    } toolchains[JB_TOOLCHAIN_COUNT];
    atomic_bool closing;

    jb_mutex lock; // guards from here to `unfinished`
    jb_condition submitted, finished;
    jb_arena arena;
    job *jobs;
    size_t job_count, most_jobs;
    jb_map builds, texts, waiting; // the last counts the builds of a family that have not started
    JB_LIST(jb_build *) queue, urgent;
    size_t next, unfinished;

    jb_mutex scan_lock; // guards the rest
    jb_arena scan_arena;
    jb_map scans;
    jb_scratch scratch;
};

static const jb_headers *find_headers(jb_pool *pool, const jb_request *request)
{
    jb_hash question = jb_headers_question(request);
    jb_mutex_lock(&pool->scan_lock);
    jb_headers *headers = jb_map_get(&pool->scans, question);
    if (!headers) {
        headers = JB_NEW(&pool->scan_arena, jb_headers);
        *headers = jb_headers_scan(&pool->scan_arena, pool->toolkit, request);
        jb_map_put(&pool->scan_arena, &pool->scans, question, headers);
    }
    jb_mutex_unlock(&pool->scan_lock);
    return headers;
}

// NULL if there is no place for temporary files; only some builds need one.
static const char *scratch_folder(job *self, jb_arena *arena)
{
    jb_pool *pool = self->pool;
    jb_error ignored;
    jb_mutex_lock(&pool->scan_lock);
    bool exists =
        pool->scratch.path || jb_scratch_create(&pool->scan_arena, &pool->scratch, &ignored);
    const char *own =
        exists ? jb_string_printf(arena, "%s/%td", pool->scratch.path, self - pool->jobs) : NULL;
    jb_mutex_unlock(&pool->scan_lock);
    return own;
}

static bool start_worker(job *self, jb_error *error)
{
    // The compiler allocates and frees tens of megabytes for each build. Keeping them, in huge
    // pages, spares it most of its page faults.
    static const char *const tuning[] = {
        "GLIBC_TUNABLES=glibc.malloc.trim_threshold=1073741824:glibc.malloc.mmap_threshold="
        "33554432:"
        "glibc.malloc.top_pad=33554432:glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000",
        NULL};
    return self->worker.pid ||
           jb_worker_start(&self->worker, JB_COMPILE_WORKER_ROLE,
                           jb_environment_get("GLIBC_TUNABLES") ? (jb_strings){0}
                                                                : jb_strings_of(tuning),
                           error);
}

// Of the builds that could share a precompiled header with this one. The lock is held.
static size_t *count_waiting(jb_pool *pool, const jb_request *request)
{
    jb_hash family = request->source.hash;
    jb_hash_add_strings(&family, request->flags);
    jb_hash_add_string(&family, request->arch.name);
    size_t *count = jb_map_get(&pool->waiting, family);
    if (!count)
        jb_map_put(&pool->arena, &pool->waiting, family, count = JB_NEW(&pool->arena, size_t));
    return count;
}

static size_t forecast_alike(jb_pool *pool, const jb_request *request)
{
    jb_mutex_lock(&pool->lock);
    size_t share = *count_waiting(pool, request) / pool->most_jobs;
    jb_mutex_unlock(&pool->lock);
    return share;
}

static jb_channel_status exchange(job *self, const jb_request *request, double deadline,
                                  jb_binary *binary)
{
    jb_arena arena = {0};
    jb_compile_order order = {*self->pool->toolkit, *request, scratch_folder(self, &arena),
                              forecast_alike(self->pool, request)};
    jb_channel_status status =
        jb_channel_send(self->worker.channel, &jb_compile_order_shape, &order, deadline);
    jb_arena_free(&arena);
    if (status == JB_CHANNEL_OK)
        status = jb_channel_await_unless(self->worker.channel, deadline, &self->pool->closing);
    return status != JB_CHANNEL_OK
               ? status
               : jb_channel_receive(self->worker.channel, &self->arena, &jb_binary_shape, binary,
                                    jb_clock_seconds() + jb_worker_patience());
}

// Says whether the worker died.
static bool try_worker(job *self, const jb_request *request, jb_binary *binary)
{
    jb_error error;
    *binary = (jb_binary){0};
    if (!start_worker(self, &error)) {
        *binary = (jb_binary){.outcome = JB_BUILD_UNAVAILABLE,
                              .log = "",
                              .message = jb_string_copy(&self->arena, error.message)};
        return false;
    }
    jb_channel_status status =
        exchange(self, request, jb_clock_seconds() + jb_worker_patience(), binary);
    if (status == JB_CHANNEL_OK)
        return false;
    const char *ending = jb_worker_stop(&self->worker);
    *binary = (jb_binary){.outcome = JB_BUILD_REJECTED, .log = ""};
    binary->message = status == JB_CHANNEL_LATE
                          ? jb_string_printf(&self->arena,
                                             "the compiler did not finish in %g s and was stopped; "
                                             "JITBENCH_WORKER_TIMEOUT sets that limit",
                                             jb_worker_patience())
                          : jb_string_printf(&self->arena, "the compile worker %s", ending);
    return status == JB_CHANNEL_CLOSED;
}

// Many points may depend on one build, so it is blamed only for a death that it causes again.
static void compile_in_worker(job *self, const jb_request *request, jb_binary *binary)
{
    if (!try_worker(self, request, binary))
        return;
    const char *first_loss = binary->message;
    if (!try_worker(self, request, binary) && !jb_interrupt_pending())
        jb_warn("%s, so a build of %s was started again", first_loss, request->source.path);
}

static const jb_binary *obtain(job *self, const jb_build *build)
{
    jb_pool *pool = self->pool;
    jb_binary *binary = JB_NEW(&self->arena, jb_binary);
    const jb_headers *headers = pool->cache ? find_headers(pool, &build->request) : NULL;
    bool cacheable =
        headers && headers->complete && pool->toolchains[build->request.compiler].known;
    jb_hash key = build->identity;
    if (cacheable) {
        jb_hash_add_hash(&key, pool->toolchains[build->request.compiler].hash);
        jb_hash_add_hash(&key, headers->hash);
        if (jb_cache_load(pool->cache, key, &self->arena, binary))
            return binary;
    }
    compile_in_worker(self, &build->request, binary);
    // A rejection may come of a passing lack of memory, so it is never kept.
    if (cacheable && (binary->outcome == JB_BUILD_OK || binary->outcome == JB_BUILD_TOO_LARGE) &&
        jb_headers_unchanged(headers))
        jb_cache_store(pool->cache, key, binary);
    return binary;
}

// NULL once the pool is closing. The lock is held.
static jb_build *take_build(jb_pool *pool)
{
    while (!pool->closing && !jb_interrupt_pending()) {
        jb_build *build = NULL;
        if (pool->urgent.count > 0)
            build = pool->urgent.items[--pool->urgent.count];
        else if (pool->next < pool->queue.count)
            build = pool->queue.items[pool->next++];
        if (!build)
            jb_condition_wait(&pool->submitted, &pool->lock, 1);
        else if (!build->started)
            return build;
    }
    return NULL;
}

static void *run_job(void *argument)
{
    job *self = argument;
    jb_pool *pool = self->pool;
    jb_mutex_lock(&pool->lock);
    for (jb_build *build; (build = take_build(pool));) {
        build->started = true;
        --*count_waiting(pool, &build->request);
        jb_mutex_unlock(&pool->lock);
        const jb_binary *binary = obtain(self, build);
        jb_mutex_lock(&pool->lock);
        // What an interrupt cut short is no verdict on the code.
        if (!jb_interrupt_pending()) {
            build->binary = binary;
            pool->unfinished--;
        }
        jb_condition_broadcast(&pool->finished);
    }
    jb_mutex_unlock(&pool->lock);
    jb_worker_stop(&self->worker);
    return NULL;
}

static void identify_toolchains(jb_pool *pool)
{
    for (int i = 0; i < JB_TOOLCHAIN_COUNT; i++) {
        jb_hash *hash = &pool->toolchains[i].hash;
        jb_file_add_release(hash, "/proc/self/exe");
        jb_hash_add_strings(hash, pool->toolkit->include);
        pool->toolchains[i].known = jb_toolchain_of((jb_compiler)i)->identify(pool->toolkit, hash);
    }
}

jb_pool *jb_pool_create(const jb_pool_options *options)
{
    jb_arena arena = {0};
    jb_pool *pool = JB_NEW(&arena, jb_pool);
    const char *folder = options->no_cache ? NULL : jb_cache_folder(&arena);
    size_t most_jobs = (size_t)(options->jobs > 0 ? options->jobs : jb_processor_count());
    *pool = (jb_pool){
        .toolkit = options->toolkit,
        .cache = folder ? jb_cache_open(&arena, folder) : NULL,
        .lock = JB_MUTEX_INIT,
        .scan_lock = JB_MUTEX_INIT,
        .submitted = JB_CONDITION_INIT,
        .finished = JB_CONDITION_INIT,
        .jobs = JB_NEW_ARRAY(&arena, job, most_jobs),
        .most_jobs = most_jobs,
    };
    pool->arena = arena;
    identify_toolchains(pool);
    return pool;
}

void jb_pool_destroy(jb_pool *pool)
{
    if (!pool)
        return;
    jb_mutex_lock(&pool->lock);
    pool->closing = true;
    jb_condition_broadcast(&pool->submitted);
    jb_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->job_count; i++) {
        jb_thread_join(pool->jobs[i].thread);
        jb_arena_free(&pool->jobs[i].arena);
    }
    if (pool->cache)
        jb_cache_trim(pool->cache);
    jb_scratch_remove(&pool->scratch);
    jb_arena_free(&pool->scan_arena);
    jb_arena_free(&pool->arena);
}

// Thousands of builds may share one long source, so that is kept once.
static void copy_request(jb_pool *pool, const jb_request *request, jb_request *copy)
{
    char *text = jb_map_get(&pool->texts, request->source.hash);
    if (!text) {
        text = jb_string_copy(&pool->arena, request->source.text);
        jb_map_put(&pool->arena, &pool->texts, request->source.hash, text);
    }
    jb_request bare = *request;
    bare.source.text = NULL;
    jb_wire_copy(&pool->arena, &jb_request_shape, &bare, copy);
    copy->source.text = text;
}

// If a thread cannot start, the others do its share; with none at all, waiting fails.
static void add_job_if_useful(jb_pool *pool)
{
    if (pool->job_count == pool->most_jobs || pool->job_count >= pool->unfinished)
        return;
    job *added = &pool->jobs[pool->job_count];
    added->pool = pool;
    pool->job_count += pthread_create(&added->thread, NULL, run_job, added) == 0;
}

jb_build *jb_pool_submit(jb_pool *pool, const jb_request *request)
{
    jb_hash identity = jb_request_identity(request);
    jb_mutex_lock(&pool->lock);
    jb_build *build = jb_map_get(&pool->builds, identity);
    if (!build) {
        build = JB_NEW(&pool->arena, jb_build);
        build->identity = identity;
        copy_request(pool, request, &build->request);
        jb_map_put(&pool->arena, &pool->builds, identity, build);
        JB_PUSH(&pool->arena, pool->queue, build);
        pool->unfinished++;
        ++*count_waiting(pool, request);
        add_job_if_useful(pool);
        jb_condition_broadcast(&pool->submitted);
    }
    jb_mutex_unlock(&pool->lock);
    return build;
}

const jb_binary *jb_pool_peek(jb_pool *pool, const jb_build *build)
{
    jb_mutex_lock(&pool->lock);
    const jb_binary *binary = build->binary;
    jb_mutex_unlock(&pool->lock);
    return binary;
}

// For one build, or for all if it is NULL.
static bool await_builds(jb_pool *pool, jb_build *build, jb_error *error)
{
    jb_mutex_lock(&pool->lock);
    if (build && !build->started)
        JB_PUSH(&pool->arena, pool->urgent, build);
    bool stranded = pool->unfinished > 0 && pool->job_count == 0;
    while ((build ? !build->binary : pool->unfinished > 0) && !stranded && !jb_interrupt_pending())
        jb_condition_wait(&pool->finished, &pool->lock, 0.05);
    jb_mutex_unlock(&pool->lock);
    return stranded ? JB_FAIL(error, JB_EXIT_MACHINE, "cannot start a thread to compile in")
                    : jb_interrupt_check(error);
}

bool jb_pool_wait(jb_pool *pool, jb_build *build, const jb_binary **binary, jb_error *error)
{
    if (!await_builds(pool, build, error))
        return false;
    *binary = build->binary;
    return (*binary)->outcome != JB_BUILD_UNAVAILABLE ||
           JB_FAIL(error, JB_EXIT_MACHINE, "%s", (*binary)->message);
}

bool jb_pool_drain(jb_pool *pool, jb_error *error)
{
    return await_builds(pool, NULL, error);
}
