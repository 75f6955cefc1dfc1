// Completes parameters once their buffers have addresses. Private to the worker.
#pragma once

#include "worker/session.h"

// A call's parameters, in `arena`, with `addresses` for the job's buffers, after `leading` entries
// that the caller fills.
bool jb_parameters_patch(jb_session *session, jb_arena *arena, const jb_job *job,
                         const jb_call *call, const CUdeviceptr *addresses, size_t leading,
                         void ***parameters);

// One for each kind of argument that has patches. `address` has the patch's offset added.
typedef bool jb_patcher(jb_session *session, const jb_patch *patch, const jb_buffer *buffer,
                        CUdeviceptr address, void *into);
jb_patcher jb_patch_tensor_map;
