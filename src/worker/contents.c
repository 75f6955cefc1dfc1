// Makes buffers' initial and expected contents, once for each key, and saves outputs.

#include "base/file.h"
#include "worker/stage.h"

enum { CHUNK_BYTES = 16 << 20 };

static size_t next_chunk(size_t done, size_t total)
{
    return total - done < CHUNK_BYTES ? total - done : CHUNK_BYTES;
}

static bool read_file(jb_session *session, const jb_filling *contents, const jb_block *block)
{
    FILE *file = fopen(contents->path, "rbe");
    bool readable = file && fseeko(file, contents->file_offset, SEEK_SET) == 0, ok = true;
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
                                  contents->path));
}

static bool run_code(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                     const jb_filling *contents, jb_block *block)
{
    const jb_call *call = &contents->call;
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, job->buffers.count);
    JB_EACH (parameter, call->parameters) {
        JB_EACH (pointer, parameter->pointers) {
            jb_block *source;
            if (!jb_contents_initial(session, job, &job->buffers.items[pointer->buffer], &source))
                return false;
            addresses[pointer->buffer] = source->device;
        }
    }
    jb_session_announce(session,
                        jb_string_printf(&session->request, "the %s of '%s'",
                                         contents == &buffer->init ? "init" : "expect",
                                         buffer->name),
                        0);
    CUmodule module;
    CUfunction function;
    void **parameters;
    if (!jb_store_module(session, &job->modules.items[call->module], &module, NULL) ||
        !JB_CUDA(session, ModuleGetFunction, &function, module, call->symbol) ||
        !jb_parameters_patch(session, &session->request, job, call, addresses, 2, &parameters))
        return false;
    parameters[0] = &block->device;
    parameters[1] = (void *)&buffer->count;
    return jb_session_launch(session, session->streams[0], function, (size_t)buffer->count,
                             parameters) &&
           jb_session_wait(session);
}

static bool make(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                 const jb_filling *contents, jb_block **result)
{
    if (!jb_store_block(session, contents->key, JB_MEMORY_DEVICE, jb_buffer_bytes(buffer), result))
        return false;
    jb_block *block = *result;
    // Zeros first: fields that the code leaves out, and padding, must not be left to chance.
    block->filled =
        block->filled || (contents->origin == JB_ORIGIN_FILE
                              ? read_file(session, contents, block)
                              : jb_session_set(session, block->device, 0, block->bytes) &&
                                    (contents->origin != JB_ORIGIN_CODE ||
                                     run_code(session, job, buffer, contents, block)));
    return block->filled;
}

bool jb_contents_initial(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                         jb_block **block)
{
    return make(session, job, buffer, &buffer->init, block);
}

// With `check: sum` the oracle's buffer may have another count than the point's.
static bool find_oracle_block(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                              jb_block **block)
{
    return jb_store_block(session, buffer->expect.key, JB_MEMORY_DEVICE,
                          jb_buffer_bytes(jb_job_buffer(job->oracle, buffer->name)), block);
}

static bool keep_oracle_outputs(jb_session *session, const jb_job *job, const jb_stage *oracle)
{
    JB_EACH (output, oracle->buffers) {
        const jb_buffer *buffer = jb_job_buffer(job, output->spec->name);
        jb_block *block;
        if (!buffer || buffer->expect.origin != JB_ORIGIN_ORACLE)
            continue;
        if (!find_oracle_block(session, job, buffer, &block) ||
            !jb_session_copy(session, block->device, output->working[0]->device, block->bytes))
            return false;
        block->filled = true;
    }
    return true;
}

static bool consult_oracle(jb_session *session, const jb_job *job)
{
    jb_stage oracle = {.job = job->oracle, .subject = "the reference"};
    bool ok = jb_stage_verify(session, &oracle, JB_FIRST_POISON, false) &&
              keep_oracle_outputs(session, job, &oracle);
    if (!ok)
        jb_session_set_failure(
            session, session->reply.status,
            "there is nothing to check it against, since the reference is at fault: %s",
            session->reply.message);
    return (session->reply.spoiled || jb_stage_release(session, &oracle)) && ok;
}

bool jb_contents_expected(jb_session *session, const jb_job *job, const jb_buffer *buffer,
                          jb_block **block)
{
    *block = NULL;
    if (buffer->expect.origin == JB_ORIGIN_ORACLE)
        return find_oracle_block(session, job, buffer, block) &&
               ((*block)->filled || consult_oracle(session, job));
    return buffer->expect.origin == JB_ORIGIN_NONE ||
           make(session, job, buffer, &buffer->expect, block);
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
