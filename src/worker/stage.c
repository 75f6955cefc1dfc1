#include "worker/stage.h"

#include <math.h>

#include "worker/args/args.h"
#include "worker/contents.h"
#include "worker/library.h"
#include "worker/steps/steps.h"

static bool take_block(jb_session *session, jb_stage *stage, jb_hash key, jb_memory_kind kind,
                       size_t bytes, jb_block **block)
{
    if (!jb_store_block(session, key, kind, bytes, block))
        return false;
    JB_PUSH(&stage->arena, stage->blocks, *block);
    return true;
}

// Filling the host's memory also faults its pages in, which the first sample would otherwise pay
// for.
static bool place_host(jb_session *session, jb_stage *stage, const jb_staged_buffer *buffer,
                       jb_hash key, jb_block **block)
{
    jb_memory_kind kind =
        stage->job->measure.copies == JB_COPIES_PINNED ? JB_MEMORY_PINNED : JB_MEMORY_PAGEABLE;
    if (!take_block(session, stage, key, kind, buffer->bytes, block))
        return false;
    const jb_block *from = buffer->initial[0] ? buffer->initial[0] : buffer->working[0];
    (*block)->filled = (*block)->filled ||
                       jb_session_download(session, (*block)->host, from->device, buffer->bytes);
    return (*block)->filled;
}

static bool place_copies(jb_session *session, jb_stage *stage, jb_staged_buffer *buffer,
                         jb_hash key)
{
    jb_role role = buffer->spec->role;
    int streams = stage->job->measure.streams;
    if (stage->job->measure.copies == JB_COPIES_NONE || buffer->spec->symbol ||
        role == JB_ROLE_SCRATCH || buffer->bytes == 0)
        return true;
    if (role != JB_ROLE_OUT && !buffer->spec->points &&
        !place_host(session, stage, buffer, jb_store_key(key, "upload", 0), &buffer->upload))
        return false;
    if (role == JB_ROLE_IN)
        return true;
    buffer->downloads = JB_NEW_ARRAY(&stage->arena, jb_block *, (size_t)streams);
    for (int stream = 0; stream < streams; stream++)
        if (!place_host(session, stage, buffer, jb_store_key(key, "download", stream),
                        &buffer->downloads[stream]))
            return false;
    return true;
}

static bool find_symbol(jb_session *session, const jb_stage *stage, const char *name, size_t bytes,
                        int stream, CUdeviceptr *address)
{
    CUmodule module;
    size_t size = 0;
    jb_module image = jb_job_module(stage->job, 0, stream);
    if (!jb_module_find(session, &image, &module, NULL))
        return false;
    CUresult result = session->driver.ModuleGetGlobal(address, &size, module, name);
    if (result == CUDA_ERROR_NOT_FOUND)
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "the code has no __constant__ or __device__ variable '%s'", name);
    if (!jb_session_check(session, result, "cuModuleGetGlobal"))
        return false;
    return bytes <= size ||
           JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                           "'%s' has %zu bytes in the source, but the spec gives it %zu", name,
                           size, bytes);
}

// Where a buffer comes among those that the job's steps reach, and after them among the rest.
static size_t first_use(const jb_job *job, const jb_buffer *buffer)
{
    size_t position = 0;
    JB_EACH (step, job->steps)
        JB_EACH (parameter, step->call.parameters)
            JB_EACH (patch, parameter->patches)
                if (position++, jb_string_equal(patch->buffer, buffer->name))
                    return position;
    return position + 1 + (size_t)(buffer - job->buffers.items);
}

// Addresses sway times by a percent, so rivals get the same ones, whatever they call their buffers:
// the first input that each passes lies in one slot, and so on. Inputs have slots of their own,
// since they can then mostly stay where they are.
static jb_hash slot_of(const jb_job *job, const jb_buffer *buffer)
{
    bool is_input = buffer->role == JB_ROLE_IN;
    size_t own = first_use(job, buffer);
    int64_t earlier = 0;
    JB_EACH (other, job->buffers)
        earlier += (other->role == JB_ROLE_IN) == is_input && first_use(job, other) < own;
    return jb_store_key((jb_hash){0}, is_input ? "input" : "written", earlier);
}

static bool place_buffer(jb_session *session, jb_stage *stage, const jb_buffer *spec)
{
    const jb_job *job = stage->job;
    jb_staged_buffer buffer = {
        .spec = spec,
        .bytes = jb_buffer_bytes(spec),
        .working = JB_NEW_ARRAY(&stage->arena, jb_block *, (size_t)job->measure.streams)};
    bool restored = spec->role == JB_ROLE_SCRATCH ? spec->init.origin != JB_ORIGIN_NONE
                                                  : spec->role != JB_ROLE_OUT;
    for (int set = 0; restored && set < stage->history.sets; set++) {
        if (!jb_contents_make(session, job, spec, &spec->init, set, &buffer.initial[set]))
            return false;
        JB_PUSH(&stage->arena, stage->blocks, buffer.initial[set]);
    }
    jb_hash slot = slot_of(job, spec);
    for (int stream = 0; stream < job->measure.streams; stream++) {
        if (!jb_store_slot(session, jb_store_key(slot, "stream", stream), buffer.bytes,
                           &buffer.working[stream]))
            return false;
        JB_PUSH(&stage->arena, stage->blocks, buffer.working[stream]);
    }
    if (spec->role == JB_ROLE_IN) {
        jb_hash_add_hash(&stage->inputs, slot);
        jb_hash_add_hash(&stage->inputs,
                         jb_store_key(spec->init.key, "streams", job->measure.streams));
    }
    if (!place_copies(session, stage, &buffer,
                      jb_store_key(spec->init.key, spec->name, spec->role)))
        return false;
    buffer.symbols = spec->symbol
                         ? JB_NEW_ARRAY(&stage->arena, CUdeviceptr, (size_t)job->measure.streams)
                         : NULL;
    for (int stream = 0; spec->symbol && stream < job->measure.streams; stream++)
        if (!find_symbol(session, stage, spec->symbol, buffer.bytes, stream,
                         &buffer.symbols[stream]))
            return false;
    JB_PUSH(&stage->arena, stage->buffers, buffer);
    return true;
}

static const CUdeviceptr *working_addresses(jb_session *session, const jb_stage *stage, int stream)
{
    CUdeviceptr *addresses = JB_NEW_ARRAY(&session->request, CUdeviceptr, stage->buffers.count);
    for (size_t i = 0; i < stage->buffers.count; i++)
        addresses[i] = stage->buffers.items[i].working[stream]->device;
    return addresses;
}

static bool place_table(jb_session *session, jb_stage *stage, jb_staged_buffer *buffer, int set)
{
    int streams = stage->job->measure.streams;
    jb_block **tables = buffer->tables[set] =
        JB_NEW_ARRAY(&stage->arena, jb_block *, (size_t)streams);
    for (int stream = 0; stream < streams; stream++) {
        if (!jb_table_for_stream(session, stage->job, buffer->spec, set, buffer->initial[set],
                                 working_addresses(session, stage, stream), &tables[stream]))
            return false;
        JB_PUSH(&stage->arena, stage->blocks, tables[stream]);
        if (buffer->spec->role == JB_ROLE_IN)
            jb_hash_add_hash(&stage->inputs, tables[stream]->holds);
    }
    return true;
}

static bool place_constant(jb_session *session, jb_stage *stage, const jb_constant *spec,
                           int stream)
{
    jb_call holder = {.parameters = {(jb_parameter *)&spec->value, 1, 0}};
    jb_staged_constant constant;
    size_t bytes = jb_parameter_size(&spec->value);
    void **patched;
    if (!find_symbol(session, stage, spec->name, bytes, stream, &constant.symbol))
        return false;
    JB_EACH (placed, stage->constants)
        if (stream > 0 && placed->symbol == constant.symbol) // the streams share their module
            return true;
    if (!jb_parameters_patch(session, &session->request, stage->job, &holder,
                             working_addresses(session, stage, stream), 0, &patched) ||
        !jb_store_bytes(session, (jb_bytes){patched[0], bytes}, &constant.value))
        return false;
    JB_PUSH(&stage->arena, stage->blocks, constant.value);
    JB_PUSH(&stage->arena, stage->constants, constant);
    return true;
}

static bool ready_steps(jb_session *session, jb_stage *stage)
{
    const jb_job *job = stage->job;
    stage->history.findings.resources = jb_resources_unknown;
    JB_EACH (spec, job->steps) {
        const jb_step_runner *runner = jb_step_runners[spec->kind];
        JB_PUSH(&stage->arena, stage->steps, (jb_staged_step){.spec = spec});
        if (runner->ready && !runner->ready(session, stage, JB_LAST(stage->steps)))
            return false;
    }
    return true;
}

static bool patch_steps(jb_session *session, jb_stage *stage)
{
    int streams = stage->job->measure.streams;
    JB_EACH (step, stage->steps)
        step->parameters = JB_NEW_ARRAY(&stage->arena, void **, (size_t)streams);
    for (int stream = 0; stream < streams; stream++) {
        const CUdeviceptr *addresses = working_addresses(session, stage, stream);
        JB_EACH (step, stage->steps)
            if (!jb_parameters_patch(session, &stage->arena, stage->job, &step->spec->call,
                                     addresses, 0, &step->parameters[stream]))
                return false;
    }
    return true;
}

static bool make_streams(jb_session *session, int count)
{
    for (int i = 0; i < count; i++)
        if ((!session->streams[i] &&
             !JB_CUDA(session, StreamCreate, &session->streams[i], CU_STREAM_NON_BLOCKING)) ||
            (!session->joints[i] &&
             !JB_CUDA(session, EventCreate, &session->joints[i], CU_EVENT_DISABLE_TIMING)))
            return false;
    return true;
}

static bool place_afresh(jb_session *session, jb_stage *stage)
{
    const jb_job *job = stage->job;
    jb_session_announce(session, "loading the code", 0);
    if (!make_streams(session, job->measure.streams) || !ready_steps(session, stage))
        return false;
    JB_EACH (buffer, job->buffers)
        if (!place_buffer(session, stage, buffer))
            return false;
    JB_EACH (buffer, stage->buffers)
        for (int set = 0; buffer->spec->points && set < stage->history.sets; set++)
            if (!place_table(session, stage, buffer, set))
                return false;
    JB_EACH (constant, job->constants)
        for (int stream = 0; stream < job->measure.streams; stream++)
            if (!place_constant(session, stage, constant, stream))
                return false;
    return patch_steps(session, stage);
}

jb_stage jb_stage_make(const jb_job *job, const char *subject)
{
    jb_gpu_findings unknown = {.load_ms = NAN,
                               .occupancy = NAN,
                               .first_launch_ms = NAN,
                               .resources = jb_resources_unknown};
    return (jb_stage){job, subject, {jb_job_input_sets(job), unknown}};
}

bool jb_stage_place(jb_session *session, jb_stage *stage)
{
    if (stage->placed && stage->generation == session->store.generation) {
        JB_EACH (block, stage->blocks)
            (*block)->turn = session->store.turn;
        return true;
    }
    stage->placed = jb_stage_release(session, stage) && place_afresh(session, stage);
    stage->generation = session->store.generation;
    return stage->placed;
}

bool jb_stage_release(jb_session *session, jb_stage *stage)
{
    CUgraphExec graph = stage->graph;
    jb_arena_free(&stage->arena);
    *stage = (jb_stage){.job = stage->job, .subject = stage->subject, .history = stage->history};
    return !graph || JB_CUDA(session, GraphExecDestroy, graph);
}
