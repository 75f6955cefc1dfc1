#include "worker/args/args.h"

#include <string.h>

static bool patch_pointer(jb_session *session, const jb_patch *patch, const jb_buffer *buffer,
                          CUdeviceptr address, void *into)
{
    (void)session, (void)patch, (void)buffer;
    memcpy(into, &address, sizeof address);
    return true;
}

static jb_patcher *const patchers[JB_ARG_KINDS] = {
    [JB_ARG_BUFFER] = patch_pointer,
    [JB_ARG_TENSOR_MAP] = jb_patch_tensor_map,
    [JB_ARG_TEXTURE] = jb_patch_texture,
};

bool jb_parameters_patch(jb_session *session, jb_arena *arena, const jb_job *job,
                         const jb_call *call, const CUdeviceptr *addresses, size_t leading,
                         void ***parameters)
{
    *parameters = JB_NEW_ARRAY(arena, void *, leading + call->parameters.count);
    void **next = *parameters + leading;
    JB_EACH (parameter, call->parameters) {
        char *bytes = *next++ = jb_arena_copy(arena, parameter->bytes.data, parameter->bytes.size);
        JB_EACH (patch, parameter->patches) {
            const jb_buffer *buffer = jb_job_buffer(job, patch->buffer);
            CUdeviceptr address =
                addresses[buffer - job->buffers.items] + (CUdeviceptr)patch->offset;
            if (!patchers[patch->kind](session, patch, buffer, address, bytes + patch->at))
                return false;
        }
        if (parameter->maker && !jb_parameter_finish(session, job, parameter, bytes))
            return false;
    }
    return true;
}
