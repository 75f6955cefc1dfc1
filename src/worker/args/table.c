// Buffers that hold pointers. Their `init` is given stand-ins for the buffers that it points into,
// which is what an `expect` then reads. Each stream gets a copy that points into its own.
#include "worker/args/args.h"

// Room after a stand-in, so that a pointer to its end is no pointer to the next one's start.
enum { SPARE_BYTES = 256 };

bool jb_table_stand_in(jb_session *session, const jb_buffer *buffer, int set, jb_block **block)
{
    jb_hash key = jb_store_key(
        jb_store_key(buffer->init.key, "stand-in", buffer->init.varies ? set : 0), buffer->name, 0);
    return jb_store_block(session, key, JB_MEMORY_DEVICE, jb_buffer_bytes(buffer) + SPARE_BYTES,
                          block);
}

static bool move_pointer(const jb_job *job, const CUdeviceptr *from, const CUdeviceptr *to,
                         CUdeviceptr *pointer)
{
    for (size_t i = 0; i < job->buffers.count; i++) {
        if (from[i] && *pointer >= from[i] &&
            *pointer - from[i] <= jb_buffer_bytes(&job->buffers.items[i])) {
            *pointer += to[i] - from[i];
            return true;
        }
    }
    return false;
}

int64_t jb_table_move(const jb_job *job, const jb_buffer *table, const CUdeviceptr *from,
                      const CUdeviceptr *to, void *contents)
{
    int64_t stray = -1;
    for (size_t i = 0; table->points && i < jb_buffer_bytes(table) / sizeof(CUdeviceptr); i++) {
        CUdeviceptr *word = (CUdeviceptr *)contents + i;
        if (*word && !move_pointer(job, from, to, word) && stray < 0)
            stray = (int64_t)i;
    }
    return stray;
}

static bool is_pointed_into(const jb_job *job, const jb_buffer *buffer)
{
    JB_EACH (table, job->buffers)
        if (table->points && jb_call_reaches(&table->init.call, buffer))
            return true;
    return false;
}

bool jb_table_for_stream(jb_session *session, const jb_job *job, const jb_buffer *table, int set,
                         const jb_block *initial, const CUdeviceptr *addresses, jb_block **block)
{
    CUdeviceptr *stand_ins = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    JB_EACH (buffer, job->buffers) {
        if (!is_pointed_into(job, buffer))
            continue;
        if (!jb_table_stand_in(session, buffer, set, block))
            return false;
        stand_ins[buffer - job->buffers.items] = (*block)->device;
    }
    jb_arena scratch = {0};
    void *contents = jb_arena_alloc(&scratch, initial->bytes + 1, 1);
    bool ok = jb_session_download(session, contents, initial->device, initial->bytes);
    int64_t stray = ok ? jb_table_move(job, table, stand_ins, addresses, contents) : -1;
    if (stray >= 0 && table->only_pointers)
        ok = JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                             "%s[%lld] points outside the buffers that its 'init' names",
                             table->name, (long long)stray);
    ok = ok && jb_store_bytes(session, (jb_bytes){contents, initial->bytes}, block);
    jb_arena_free(&scratch);
    return ok;
}
