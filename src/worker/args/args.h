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
jb_patcher jb_patch_tensor_map, jb_patch_texture;

// texture.c: brings the arrays over a slot up to what it has just been given.
bool jb_textures_refresh(jb_session *session, const jb_block *slot, const jb_block *contents);

// made.c: runs the parameter's maker on its patched bytes.
bool jb_parameter_finish(jb_session *session, const jb_job *job, const jb_parameter *parameter,
                         char *bytes);

// table.c: the block that stands for a buffer while pointers into it are written.
bool jb_table_stand_in(jb_session *session, const jb_buffer *buffer, int set, jb_block **block);

// A copy of a table's initial contents that points into the job's buffers at `addresses`.
bool jb_table_for_stream(jb_session *session, const jb_job *job, const jb_buffer *table, int set,
                         const jb_block *initial, const CUdeviceptr *addresses, jb_block **block);

// Moves the pointers in a copy on the host from one place of the job's buffers to another. Returns
// the first word that is neither zero nor such a pointer, or -1.
int64_t jb_table_move(const jb_job *job, const jb_buffer *table, const CUdeviceptr *from,
                      const CUdeviceptr *to, void *contents);
