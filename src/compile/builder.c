#include "compile/builder.h"

#include <sys/stat.h>
#include <time.h>

#include "base/channel.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/mutex.h"
#include "base/scratch.h"
#include "base/shelf.h"
#include "base/wire.h"
#include "compile/cache.h"
#include "compile/scan.h"
#include "compile/unfold.h"
#include "compile/worker.h"

typedef struct known_toolkit {
    jb_toolkit toolkit;
    size_t number;
    jb_hash toolchains[JB_TOOLCHAIN_COUNT]; // what each one's output depends on
} known_toolkit;

struct jb_builder {
    known_toolkit usual;
    jb_cache *cache; // NULL when bypassed
    atomic_bool *closing;
    struct timespec started;
    jb_shelf images;

    jb_mutex lock; // guards the rest
    jb_arena arena;
    jb_snapshot snapshot;
    jb_map scans, toolkits;
    jb_scratch scratch;
};

static known_toolkit identify(jb_toolkit toolkit, size_t number)
{
    known_toolkit known = {toolkit, number};
    for (int i = JB_COMPILER_AUTO + 1; i < JB_TOOLCHAIN_COUNT; i++) {
        jb_file_add_release(&known.toolchains[i], "/proc/self/exe");
        jb_hash_add_strings(&known.toolchains[i], toolkit.include);
        jb_toolchain_of((jb_compiler)i)->identify(&toolkit, &known.toolchains[i]);
    }
    return known;
}

static const known_toolkit *find_toolkit(jb_builder *builder, const jb_request *request)
{
    if (!request->toolkit)
        return &builder->usual;
    jb_arena *arena = &builder->arena;
    jb_hash key = jb_hash_of_string(request->toolkit);
    jb_mutex_lock(&builder->lock);
    known_toolkit *known = jb_map_get(&builder->toolkits, key);
    if (!known) {
        known = JB_NEW(arena, known_toolkit);
        *known = identify(jb_toolkit_at(arena, jb_string_copy(arena, request->toolkit)),
                          1 + builder->toolkits.count);
        jb_map_put(arena, &builder->toolkits, key, known);
    }
    jb_mutex_unlock(&builder->lock);
    return known;
}

const jb_toolkit *jb_builder_toolkit(jb_builder *builder, const jb_request *request)
{
    return &find_toolkit(builder, request)->toolkit;
}

jb_builder *jb_builder_create(const jb_toolkit *toolkit, bool use_cache, atomic_bool *closing)
{
    jb_arena arena = {0};
    jb_builder *builder = JB_NEW(&arena, jb_builder);
    const char *folder = use_cache ? jb_cache_folder(&arena) : NULL;
    *builder = (jb_builder){identify(*toolkit, 0), folder ? jb_cache_open(&arena, folder) : NULL,
                            .closing = closing,    .images = {JB_MUTEX_INIT},
                            .lock = JB_MUTEX_INIT, .snapshot = {&builder->arena}};
    builder->arena = arena;
    (void)timespec_get(&builder->started, TIME_UTC); // if it fails, less is cached
    return builder;
}

void jb_builder_destroy(jb_builder *builder)
{
    if (builder->cache)
        jb_cache_trim(builder->cache);
    jb_shelf_free(&builder->images);
    jb_scratch_remove(&builder->scratch);
    jb_arena_free(&builder->arena);
}

// The order borrows from the request and the builder, and has the rest in `arena`.
static jb_compile_order make_order(jb_builder *builder, jb_arena *arena, const jb_request *request)
{
    jb_compile_order order = {*jb_builder_toolkit(builder, request), *request};
    jb_mutex_lock(&builder->lock);
    order.request.flags =
        jb_flags_unfold(arena, &builder->snapshot, request->flags, request->flags_folder);
    jb_hash question = jb_scan_question(&order.request);
    jb_hash_add_string(&question, request->toolkit);
    jb_headers *headers = jb_map_get(&builder->scans, question);
    if (!headers) {
        headers = JB_NEW(&builder->arena, jb_headers);
        *headers = jb_scan_request(&builder->snapshot, &order.toolkit, &order.request);
        jb_map_put(&builder->arena, &builder->scans, question, headers);
    }
    jb_mutex_unlock(&builder->lock);
    order.headers = jb_scan_adopt(arena, headers, request);
    return order;
}

// NULL if there is no place for temporary files; only some builds need one.
static const char *scratch_folder(jb_builder *builder, jb_arena *arena, const jb_bench *bench)
{
    jb_error ignored;
    jb_mutex_lock(&builder->lock);
    bool exists =
        builder->scratch.path || jb_scratch_create(&builder->arena, &builder->scratch, &ignored);
    const char *own = exists ? jb_string_printf(arena, "%s/%zu-%td", builder->scratch.path,
                                                bench->number, bench->worker - bench->workers.items)
                             : NULL;
    jb_mutex_unlock(&builder->lock);
    return own;
}

static bool start_worker(jb_bench *self, jb_error *error)
{
    // The compiler allocates and frees tens of megabytes for each build. Keeping them, in huge
    // pages, spares it most of its page faults.
    static const char *const tuning[] = {
        "GLIBC_TUNABLES=glibc.malloc.trim_threshold=1073741824:glibc.malloc.mmap_threshold="
        "33554432:"
        "glibc.malloc.top_pad=33554432:glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000",
        NULL};
    return self->worker->pid ||
           jb_worker_start(self->worker, JB_COMPILE_WORKER_ROLE,
                           jb_environment_get("GLIBC_TUNABLES") ? (jb_strings){0}
                                                                : jb_strings_of(tuning),
                           error);
}

static jb_channel_status exchange(jb_builder *builder, jb_bench *self,
                                  const jb_compile_order *order, jb_binary *binary)
{
    int channel = self->worker->channel;
    double deadline = jb_clock_seconds() + jb_worker_patience();
    jb_channel_status status = jb_channel_send(channel, &jb_compile_order_shape, order, deadline);
    if (status == JB_CHANNEL_OK)
        status = jb_channel_await_unless(channel, deadline, builder->closing);
    if (status != JB_CHANNEL_OK)
        return status;
    return jb_channel_receive(channel, &self->draft, &jb_binary_shape, binary,
                              jb_clock_seconds() + jb_worker_patience());
}

// Says whether the worker died.
static bool try_worker(jb_builder *builder, jb_bench *self, const jb_compile_order *order,
                       jb_binary *binary)
{
    jb_error error;
    *binary = (jb_binary){0};
    if (!start_worker(self, &error)) {
        *binary = (jb_binary){.outcome = JB_BUILD_UNAVAILABLE,
                              .log = "",
                              .message = jb_string_copy(&self->draft, error.message)};
        return false;
    }
    jb_channel_status status = exchange(builder, self, order, binary);
    if (status == JB_CHANNEL_OK)
        return false;
    const char *ending = jb_worker_stop(self->worker);
    *binary = (jb_binary){.outcome = JB_BUILD_REJECTED, .log = ""};
    binary->message = status == JB_CHANNEL_LATE
                          ? jb_string_printf(&self->draft,
                                             "the compiler did not finish in %g s and was stopped; "
                                             "JITBENCH_WORKER_TIMEOUT sets that limit",
                                             jb_worker_patience())
                          : jb_string_printf(&self->draft, "the compile worker %s", ending);
    return status == JB_CHANNEL_CLOSED;
}

// Many points may depend on one build, so it is blamed only for a death that it causes again.
static void compile_in_worker(jb_builder *builder, jb_bench *self, const jb_compile_order *order,
                              jb_binary *binary)
{
    if (!try_worker(builder, self, order, binary))
        return;
    const char *first_loss = binary->message;
    if (!try_worker(builder, self, order, binary) && !jb_interrupt_pending())
        jb_warn("%s, so a build of %s was started again", first_loss, order->request.source.path);
}

static jb_hash hash_dependencies(jb_builder *builder, const jb_binary *binary)
{
    jb_mutex_lock(&builder->lock);
    jb_hash hash = jb_snapshot_hash(&builder->snapshot, binary->dependencies);
    jb_mutex_unlock(&builder->lock);
    return hash;
}

// What the compiler read from disk cannot be held still, so a build that may have seen it change is
// not used.
static void check_unchanged(jb_builder *builder, jb_arena *arena, const jb_compile_order *order,
                            jb_binary *binary)
{
    jb_mutex_lock(&builder->lock);
    const char *changed = jb_snapshot_find_changed(&builder->snapshot, binary->dependencies);
    if (!changed)
        changed = jb_snapshot_find_changed(&builder->snapshot, order->headers.library_paths);
    jb_mutex_unlock(&builder->lock);
    if (changed)
        *binary =
            (jb_binary){JB_BUILD_REJECTED,
                        jb_string_printf(arena,
                                         "%s was changed during the run, so this would be another "
                                         "program than its other builds; run it again",
                                         changed),
                        ""};
}

// Such a file may have changed between the compiler's reading it and the snapshot's.
static bool has_fresh_dependency(const jb_builder *builder, const jb_binary *binary)
{
    JB_EACH (path, binary->dependencies) {
        struct stat file;
        if (stat(*path, &file) != 0 || file.st_ctim.tv_sec > builder->started.tv_sec ||
            (file.st_ctim.tv_sec == builder->started.tv_sec &&
             file.st_ctim.tv_nsec >= builder->started.tv_nsec))
            return true;
    }
    return false;
}

static void obtain(jb_builder *builder, jb_bench *bench, jb_arena *scratch, jb_compile_order *order,
                   jb_binary *binary)
{
    bool cacheable = builder->cache && !order->headers.incomplete && !order->request.expand_only;
    jb_hash key = jb_request_identity(&order->request);
    const known_toolkit *known = find_toolkit(builder, &order->request);
    jb_hash_add_hash(&key, known->toolchains[order->request.compiler]);
    jb_hash_add_hash(&key, order->headers.hash);
    if (cacheable && jb_cache_load(builder->cache, key, &bench->draft, binary) &&
        jb_hash_equal(binary->dependency_hash, hash_dependencies(builder, binary)))
        return;
    while (bench->workers.count <= known->number)
        JB_PUSH(&bench->arena, bench->workers, (jb_worker){0});
    bench->worker = &bench->workers.items[known->number];
    order->scratch = scratch_folder(builder, scratch, bench);
    compile_in_worker(builder, bench, order, binary);
    check_unchanged(builder, &bench->draft, order, binary);
    binary->dependency_hash = hash_dependencies(builder, binary);
    // A rejection may come of a passing lack of memory, so it is never kept.
    if (cacheable && (binary->outcome == JB_BUILD_OK || binary->outcome == JB_BUILD_TOO_LARGE) &&
        !has_fresh_dependency(builder, binary))
        jb_cache_store(builder->cache, key, binary);
}

static jb_binary *keep(jb_builder *builder, jb_arena *arena, jb_binary draft)
{
    jb_bytes image = draft.image;
    bool shelved = jb_shelf_put(&builder->images, &image);
    if (shelved)
        draft.image = (jb_bytes){0};
    jb_binary *binary = JB_NEW(arena, jb_binary);
    jb_wire_copy(arena, &jb_binary_shape, &draft, binary);
    if (shelved)
        binary->image = image;
    binary->cached = draft.cached; // the shape leaves it out
    return binary;
}

void jb_builder_note_use(jb_builder *builder)
{
    jb_shelf_note_use(&builder->images);
}

jb_binary *jb_builder_obtain(jb_builder *builder, jb_bench *bench, const jb_request *request,
                             size_t alike)
{
    jb_arena scratch = {0};
    jb_binary draft = {0};
    jb_compile_order order = make_order(builder, &scratch, request);
    order.alike = alike;
    obtain(builder, bench, &scratch, &order, &draft);
    draft.built_by = request->compiler;
    jb_binary *binary = keep(builder, &bench->arena, draft);
    jb_arena_free(&bench->draft);
    jb_arena_free(&scratch);
    return binary;
}
