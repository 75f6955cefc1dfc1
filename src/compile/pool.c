// A thread for each job takes builds from one queue.
#include "compile/pool.h"

#include <pthread.h>

#include "base/interrupt.h"
#include "base/mutex.h"
#include "base/wire.h"
#include "compile/builder.h"
#include "compile/choice.h"

typedef struct job {
    jb_pool *pool;
    pthread_t thread;
    jb_bench bench;
} job;

struct jb_pool {
    jb_builder *builder;
    atomic_bool closing;

    jb_mutex lock; // guards the rest
    jb_condition submitted, finished;
    jb_arena arena;
    job *jobs;
    size_t job_count, most_jobs;
    jb_map builds, texts, waiting; // the last counts the builds of a family that have not started
    jb_map variants;
    JB_LIST(jb_choice_of_compiler *) choices;
    JB_LIST(jb_build *) queue, urgent;
    size_t next, unfinished;
};

static void advance_choice(jb_pool *pool, jb_choice_of_compiler *choice);

// Of the builds that could share a precompiled header with this one. The lock is held.
static size_t *count_waiting(jb_pool *pool, const jb_request *request)
{
    jb_hash family = request->source.hash;
    jb_hash_add_strings(&family, request->flags);
    jb_hash_add_string(&family, request->arch.name);
    jb_hash_add_string(&family, request->toolkit);
    size_t *count = jb_map_get(&pool->waiting, family);
    if (!count)
        jb_map_put(&pool->arena, &pool->waiting, family, count = JB_NEW(&pool->arena, size_t));
    return count;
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

// The lock is held, but not while it compiles.
static void run_build(job *self, jb_build *build)
{
    jb_pool *pool = self->pool;
    size_t alike = --*count_waiting(pool, &build->request) / pool->most_jobs;
    build->started = true;
    if (build->wanted == 0) {
        jb_map_put(&pool->arena, &pool->builds, jb_request_identity(&build->request), NULL);
        pool->unfinished--;
        return;
    }
    jb_mutex_unlock(&pool->lock);
    const jb_binary *binary =
        jb_builder_obtain(pool->builder, &self->bench, &build->request, alike);
    jb_mutex_lock(&pool->lock);
    // What an interrupt cut short is no verdict on the code.
    if (jb_interrupt_pending() || pool->closing)
        return;
    build->binary = binary;
    JB_EACH (choice, pool->choices)
        advance_choice(pool, *choice);
    pool->unfinished--;
}

static void *run_job(void *argument)
{
    job *self = argument;
    jb_pool *pool = self->pool;
    jb_mutex_lock(&pool->lock);
    for (jb_build *build; (build = take_build(pool));) {
        run_build(self, build);
        jb_condition_broadcast(&pool->finished);
    }
    jb_mutex_unlock(&pool->lock);
    JB_EACH (worker, self->bench.workers)
        jb_worker_stop(worker);
    return NULL;
}

jb_pool *jb_pool_create(const jb_pool_options *options)
{
    jb_arena arena = {0};
    jb_pool *pool = JB_NEW(&arena, jb_pool);
    size_t most_jobs = (size_t)(options->jobs > 0 ? options->jobs : jb_processor_count());
    *pool = (jb_pool){
        .builder = jb_builder_create(options->toolkit, !options->no_cache, &pool->closing),
        .lock = JB_MUTEX_INIT,
        .submitted = JB_CONDITION_INIT,
        .finished = JB_CONDITION_INIT,
        .jobs = JB_NEW_ARRAY(&arena, job, most_jobs),
        .most_jobs = most_jobs,
    };
    pool->arena = arena;
    return pool;
}

size_t jb_pool_jobs(const jb_pool *pool)
{
    return pool->most_jobs;
}

void jb_pool_destroy(jb_pool *pool)
{
    if (!pool)
        return;
    jb_mutex_lock(&pool->lock);
    pool->closing = true;
    jb_condition_broadcast(&pool->submitted);
    jb_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->job_count; i++)
        jb_thread_join(pool->jobs[i].thread);
    for (size_t i = 0; i < pool->job_count; i++)
        jb_arena_free(&pool->jobs[i].bench.arena);
    jb_builder_destroy(pool->builder);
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
    *added = (job){pool, .bench.number = pool->job_count};
    pool->job_count += pthread_create(&added->thread, NULL, run_job, added) == 0;
}

// The lock is held.
static jb_build *enqueue(jb_pool *pool, const jb_request *request, jb_compiler compiler)
{
    jb_request own = *request;
    own.compiler = compiler;
    jb_hash identity = jb_request_identity(&own);
    jb_build *build = jb_map_get(&pool->builds, identity);
    if (!build) {
        build = JB_NEW(&pool->arena, jb_build);
        copy_request(pool, &own, &build->request);
        jb_map_put(&pool->arena, &pool->builds, identity, build);
        JB_PUSH(&pool->arena, pool->queue, build);
        pool->unfinished++;
        ++*count_waiting(pool, request);
        add_job_if_useful(pool);
        jb_condition_signal(&pool->submitted);
    }
    build->wanted++;
    return build;
}

static void hurry(jb_pool *pool, jb_build *build)
{
    if (build && !build->started)
        JB_PUSH(&pool->arena, pool->urgent, build);
}

static void advance_choice(jb_pool *pool, jb_choice_of_compiler *choice)
{
    for (jb_build *build; (build = jb_choice_advance(&pool->arena, choice));) {
        build->by_nvcc = enqueue(pool, &build->request, JB_COMPILER_NVCC);
        if (choice->compiler != JB_COMPILER_NVCC)
            hurry(pool, build->by_nvcc);
    }
}

// The code that generates inputs and expected values is no part of the variant's race.
static jb_choice_of_compiler *find_choice(jb_pool *pool, const jb_request *request)
{
    jb_hash key = request->source.hash;
    jb_hash_add_string(&key, request->variant);
    jb_hash_add_string(&key, request->source.path);
    jb_hash_add_string(&key, request->toolkit);
    jb_hash_add_int(&key, request->appendix != NULL);
    jb_choice_of_compiler *choice = jb_map_get(&pool->variants, key);
    if (!choice) {
        choice = JB_CLONE(&pool->arena, &(jb_choice_of_compiler){JB_COMPILER_AUTO});
        jb_map_put(&pool->arena, &pool->variants, key, choice);
        JB_PUSH(&pool->arena, pool->choices, choice);
    }
    return choice;
}

static jb_build *enqueue_for_either(jb_pool *pool, const jb_request *request)
{
    jb_hash identity = jb_request_identity(request);
    jb_hash_add_string(&identity, request->variant);
    jb_build *build = jb_map_get(&pool->builds, identity);
    if (build)
        return build;
    build = JB_NEW(&pool->arena, jb_build);
    jb_map_put(&pool->arena, &pool->builds, identity, build);
    build->choice = find_choice(pool, request);
    build->by_nvrtc = enqueue(pool, request, JB_COMPILER_NVRTC);
    build->request = build->by_nvrtc->request;
    build->request.variant = jb_string_copy(&pool->arena, request->variant);
    JB_PUSH(&pool->arena, build->choice->builds, build);
    advance_choice(pool, build->choice);
    return build;
}

jb_build *jb_pool_submit(jb_pool *pool, const jb_request *request)
{
    jb_build *build;
    jb_mutex_lock(&pool->lock);
    if (request->compiler != JB_COMPILER_AUTO)
        build = enqueue(pool, request, request->compiler);
    else if (!jb_builder_toolkit(pool->builder, request)->nvcc || request->untouched)
        build = enqueue(pool, request, JB_COMPILER_NVRTC);
    else
        build = enqueue_for_either(pool, request);
    jb_mutex_unlock(&pool->lock);
    return build;
}

const jb_binary *jb_pool_peek(jb_pool *pool, const jb_build *build)
{
    jb_mutex_lock(&pool->lock);
    const jb_binary *binary = jb_choice_result(&pool->arena, (jb_build *)build);
    jb_mutex_unlock(&pool->lock);
    return binary;
}

// For one build, or for all if it is NULL.
static bool await_builds(jb_pool *pool, jb_build *build, jb_error *error)
{
    jb_mutex_lock(&pool->lock);
    if (build && build->choice)
        hurry(pool, build->by_nvcc ? build->by_nvcc : build->by_nvrtc);
    else
        hurry(pool, build);
    bool stranded = pool->unfinished > 0 && pool->job_count == 0;
    while ((build ? !jb_choice_result(&pool->arena, build) : pool->unfinished > 0) && !stranded &&
           !jb_interrupt_pending())
        jb_condition_wait(&pool->finished, &pool->lock, 0.05);
    jb_mutex_unlock(&pool->lock);
    return stranded ? JB_FAIL(error, JB_EXIT_MACHINE, "cannot start a thread to compile in")
                    : jb_interrupt_check(error);
}

bool jb_pool_wait(jb_pool *pool, jb_build *build, const jb_binary **binary, jb_error *error)
{
    if (!await_builds(pool, build, error))
        return false;
    jb_builder_note_use(pool->builder);
    *binary = build->binary;
    return (*binary)->outcome != JB_BUILD_UNAVAILABLE || build->request.optional ||
           JB_FAIL(error, JB_EXIT_MACHINE, "%s", (*binary)->message);
}

bool jb_pool_drain(jb_pool *pool, jb_error *error)
{
    return await_builds(pool, NULL, error);
}
