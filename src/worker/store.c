#include "worker/store.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "worker/session.h"

// A multiple of 256, which keeps the data aligned.
enum { GUARD_BYTES = 32 * 1024 };

jb_hash jb_store_key(jb_hash key, const char *purpose, int64_t number)
{
    jb_hash_add_string(&key, purpose);
    jb_hash_add_int(&key, number);
    return key;
}

void *jb_store_note(jb_store *store, jb_hash key, size_t size)
{
    void *note = jb_map_get(&store->notes, key);
    if (!note) {
        note = jb_arena_alloc(&store->arena, 1, size);
        jb_map_put(&store->arena, &store->notes, key, note);
    }
    return note;
}

static bool is_on_device(const jb_block *block)
{
    return block->kind == JB_MEMORY_DEVICE || block->kind == JB_MEMORY_GUARDED;
}

static bool release(jb_session *session, jb_block *block)
{
    block->held = block->filled = false;
    block->holds = (jb_hash){0};
    session->store.generation++;
    if (is_on_device(block)) {
        session->store.device_bytes -= block->bytes;
        return JB_CUDA(session, MemFree, block->device - block->band);
    }
    if (block->kind == JB_MEMORY_PINNED)
        return JB_CUDA(session, MemFreeHost, block->host);
    free(block->host);
    return true;
}

static bool release_before(jb_session *session, uint64_t turn)
{
    if (!jb_session_wait(session))
        return false;
    JB_EACH (block, session->store.all_blocks)
        if ((*block)->held && (*block)->turn < turn && !release(session, *block))
            return false;
    return true;
}

// An empty block still gets an address of its own.
static CUresult allocate(jb_session *session, jb_block *block)
{
    size_t bytes = block->bytes + 2 * block->band + (block->bytes == 0);
    if (block->kind == JB_MEMORY_PINNED)
        return session->driver.MemHostAlloc(&block->host, bytes, 0);
    if (block->kind == JB_MEMORY_PAGEABLE)
        return (block->host = malloc(bytes)) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    if (bytes > session->gpu.memory_bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult result = session->driver.MemAlloc(&block->device, bytes);
    block->device += block->band;
    return result;
}

static bool hold(jb_session *session, jb_block *block, size_t bytes)
{
    jb_store *store = &session->store;
    block->bytes = bytes;
    // The driver needs room of its own, for stacks and for CUPTI.
    if (is_on_device(block) && store->device_bytes + block->bytes > store->comfortable_bytes &&
        !release_before(session, store->turn))
        return false;
    CUresult result = allocate(session, block);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        if (!release_before(session, store->turn))
            return false;
        result = allocate(session, block);
    }
    store->ran_short |= result == CUDA_ERROR_OUT_OF_MEMORY;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return JB_SESSION_FAIL(
            session, JB_STATUS_SKIPPED,
            "there is no room for %.4g GiB more of %s memory, with %.4g of the GPU's %.4g GiB in "
            "use for this point; "
            "checking keeps a second copy of each buffer",
            (double)block->bytes / (1 << 30), is_on_device(block) ? "device" : "host",
            (double)store->device_bytes / (1 << 30), (double)session->gpu.memory_bytes / (1 << 30));
    block->held = jb_session_check(session, result, "an allocation");
    store->device_bytes += block->held && is_on_device(block) ? block->bytes : 0;
    return block->held;
}

static jb_block *find_block(jb_store *store, jb_hash key, jb_memory_kind kind)
{
    jb_hash_add_int(&key, kind);
    jb_block *block = jb_map_get(&store->blocks, key);
    if (!block) {
        block = JB_NEW(&store->arena, jb_block);
        bool guarded = kind == JB_MEMORY_GUARDED && !store->unguarded;
        *block = (jb_block){.kind = kind, .band = guarded ? GUARD_BYTES : 0};
        jb_map_put(&store->arena, &store->blocks, key, block);
        JB_PUSH(&store->arena, store->all_blocks, block);
    }
    block->turn = store->turn;
    return block;
}

bool jb_store_block(jb_session *session, jb_hash key, jb_memory_kind kind, size_t bytes,
                    jb_block **block)
{
    jb_hash_add_int(&key, (int64_t)bytes);
    *block = find_block(&session->store, key, kind);
    return (*block)->held || hold(session, *block, bytes);
}

bool jb_store_bytes(jb_session *session, jb_bytes bytes, jb_block **result)
{
    jb_hash key = jb_store_key(jb_hash_of(bytes.data, bytes.size), "bytes", 0);
    if (!jb_store_block(session, key, JB_MEMORY_DEVICE, bytes.size, result))
        return false;
    jb_block *block = *result;
    block->holds = key;
    block->filled =
        block->filled || jb_session_upload(session, block->device, bytes.data, bytes.size);
    return block->filled;
}

bool jb_store_slot(jb_session *session, jb_hash key, size_t bytes, jb_block **result)
{
    if (session->store.unguarded) // the allocation must end where the buffer does
        return jb_store_block(session, key, JB_MEMORY_GUARDED, bytes, result);
    jb_block *block = *result = find_block(&session->store, key, JB_MEMORY_GUARDED);
    if (block->held && block->bytes < bytes &&
        (!jb_session_wait(session) || !release(session, block)))
        return false;
    return block->held || hold(session, block, bytes);
}

typedef struct loaded_module {
    CUmodule module;
    double load_ms;
} loaded_module;

static bool load(jb_session *session, jb_bytes image, CUmodule *module)
{
    enum { LOG_BYTES = 1024 };
    // A module is loaded lazily, so the driver may keep these past the call.
    static char log[LOG_BYTES];
    static CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    static void *values[] = {log, NULL};
    memset(log, 0, sizeof log);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's convention
    values[1] = (void *)(uintptr_t)(LOG_BYTES - 1);
    CUresult result =
        session->driver.ModuleLoadDataEx(module, image.data, JB_COUNT(options), options, values);
    const char *meaning =
        result == CUDA_SUCCESS ? "" : jb_driver_describe(&session->driver, result);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                               "the driver is older than the toolkit, so it cannot compile this "
                               "PTX; update it, or use an sm_ arch");
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU || result == CUDA_ERROR_INVALID_IMAGE ||
        strstr(log, "too much shared data"))
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED,
                               "this GPU or its driver cannot load the code: %s %s", meaning, log);
    if (result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND)
        return JB_SESSION_FAIL(session, JB_STATUS_COMPILE_ERROR,
                               "the driver refused the code: %s %s", meaning, log);
    return jb_session_check(session, result, "cuModuleLoadDataEx");
}

bool jb_store_module(jb_session *session, const jb_module *module, CUmodule *result,
                     double *load_ms)
{
    jb_store *store = &session->store;
    loaded_module *loaded = jb_map_get(&store->modules, module->key);
    if (!loaded) {
        double start = jb_clock_seconds();
        if (!load(session, module->image, result))
            return false;
        loaded = JB_NEW(&store->arena, loaded_module);
        *loaded = (loaded_module){*result, 1e3 * (jb_clock_seconds() - start)};
        jb_map_put(&store->arena, &store->modules, module->key, loaded);
        JB_PUSH(&store->arena, store->all_modules, *result);
    }
    *result = loaded->module;
    if (load_ms)
        *load_ms += loaded->load_ms;
    return true;
}

bool jb_store_drop_blocks(jb_session *session)
{
    if (!release_before(session, UINT64_MAX))
        return false;
    JB_EACH (each, session->store.textures) {
        jb_stored_texture texture = **each;
        **each = (jb_stored_texture){0};
        if ((texture.object && !JB_CUDA(session, TexObjectDestroy, texture.object)) ||
            (texture.array && !JB_CUDA(session, ArrayDestroy, texture.array)))
            return false;
    }
    session->store.textures.count = 0;
    return true;
}

bool jb_store_clear(jb_session *session)
{
    jb_store *store = &session->store;
    if (!jb_store_drop_blocks(session))
        return false;
    JB_EACH (module, store->all_modules)
        if (!JB_CUDA(session, ModuleUnload, *module))
            return false;
    jb_arena_free(&store->arena);
    *store = (jb_store){.comfortable_bytes = store->comfortable_bytes,
                        .unguarded = store->unguarded,
                        .turn = store->turn,
                        .generation = store->generation};
    return true;
}
