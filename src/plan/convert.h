// An array's values in the format and order that a buffer needs.
#pragma once

#include "plan/npy.h"

// Appends the array at `data` to the open file, in C order and little-endian, with each number as
// `to`. With JB_SCALAR_NONE, items keep their bytes. Floating formats round to nearest, as NumPy's
// astype does. Fails on a value that has no form in `to`; the message doesn't name the file.
bool jb_array_convert(const jb_npy_header *npy, const void *data, jb_scalar to, int descriptor,
                      jb_error *error);
