#include "worker/contents.h"

#include "base/file.h"
#include "worker/args/args.h"

enum { CHUNK_BYTES = 16 << 20 };

static size_t next_chunk(size_t done, size_t total)
{
    return total - done < CHUNK_BYTES ? total - done : CHUNK_BYTES;
}

static bool read_file(jb_session *session, const jb_filling *filling, const jb_block *block)
{
    FILE *file = fopen(filling->path, "rbe");
    bool readable = file && fseeko(file, filling->file_offset, SEEK_SET) == 0, ok = true;
    char *chunk = jb_arena_alloc(&session->request, next_chunk(0, block->bytes), 1);
    for (size_t done = 0; readable && ok && done < block->bytes; done += CHUNK_BYTES) {
        size_t size = next_chunk(done, block->bytes);
        readable = fread(chunk, 1, size, file) == size;
        ok = !readable || jb_session_upload(session, block->device + done, chunk, size);
    }
    if (file && fclose(file) != 0)
        readable = false;
    return ok && (readable ||
                  JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                                  "%s can no longer be read whole; was it changed during the run?",
                                  filling->path));
}

static const jb_filling *seen_by(const jb_buffer *buffer, const jb_filling *filling,
                                 const jb_buffer *read)
{
    return filling == &buffer->valid && read->checked ? &read->expect : &read->init;
}

static const char *name_of(const jb_buffer *buffer, const jb_filling *filling)
{
    if (filling == &buffer->valid)
        return "valid";
    return filling == &buffer->init ? "init" : "expect";
}

static bool is_table(const jb_buffer *buffer, const jb_filling *filling)
{
    return buffer->points && filling == &buffer->init;
}

// Where the code that fills `block` finds another buffer, or its own.
static bool find_source(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                        const jb_filling *filling, int set, const jb_buffer *read,
                        jb_block **source)
{
    const jb_filling *seen = seen_by(buffer, filling, read);
    if (seen != filling && !jb_contents_make(session, job, read, seen, set, source))
        return false;
    const jb_block *contents = *source;
    return !is_table(buffer, filling) ||
           (jb_table_stand_in(session, read, set, source) &&
            jb_session_copy(session, (*source)->device, contents->device, contents->bytes));
}

static bool run_code(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                     const jb_filling *filling, int set, jb_block *block)
{
    const jb_call *call = &filling->call;
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    JB_EACH (parameter, call->parameters) {
        JB_EACH (patch, parameter->patches) {
            const jb_buffer *read = jb_job_buffer(job, patch->buffer);
            jb_block *source = block;
            if (!find_source(session, job, buffer, filling, set, read, &source))
                return false;
            addresses[read - job->buffers.items] = source->device;
        }
    }
    jb_session_announce(session,
                        jb_string_printf(&session->request, "the %s of '%s'",
                                         name_of(buffer, filling), buffer->name),
                        0);
    CUmodule module;
    CUfunction function;
    void **parameters;
    if (!jb_store_module(session, &job->modules.items[call->module], &module, NULL) ||
        !JB_CUDA(session, ModuleGetFunction, &function, module, call->symbol) ||
        !jb_parameters_patch(session, &session->request, job, call, addresses, 3, &parameters))
        return false;
    parameters[0] = &block->device;
    parameters[1] = (void *)&buffer->count;
    parameters[2] = &set;
    CUdeviceptr own_stand_in =
        is_table(buffer, filling) ? addresses[buffer - job->buffers.items] : 0;
    return jb_session_launch(session, session->streams[0], function, (size_t)buffer->count,
                             parameters) &&
           (!own_stand_in || jb_session_copy(session, own_stand_in, block->device, block->bytes)) &&
           jb_session_wait(session);
}

// A job may get its oracle after its `valid` was bound, so what that reads is added only here.
jb_hash jb_contents_key(const jb_job *job, const jb_buffer *buffer, const jb_filling *filling,
                        int set)
{
    jb_hash key = jb_store_key(filling->key, "set", filling->varies ? set : 0);
    JB_EACH (other, job->buffers)
        if (filling == &buffer->valid && jb_call_reaches(&filling->call, other))
            jb_hash_add_hash(&key, other->expect.key);
    return key;
}

bool jb_contents_make(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                      const jb_filling *filling, int set, jb_block **result)
{
    // With `check: sum` the oracle's buffer may have another count than the point's.
    bool is_oracles = filling->origin == JB_ORIGIN_ORACLE;
    size_t bytes = jb_buffer_bytes(is_oracles ? jb_job_buffer(job->oracle, buffer->name) : buffer);
    if (!jb_store_block(session, jb_contents_key(job, buffer, filling, set), JB_MEMORY_DEVICE,
                        filling == &buffer->valid ? (size_t)buffer->count : bytes, result))
        return false;
    jb_block *block = *result;
    // What a table points to may have been freed since.
    if ((block->filled && !is_table(buffer, filling)) || is_oracles)
        return true;
    if (filling->origin == JB_ORIGIN_FILE)
        return block->filled = read_file(session, filling, block);
    // Zeros first: fields that the code leaves out, and padding, must not be left to chance.
    return block->filled = jb_session_set(session, block->device, 0, block->bytes) &&
                           (filling->origin != JB_ORIGIN_CODE ||
                            run_code(session, job, buffer, filling, set, block));
}

bool jb_contents_dump(jb_session *session, const jb_staged_buffer *buffer)
{
    jb_output output;
    jb_error error;
    jb_bytes header = buffer->spec->dump_header;
    if (!jb_output_open(&output, buffer->spec->dump_path, &error))
        return jb_session_fail_fatally(session, error.message);
    char *chunk = jb_arena_alloc(&session->request, next_chunk(0, buffer->bytes), 1);
    bool writing = fwrite(header.data, 1, header.size, output.stream) == header.size;
    for (size_t done = 0; writing && done < buffer->bytes; done += CHUNK_BYTES) {
        size_t size = next_chunk(done, buffer->bytes);
        if (!jb_session_download(session, chunk, buffer->working[0]->device + done, size)) {
            jb_output_discard(&output);
            return false;
        }
        writing = fwrite(chunk, 1, size, output.stream) == size;
    }
    return jb_output_commit(&output, false, &error) ||
           jb_session_fail_fatally(session, error.message);
}
