// Has the driver make texture objects. They are the store's, so rivals share them.
#include <string.h>

#include "worker/args/args.h"

static CUarray_format format_of(jb_scalar scalar)
{
    switch (scalar) {
    case JB_SCALAR_I8: return CU_AD_FORMAT_SIGNED_INT8;
    case JB_SCALAR_I16: return CU_AD_FORMAT_SIGNED_INT16;
    case JB_SCALAR_I32: return CU_AD_FORMAT_SIGNED_INT32;
    case JB_SCALAR_U16: return CU_AD_FORMAT_UNSIGNED_INT16;
    case JB_SCALAR_U32: return CU_AD_FORMAT_UNSIGNED_INT32;
    case JB_SCALAR_F16: return CU_AD_FORMAT_HALF;
    case JB_SCALAR_F32: return CU_AD_FORMAT_FLOAT;
    default: return CU_AD_FORMAT_UNSIGNED_INT8;
    }
}

static CUDA_TEXTURE_DESC describe_reading(const jb_texture *texture, jb_scalar scalar)
{
    static const CUaddress_mode modes[] = {[JB_ADDRESS_CLAMP] = CU_TR_ADDRESS_MODE_CLAMP,
                                           [JB_ADDRESS_BORDER] = CU_TR_ADDRESS_MODE_BORDER,
                                           [JB_ADDRESS_WRAP] = CU_TR_ADDRESS_MODE_WRAP,
                                           [JB_ADDRESS_MIRROR] = CU_TR_ADDRESS_MODE_MIRROR};
    CUaddress_mode mode = modes[texture->address];
    bool filters = texture->filter == JB_FILTER_LINEAR;
    CUDA_TEXTURE_DESC reading = {.addressMode = {mode, mode, mode},
                                 .filterMode =
                                     filters ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT};
    if (texture->normalized)
        reading.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    if (!filters && !jb_scalar_is_floating(scalar))
        reading.flags |= CU_TRSF_READ_AS_INTEGER;
    return reading;
}

static CUresult create(jb_session *session, const jb_texture *texture, const jb_buffer *buffer,
                       jb_stored_texture *stored)
{
    CUarray_format format = format_of(buffer->scalar);
    unsigned lanes = (unsigned)((size_t)buffer->element_size / jb_scalar_size(buffer->scalar));
    CUDA_RESOURCE_DESC resource;
    memset(&resource, 0, sizeof resource); // the driver wants all of the union's rest zero
    if (texture->is_array) {
        CUDA_ARRAY3D_DESCRIPTOR shape = {(size_t)texture->dims[0],
                                         (size_t)texture->dims[1],
                                         (size_t)texture->dims[2],
                                         format,
                                         lanes,
                                         0};
        CUresult result = session->driver.Array3DCreate(&stored->array, &shape);
        if (result != CUDA_SUCCESS)
            return result;
        resource.resType = CU_RESOURCE_TYPE_ARRAY;
        resource.res.array.hArray = stored->array;
    } else {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear.devPtr = stored->source;
        resource.res.linear.format = format;
        resource.res.linear.numChannels = lanes;
        resource.res.linear.sizeInBytes = stored->row_bytes;
    }
    CUDA_TEXTURE_DESC reading = describe_reading(texture, buffer->scalar);
    return session->driver.TexObjectCreate(&stored->object, &resource, &reading, NULL);
}

bool jb_patch_texture(jb_session *session, const jb_patch *patch, const jb_buffer *buffer,
                      CUdeviceptr address, void *into)
{
    const jb_texture *texture = patch->details.data;
    jb_store *store = &session->store;
    jb_hash key = jb_store_key(jb_hash_of(texture, sizeof *texture), "texture", (int64_t)address);
    jb_hash_add(&key, (int64_t[]){buffer->scalar, buffer->element_size}, 2 * sizeof(int64_t));
    jb_stored_texture *stored = jb_store_note(store, key, sizeof *stored);
    if (!stored->object && !stored->array) {
        *stored =
            (jb_stored_texture){.source = address,
                                .row_bytes = (size_t)(texture->dims[0] * buffer->element_size),
                                .rows = texture->rank > 1 ? (size_t)texture->dims[1] : 1,
                                .slices = texture->rank > 2 ? (size_t)texture->dims[2] : 1};
        JB_PUSH(&store->arena, store->textures, stored);
        CUresult result = create(session, texture, buffer, stored);
        if (result != CUDA_ERROR_INVALID_VALUE &&
            !jb_session_check(session, result, "making a texture"))
            return false;
    }
    memcpy(into, &stored->object, sizeof stored->object);
    return stored->object ||
           JB_SESSION_FAIL(session, JB_STATUS_BAD_ARGUMENTS,
                           "the driver refused the texture over '%s': its dims may be beyond this "
                           "GPU's limits, or its start no multiple of 512 bytes",
                           buffer->name);
}

bool jb_textures_refresh(jb_session *session, const jb_block *slot, const jb_block *contents)
{
    JB_EACH (each, session->store.textures) {
        jb_stored_texture *texture = *each;
        size_t offset = texture->source - slot->device,
               bytes = texture->row_bytes * texture->rows * texture->slices;
        bool lies_within = texture->source >= slot->device && offset + bytes <= contents->bytes;
        if (!texture->array || !lies_within || jb_hash_equal(texture->holds, slot->holds))
            continue;
        CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                              .srcDevice = contents->device + offset,
                              .srcPitch = texture->row_bytes,
                              .srcHeight = texture->rows,
                              .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                              .dstArray = texture->array,
                              .WidthInBytes = texture->row_bytes,
                              .Height = texture->rows,
                              .Depth = texture->slices};
        if (!JB_CUDA(session, Memcpy3DAsync, &copy, session->streams[0]))
            return false;
        texture->holds = slot->holds;
    }
    return true;
}
