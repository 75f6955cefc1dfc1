// NumPy's .npy header.
#pragma once

#include "spec/type.h"

typedef struct jb_npy_header {
    const char *dtype;  // "<f4"; "" for a structured one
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
