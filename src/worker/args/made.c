// Runs the kernel that finishes a value which only the compiler can lay out.
#include "worker/args/args.h"

bool jb_parameter_finish(jb_session *session, const jb_job *job, const jb_parameter *parameter,
                         char *bytes)
{
    size_t size = jb_parameter_size(parameter), trailing = (size_t)parameter->trailing;
    size_t padded = (size + sizeof(CUdeviceptr) - 1) / sizeof(CUdeviceptr) * sizeof(CUdeviceptr);
    CUmodule module;
    CUfunction function;
    jb_block *room;
    int misfit;
    if (!jb_store_module(session, &job->modules.items[parameter->maker->module], &module, NULL) ||
        !JB_CUDA(session, ModuleGetFunction, &function, module, parameter->maker->symbol) ||
        !jb_store_block(session, jb_hash_of_string("made value"), JB_MEMORY_DEVICE,
                        padded + trailing, &room))
        return false;
    CUdeviceptr addresses = room->device + padded;
    if (!jb_session_upload(session, room->device, bytes, size) ||
        (trailing > 0 && !jb_session_upload(session, addresses, bytes + size, trailing)) ||
        !jb_session_query(session, function, 1,
                          (void *[]){&room->device, &addresses, &session->scratch}, &misfit,
                          sizeof misfit) ||
        !jb_session_download(session, bytes, room->device, size))
        return false;
    return !misfit || JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                                      "a number in a 'value' does not fit its bit-field");
}
