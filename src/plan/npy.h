// NumPy's .npy header.
#pragma once

#include "spec/type.h"

// What a dtype such as "<f4" says.
typedef struct jb_npy_type {
    const char *dtype;
    jb_scalar scalar; // of a number, or of each half of a complex one; else JB_SCALAR_NONE
    int64_t size;     // 0 if it is not known
    bool complex, big_endian;
} jb_npy_type;

typedef struct jb_npy_field {
    const char *path; // as C++ would reach it: "origin.x", "corners[0].x"
    jb_npy_type type;
    int64_t offset, size; // of the whole, if it is an array
} jb_npy_field;

typedef JB_LIST(int64_t) jb_npy_shape;

typedef struct jb_npy_header {
    jb_npy_type type;             // with the dtype "" if it is structured
    JB_LIST(jb_npy_field) fields; // if it is, without the padding
    jb_npy_shape shape;
    bool fortran_order; // and it matters: more than one dimension is above 1
    int64_t items;      // the product of the shape
    size_t data_offset;
} jb_npy_header;

enum { JB_NPY_MOST_HEADER_BYTES = 1 << 16 };

bool jb_npy_has_magic(jb_bytes start);

// `start` is the beginning of the file. The message doesn't name the file.
bool jb_npy_parse(jb_arena *arena, jb_bytes start, jb_npy_header *header, jb_error *error);

// How NumPy names one lane of the type, or a whole complex number. bfloat16 is raw: "<V2".
const char *jb_npy_dtype(jb_arena *arena, jb_type type);

// The header for `count` elements of `size` bytes. Vectors get a second dimension, and structs
// are raw records.
jb_bytes jb_npy_format(jb_arena *arena, jb_type type, int64_t count, size_t size);
