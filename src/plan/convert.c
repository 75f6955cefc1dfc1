#include "plan/convert.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/file.h"

enum { CHUNK_BYTES = 1 << 20 };

// Where the item that is `index` in C order lies.
static int64_t position_of(const jb_npy_header *npy, int64_t index)
{
    if (!npy->fortran_order)
        return index;
    int64_t position = 0;
    for (size_t i = npy->shape.count; i-- > 0; index /= npy->shape.items[i])
        position = position * npy->shape.items[i] + index % npy->shape.items[i];
    return position;
}

static bool convert_number(const jb_npy_type *from, const unsigned char *in, jb_scalar to,
                           void *out, jb_value *value)
{
    unsigned char bytes[sizeof(uint64_t)];
    size_t size = jb_scalar_size(from->scalar);
    for (size_t i = 0; i < size; i++)
        bytes[i] = in[from->big_endian ? size - 1 - i : i];
    if (from->scalar == to) {
        memcpy(out, bytes, size);
        return true;
    }
    *value = jb_scalar_decode(from->scalar, bytes);
    return jb_scalar_encode(to, *value, out) ||
           jb_scalar_encode(to, jb_value_real(copysign(INFINITY, jb_value_to_real(*value))), out);
}

static bool add_item(jb_text *chunk, const jb_npy_header *npy, const unsigned char *item,
                     jb_scalar to, jb_value *value)
{
    if (to == JB_SCALAR_NONE) {
        jb_text_append(chunk, item, (size_t)npy->type.size);
        return true;
    }
    for (size_t lane = 0; lane < 1U + npy->type.complex; lane++) {
        uint64_t bits[2];
        if (!convert_number(&npy->type, item + lane * jb_scalar_size(npy->type.scalar), to, bits,
                            value))
            return false;
        jb_text_append(chunk, bits, jb_scalar_size(to));
    }
    return true;
}

bool jb_array_convert(const jb_npy_header *npy, const void *data, jb_scalar to, int descriptor,
                      jb_error *error)
{
    jb_arena scratch = {0};
    jb_text chunk = {.arena = &scratch};
    bool ok = true;
    for (int64_t index = 0; ok && index < npy->items; index++) {
        jb_value value;
        ok = add_item(&chunk, npy,
                      (const unsigned char *)data + position_of(npy, index) * npy->type.size, to,
                      &value) ||
             JB_FAIL(error, JB_EXIT_USAGE, "its value %s, at index %" PRId64 ", does not fit in %s",
                     jb_value_text(&scratch, value), index, jb_scalar_name(to));
        if (ok && (chunk.length >= CHUNK_BYTES || index + 1 == npy->items)) {
            ok = jb_file_write_all(descriptor, chunk.data, chunk.length) ||
                 JB_FAIL(error, JB_EXIT_MACHINE, "writing the copy failed: %s", strerror(errno));
            chunk.length = 0;
        }
    }
    jb_arena_free(&scratch);
    return ok;
}
