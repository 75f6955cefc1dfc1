// Writes buffers' addresses into kernel parameters, and encodes tensor maps.
#include <stdalign.h>
#include <string.h>

#include "worker/stage.h"

// A tensor map moves bits, so only floating-point formats need their own names.
static CUtensorMapDataType tensor_type(const jb_buffer *buffer)
{
    size_t size = (size_t)buffer->element_size;
    switch (size == jb_scalar_size(buffer->scalar) ? buffer->scalar : JB_SCALAR_NONE) {
    case JB_SCALAR_F16: return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case JB_SCALAR_BF16: return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
    case JB_SCALAR_F32: return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    case JB_SCALAR_F64: return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    case JB_SCALAR_I32: return CU_TENSOR_MAP_DATA_TYPE_INT32;
    case JB_SCALAR_I64: return CU_TENSOR_MAP_DATA_TYPE_INT64;
    default:
        return size == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
               : size == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
               : size == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                           : CU_TENSOR_MAP_DATA_TYPE_UINT64;
    }
}

static bool encode_tensor_map(jb_session *session, const jb_job *job, const jb_tensor_map *map,
                              const CUdeviceptr *addresses, void *bytes)
{
    const jb_buffer *buffer = &job->buffers.items[map->buffer];
    cuuint64_t dims[JB_MOST_TENSOR_RANK], strides[JB_MOST_TENSOR_RANK];
    cuuint32_t box[JB_MOST_TENSOR_RANK], steps[JB_MOST_TENSOR_RANK];
    for (int i = 0; i < JB_MOST_TENSOR_RANK; i++) {
        dims[i] = (cuuint64_t)map->dims[i];
        strides[i] = (cuuint64_t)map->strides[i];
        box[i] = map->box[i] > UINT32_MAX ? UINT32_MAX : (cuuint32_t)map->box[i];
        steps[i] = 1;
    }
    if (session->gpu.capability < 90)
        return JB_SESSION_FAIL(session, JB_STATUS_SKIPPED, "tensor maps need sm_90 or later");
    alignas(128) CUtensorMap encoded;
    CUdeviceptr start = addresses[map->buffer] + (CUdeviceptr)(map->offset * buffer->element_size);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver wants a pointer here
    void *pointer = (void *)(uintptr_t)start;
    CUtensorMapSwizzle swizzle = map->swizzle_bytes == 128  ? CU_TENSOR_MAP_SWIZZLE_128B
                                 : map->swizzle_bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B
                                 : map->swizzle_bytes == 32 ? CU_TENSOR_MAP_SWIZZLE_32B
                                                            : CU_TENSOR_MAP_SWIZZLE_NONE;
    CUresult result = session->driver.TensorMapEncodeTiled(
        &encoded, tensor_type(buffer), (cuuint32_t)map->rank, pointer, dims, strides, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result == CUDA_ERROR_INVALID_VALUE)
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "the driver refused the tensor map over '%s': its start, its "
                               "strides and a box's row must be "
                               "multiples of 16 bytes, a box's sides at most 256, and a box's row "
                               "no longer than the swizzle",
                               buffer->name);
    memcpy(bytes, &encoded, sizeof encoded);
    return jb_session_check(session, result, "cuTensorMapEncodeTiled");
}

bool jb_parameters_patch(jb_session *session, jb_arena *arena, const jb_job *job,
                         const jb_call *call, const CUdeviceptr *addresses, size_t leading,
                         void ***parameters)
{
    void **next =
        (*parameters = JB_NEW_ARRAY(arena, void *, leading + call->parameters.count)) + leading;
    JB_EACH (parameter, call->parameters) {
        char *bytes = *next++ = jb_arena_copy(arena, parameter->bytes.data, parameter->bytes.size);
        JB_EACH (pointer, parameter->pointers) {
            CUdeviceptr address = addresses[pointer->buffer] + (CUdeviceptr)pointer->offset;
            memcpy(bytes + pointer->at, &address, sizeof address);
        }
        if (parameter->tensor_map &&
            !encode_tensor_map(session, job, parameter->tensor_map, addresses, bytes))
            return false;
    }
    return true;
}
