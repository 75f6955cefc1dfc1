// Tensor maps and textures, which only the calls that make them describe.
#include <string.h>

#include "base/file.h"
#include "capture/recorder/recorder.h"

enum { MOST_MAPS = 1 << 14 }; // some programs make one for each launch

typedef struct jb_known_texture {
    CUtexObject handle;
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC reading;
} jb_known_texture;

static jb_scalar scalar_of_map(CUtensorMapDataType type)
{
    switch (type) {
    case CU_TENSOR_MAP_DATA_TYPE_UINT8: return JB_SCALAR_U8;
    case CU_TENSOR_MAP_DATA_TYPE_UINT16: return JB_SCALAR_U16;
    case CU_TENSOR_MAP_DATA_TYPE_UINT32: return JB_SCALAR_U32;
    case CU_TENSOR_MAP_DATA_TYPE_INT32: return JB_SCALAR_I32;
    case CU_TENSOR_MAP_DATA_TYPE_UINT64: return JB_SCALAR_U64;
    case CU_TENSOR_MAP_DATA_TYPE_INT64: return JB_SCALAR_I64;
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT16: return JB_SCALAR_F16;
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT32: return JB_SCALAR_F32;
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT64: return JB_SCALAR_F64;
    case CU_TENSOR_MAP_DATA_TYPE_BFLOAT16: return JB_SCALAR_BF16;
    default: return JB_SCALAR_NONE;
    }
}

// One that a spec cannot describe is replayed as its words, of which the first is a pointer.
void jb_note_tensor_map(jb_recorder *recorder, const jb_tensor_map_parameters *made)
{
    jb_recorded_map known = {.map = {.rank = made->rank,
                                     .swizzle_bytes = made->swizzle ? 16 << made->swizzle : 0,
                                     .scalar = scalar_of_map(made->type),
                                     .promotion = made->promotion,
                                     .fill = made->fill}};
    bool is_usual = known.map.scalar && made->interleave == CU_TENSOR_MAP_INTERLEAVE_NONE &&
                    made->swizzle <= CU_TENSOR_MAP_SWIZZLE_128B &&
                    made->rank <= JB_MOST_TENSOR_RANK;
    for (size_t i = 0; is_usual && i < made->rank; i++) {
        known.map.dims[i] = (int64_t)made->dims[i];
        known.map.box[i] = made->box[i];
        known.map.strides[i] = i + 1 < made->rank ? (int64_t)made->strides[i] : 0;
        is_usual = made->steps[i] == 1;
    }
    if (!is_usual)
        return;
    memcpy(known.encoded, made->encoded, sizeof known.encoded);
    jb_mutex_lock(&recorder->lock);
    if (recorder->maps.count == MOST_MAPS) {
        recorder->maps.count /= 2;
        memmove(recorder->maps.items, recorder->maps.items + MOST_MAPS / 2,
                MOST_MAPS / 2 * sizeof known);
    }
    JB_PUSH(&recorder->arena, recorder->maps, known);
    jb_mutex_unlock(&recorder->lock);
}

void jb_note_texture(jb_recorder *recorder, const jb_texture_parameters *made)
{
    jb_mutex_lock(&recorder->lock);
    JB_PUSH(&recorder->arena, recorder->textures,
            (jb_known_texture){*made->handle, *made->resource, *made->reading});
    jb_mutex_unlock(&recorder->lock);
}

void jb_forget_texture(jb_recorder *recorder, CUtexObject handle)
{
    jb_mutex_lock(&recorder->lock);
    JB_EACH (texture, recorder->textures)
        if (texture->handle == handle)
            *texture = recorder->textures.items[--recorder->textures.count];
    jb_mutex_unlock(&recorder->lock);
}

static const struct texel_format {
    CUarray_format format;
    jb_scalar scalar;
    size_t bytes;
} formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, JB_SCALAR_U8, 1},
               {CU_AD_FORMAT_UNSIGNED_INT16, JB_SCALAR_U16, 2},
               {CU_AD_FORMAT_UNSIGNED_INT32, JB_SCALAR_U32, 4},
               {CU_AD_FORMAT_SIGNED_INT8, JB_SCALAR_I8, 1},
               {CU_AD_FORMAT_SIGNED_INT16, JB_SCALAR_I16, 2},
               {CU_AD_FORMAT_SIGNED_INT32, JB_SCALAR_I32, 4},
               {CU_AD_FORMAT_HALF, JB_SCALAR_F16, 2},
               {CU_AD_FORMAT_FLOAT, JB_SCALAR_F32, 4}};

static const struct texel_format *find_format(CUarray_format format)
{
    for (size_t i = 0; i < JB_COUNT(formats); i++)
        if (formats[i].format == format)
            return &formats[i];
    return NULL;
}

// Fills the source's side of `copy`. The shape's format stays 0 for a kind that a spec lacks.
static bool locate(jb_take *take, const CUDA_RESOURCE_DESC *resource,
                   CUDA_ARRAY3D_DESCRIPTOR *shape, CUDA_MEMCPY3D *copy)
{
    copy->srcMemoryType = CU_MEMORYTYPE_DEVICE;
    if (resource->resType == CU_RESOURCE_TYPE_ARRAY) {
        copy->srcMemoryType = CU_MEMORYTYPE_ARRAY;
        copy->srcArray = resource->res.array.hArray;
        return JB_TAKE_CUDA(take, Array3DGetDescriptor, shape, copy->srcArray);
    }
    if (resource->resType == CU_RESOURCE_TYPE_PITCH2D) {
        *shape = (CUDA_ARRAY3D_DESCRIPTOR){
            resource->res.pitch2D.width, resource->res.pitch2D.height, 0,
            resource->res.pitch2D.format, resource->res.pitch2D.numChannels};
        copy->srcDevice = resource->res.pitch2D.devPtr;
        copy->srcPitch = resource->res.pitch2D.pitchInBytes;
        copy->srcHeight = shape->Height;
    }
    const struct texel_format *format = resource->resType == CU_RESOURCE_TYPE_LINEAR
                                            ? find_format(resource->res.linear.format)
                                            : NULL;
    if (format) {
        unsigned lanes = resource->res.linear.numChannels;
        *shape =
            (CUDA_ARRAY3D_DESCRIPTOR){resource->res.linear.sizeInBytes / (format->bytes * lanes), 0,
                                      0, format->format, lanes};
        copy->srcDevice = resource->res.linear.devPtr;
    }
    return true;
}

// False if a spec has no words for how it is read.
static bool describe_reading(const CUDA_TEXTURE_DESC *reading, jb_scalar scalar,
                             jb_texture *texture)
{
    static const int modes[] = {[CU_TR_ADDRESS_MODE_WRAP] = JB_ADDRESS_WRAP,
                                [CU_TR_ADDRESS_MODE_CLAMP] = JB_ADDRESS_CLAMP,
                                [CU_TR_ADDRESS_MODE_MIRROR] = JB_ADDRESS_MIRROR,
                                [CU_TR_ADDRESS_MODE_BORDER] = JB_ADDRESS_BORDER};
    bool is_integer = scalar != JB_SCALAR_F16 && scalar != JB_SCALAR_F32, alike = true;
    texture->normalized = (reading->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    texture->filter = reading->filterMode == CU_TR_FILTER_MODE_LINEAR && texture->is_array;
    for (int i = 0; i < texture->rank && texture->is_array; i++) {
        int mode = modes[reading->addressMode[i] % JB_COUNT(modes)];
        // Only normalized coordinates can wrap or mirror.
        mode = texture->normalized || mode == JB_ADDRESS_BORDER ? mode : JB_ADDRESS_CLAMP;
        alike &= i == 0 || mode == texture->address;
        texture->address = mode;
    }
    bool is_wide = scalar == JB_SCALAR_I32 || scalar == JB_SCALAR_U32,
         reads_integers = is_wide || reading->flags & CU_TRSF_READ_AS_INTEGER;
    return alike && !(reading->flags & CU_TRSF_SRGB) &&
           (!is_integer || reads_integers != (bool)texture->filter);
}

static bool take_texture(jb_take *take, const jb_known_texture *known)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {0};
    CUDA_MEMCPY3D copy = {.dstMemoryType = CU_MEMORYTYPE_HOST};
    if (!locate(take, &known->resource, &shape, &copy))
        return false;
    const struct texel_format *format = find_format(shape.Format);
    jb_texture texture = {1 + (shape.Height > 0) + (shape.Depth > 0),
                          {(int64_t)shape.Width, (int64_t)shape.Height, (int64_t)shape.Depth},
                          .is_array = known->resource.resType != CU_RESOURCE_TYPE_LINEAR};
    bool is_half4 = format && format->scalar == JB_SCALAR_F16 &&
                    shape.NumChannels == 4; // CUDA has no such type
    if (!format || is_half4 || shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) ||
        !describe_reading(&known->reading, format->scalar, &texture)) {
        take->recording.suspicion = "it is given a texture of a kind that a spec cannot describe";
        return true;
    }
    copy.WidthInBytes = copy.dstPitch = shape.Width * shape.NumChannels * format->bytes;
    copy.Height = copy.dstHeight = shape.Height ? shape.Height : 1;
    copy.Depth = shape.Depth ? shape.Depth : 1;
    size_t bytes = copy.WidthInBytes * copy.Height * copy.Depth;
    jb_error error;
    if (!jb_take_count_bytes(take, bytes))
        return false;
    copy.dstHost = jb_arena_alloc(&take->arena, bytes, 1);
    JB_PUSH(&take->arena, take->recording.textures,
            (jb_recorded_texture){known->handle, texture, format->scalar, (int)shape.NumChannels});
    return (texture.is_array
                ? JB_TAKE_CUDA(take, Memcpy3D, &copy)
                : JB_TAKE_CUDA(take, MemcpyDtoH, copy.dstHost, copy.srcDevice, bytes)) &&
           (jb_file_write(
                jb_texels_path(&take->arena, take->recorder->folder, take->match, known->handle),
                (jb_bytes){copy.dstHost, bytes}, &error) ||
            JB_TAKE_REFUSE(take, "%s", error.message));
}

static bool is_passed(const jb_recording *recording, uint64_t handle)
{
    JB_EACH (parameter, recording->parameters)
        for (size_t at = 0; at + sizeof handle <= parameter->size; at += sizeof handle)
            if (memcmp((const char *)parameter->data + at, &handle, sizeof handle) == 0)
                return true;
    return false;
}

static bool lies_in_block(const jb_recording *recording, uint64_t address)
{
    JB_EACH (block, recording->blocks)
        if (address - block->address < block->bytes)
            return true;
    return false;
}

bool jb_take_objects(jb_take *take)
{
    jb_recorder *recorder = take->recorder;
    jb_recording *recording = &take->recording;
    JB_LIST(jb_known_texture) passed = {0};
    jb_mutex_lock(&recorder->lock);
    JB_EACH (map, recorder->maps)
        if (lies_in_block(recording, map->encoded[0]))
            JB_PUSH(&take->arena, recording->maps, *map);
    JB_EACH (texture, recorder->textures)
        if (is_passed(recording, texture->handle))
            JB_PUSH(&take->arena, passed, *texture);
    if (!recording->suspicion && recorder->has_surfaces)
        recording->suspicion = "it may use a surface";
    else if (!recording->suspicion && passed.count < recorder->textures.count)
        recording->suspicion = "it may use a texture that is not among its parameters";
    jb_mutex_unlock(&recorder->lock);
    JB_EACH (texture, passed)
        if (!take_texture(take, texture))
            return false;
    return true;
}
