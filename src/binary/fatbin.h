// Finds the device code in a cubin, a fatbin, an object, a static or shared library, or an
// executable. A damaged file fails with JB_EXIT_USAGE.
#pragma once

#include "base/text.h"
#include "spec/arch.h"

typedef enum jb_packing { JB_PACKING_NONE, JB_PACKING_LZ4, JB_PACKING_ZSTD } jb_packing;

// A cubin, or PTX if its arch says so.
typedef struct jb_image {
    jb_arch arch;
    jb_bytes stored; // borrowed from the file
    jb_packing packing;
    size_t size;                   // once unpacked
    size_t part_offset, part_size; // of this image in that, which others may share
} jb_image;

typedef JB_LIST(jb_image) jb_images;

// Adds every image to the list, which on failure has those before the damage.
bool jb_fatbin_list(jb_arena *arena, jb_bytes file, jb_images *images, jb_error *error);

// The result is in `arena`, and is followed by a zero byte.
bool jb_image_unpack(jb_arena *arena, const jb_image *image, jb_bytes *contents, jb_error *error);

// A fatbin that holds the cubin compressed, in `arena`.
jb_bytes jb_fatbin_pack(jb_arena *arena, jb_bytes cubin, const jb_arch *arch);
