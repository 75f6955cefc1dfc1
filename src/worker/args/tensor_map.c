// Has the driver encode a CUtensorMap.
#include <stdalign.h>
#include <string.h>

#include "worker/args/args.h"

// A tensor map moves bits, so only floating-point formats need their own names.
static CUtensorMapDataType tensor_type(jb_scalar scalar, size_t size)
{
    static const CUtensorMapDataType by_size[] = {[1] = CU_TENSOR_MAP_DATA_TYPE_UINT8,
                                                  [2] = CU_TENSOR_MAP_DATA_TYPE_UINT16,
                                                  [4] = CU_TENSOR_MAP_DATA_TYPE_UINT32,
                                                  [8] = CU_TENSOR_MAP_DATA_TYPE_UINT64};
    switch (size == jb_scalar_size(scalar) ? scalar : JB_SCALAR_NONE) {
    case JB_SCALAR_F16: return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case JB_SCALAR_BF16: return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
    case JB_SCALAR_F32: return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    case JB_SCALAR_F64: return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    case JB_SCALAR_I32: return CU_TENSOR_MAP_DATA_TYPE_INT32;
    case JB_SCALAR_I64: return CU_TENSOR_MAP_DATA_TYPE_INT64;
    default: return by_size[size];
    }
}

bool jb_patch_tensor_map(jb_session *session, const jb_patch *patch, const jb_buffer *buffer,
                         CUdeviceptr address, void *into)
{
    static const CUtensorMapSwizzle swizzles[] = {[0] = CU_TENSOR_MAP_SWIZZLE_NONE,
                                                  [1] = CU_TENSOR_MAP_SWIZZLE_32B,
                                                  [2] = CU_TENSOR_MAP_SWIZZLE_64B,
                                                  [4] = CU_TENSOR_MAP_SWIZZLE_128B};
    const jb_tensor_map *map = patch->details.data;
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
    alignas(128) CUtensorMap encoded = {0};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver wants a pointer here
    void *pointer = (void *)(uintptr_t)address;
    jb_scalar own = (jb_scalar)map->scalar;
    CUtensorMapDataType type = own ? tensor_type(own, jb_scalar_size(own))
                                   : tensor_type(buffer->scalar, (size_t)buffer->element_size);
    CUresult result = session->driver.TensorMapEncodeTiled(
        &encoded, type, (cuuint32_t)map->rank, pointer, dims, strides, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, swizzles[map->swizzle_bytes / 32],
        (CUtensorMapL2promotion)map->promotion, (CUtensorMapFloatOOBfill)map->fill);
    if (result == CUDA_ERROR_INVALID_VALUE)
        return JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                               "the driver refused the tensor map over '%s': its start, its "
                               "strides and a box's row must be "
                               "multiples of 16 bytes, a box's sides at most 256, and a box's row "
                               "no longer than the swizzle; only floats can be filled with NaN",
                               buffer->name);
    if (!jb_session_check(session, result, "cuTensorMapEncodeTiled"))
        return false;
    if (!map->by_pointer) {
        memcpy(into, &encoded, sizeof encoded);
        return true;
    }
    jb_block *block;
    if (!jb_store_bytes(session, (jb_bytes){&encoded, sizeof encoded}, &block))
        return false;
    block->turn = JB_LAST_TURN;
    memcpy(into, &block->device, sizeof block->device);
    return true;
}
