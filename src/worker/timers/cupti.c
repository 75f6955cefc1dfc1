#include "worker/timers/cupti.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/library.h"
#include "base/mutex.h"
#include "base/text.h"

enum { BUFFER_BYTES = 1 << 20 };

typedef void lend_fn(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void return_fn(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used);

static struct cupti_table {
    int (*GetVersion)(uint32_t *version);
    int (*GetResultString)(int result, const char **text);
    int (*ActivityRegisterCallbacks)(lend_fn *lend, return_fn *take_back);
    int (*ActivityEnable)(int kind);
    int (*ActivityDisable)(int kind);
    int (*ActivityFlushAll)(uint32_t flags);
    int (*ActivityGetNextRecord)(uint8_t *buffer, size_t used, void **record);
} cupti;

static void *library;

// CUPTI's callbacks take no context, and may come from a thread of its own.
static struct {
    jb_mutex lock;
    jb_arena arena;
    jb_cupti_records records;
    int failure;
    bool registered;
    int kernel_kind, copy_kind, memset_kind; // 0 while off
} traced = {.lock = JB_MUTEX_INIT};

bool jb_cupti_check(int result, const char *doing, jb_error *error)
{
    const char *meaning = NULL;
    if (result != 0 && (cupti.GetResultString(result, &meaning) != 0 || !meaning))
        meaning = "an unknown error";
    return result == 0 ||
           JB_FAIL(error, JB_EXIT_MACHINE, "CUPTI refused to %s: %s", doing, meaning);
}

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = jb_memory_checked(malloc(BUFFER_BYTES));
    *size = BUFFER_BYTES;
    *most_records = 0;
}

bool jb_cupti_is_kernel(const jb_cupti_record *record)
{
    return record->kind == JB_CUPTI_KIND_KERNEL || record->kind == JB_CUPTI_KIND_SERIAL_KERNEL;
}

static void take_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used)
{
    (void)context, (void)stream, (void)size;
    jb_mutex_lock(&traced.lock);
    void *at = NULL;
    int result = JB_CUPTI_NO_MORE_RECORDS;
    while (used > 0 && (result = cupti.ActivityGetNextRecord(buffer, used, &at)) == 0) {
        jb_cupti_record record = {0};
        memcpy(&record.kind, at, sizeof record.kind);
        bool is_kernel = jb_cupti_is_kernel(&record);
        if (!is_kernel && record.kind != JB_CUPTI_KIND_COPY && record.kind != JB_CUPTI_KIND_MEMSET)
            continue;
        memcpy(&record, at, is_kernel ? sizeof record : offsetof(jb_cupti_record, unused_ids));
        JB_PUSH(&traced.arena, traced.records, record);
    }
    if (result != JB_CUPTI_NO_MORE_RECORDS)
        traced.failure = result;
    jb_mutex_unlock(&traced.lock);
    free(buffer);
}

bool jb_cupti_load(jb_arena *arena, const char *path, const char **description, jb_error *error)
{
#define SYMBOL(name)                                                                               \
    {                                                                                              \
        "cupti" #name, offsetof(struct cupti_table, name), false                                   \
    }
    static const jb_library_symbol symbols[] = {
        SYMBOL(GetVersion),           SYMBOL(GetResultString), SYMBOL(ActivityRegisterCallbacks),
        SYMBOL(ActivityEnable),       SYMBOL(ActivityDisable), SYMBOL(ActivityFlushAll),
        SYMBOL(ActivityGetNextRecord)};
    const char *chosen = jb_environment_get("JITBENCH_CUPTI");
    path = chosen ? chosen : path;
    uint32_t version;
    if (path ? !jb_library_open(path, &library, error)
             : !jb_library_open("libcupti.so.13", &library, error) &&
                   !jb_library_open("libcupti.so.12", &library, error))
        return JB_FAIL(error, JB_EXIT_MACHINE,
                       "CUPTI was not found %s (%s); install the toolkit's CUPTI, or set "
                       "JITBENCH_CUPTI to libcupti.so",
                       path ? "where expected" : "in the toolkit or on the library path",
                       error->message);
    if (!jb_library_bind(library, symbols, JB_COUNT(symbols), &cupti, error))
        return false;
    // Some versions tell theirs only once there is a driver.
    *description =
        cupti.GetVersion(&version) == 0
            ? jb_string_printf(arena, "%s (API version %u)", jb_library_path(library), version)
            : jb_library_path(library);
    return true;
}

void *jb_cupti_library(void)
{
    return library;
}

static bool switch_kind(int *kind, int wanted, jb_error *error)
{
    if (*kind == wanted)
        return true;
    if (*kind && !jb_cupti_check(cupti.ActivityDisable(*kind), "stop tracing", error))
        return false;
    *kind = 0;
    if (wanted && !jb_cupti_check(cupti.ActivityEnable(wanted), "trace", error))
        return false;
    *kind = wanted;
    return true;
}

bool jb_cupti_trace(int kernel_kind, bool memory, jb_error *error)
{
    if (kernel_kind && !traced.registered &&
        !jb_cupti_check(cupti.ActivityRegisterCallbacks(lend_buffer, take_buffer), "start", error))
        return false;
    traced.registered |= kernel_kind != 0;
    return switch_kind(&traced.kernel_kind, kernel_kind, error) &&
           switch_kind(&traced.copy_kind, memory ? JB_CUPTI_KIND_COPY : 0, error) &&
           switch_kind(&traced.memset_kind, memory ? JB_CUPTI_KIND_MEMSET : 0, error);
}

static int by_start(const void *a, const void *b)
{
    uint64_t first = ((const jb_cupti_record *)a)->start,
             second = ((const jb_cupti_record *)b)->start;
    return (first > second) - (first < second);
}

static bool collect(uint32_t flags, jb_arena *arena, jb_cupti_records *kernels, jb_error *error)
{
    *kernels = (jb_cupti_records){0};
    if (!jb_cupti_check(cupti.ActivityFlushAll(flags), "deliver its records", error))
        return false;
    jb_mutex_lock(&traced.lock);
    if (traced.records.items)
        qsort(traced.records.items, traced.records.count, sizeof *traced.records.items, by_start);
    JB_EACH (record, traced.records)
        JB_PUSH(arena, *kernels, *record);
    int failure = traced.failure;
    jb_arena_free(&traced.arena);
    traced.records = (jb_cupti_records){0};
    traced.failure = 0;
    jb_mutex_unlock(&traced.lock);
    return jb_cupti_check(failure, "read its records", error);
}

bool jb_cupti_collect(jb_arena *arena, jb_cupti_records *kernels, jb_error *error)
{
    return collect(JB_CUPTI_FLUSH_FORCED, arena, kernels, error);
}

bool jb_cupti_collect_finished(jb_arena *arena, jb_cupti_records *kernels, jb_error *error)
{
    return collect(0, arena, kernels, error);
}
