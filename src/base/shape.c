#include "base/shape.h"

#include "base/value.h"

const jb_shape jb_shape_bool = {.kind = JB_SHAPE_BOOL, .size = sizeof(bool)};
const jb_shape jb_shape_int = {.kind = JB_SHAPE_INT, .size = sizeof(int64_t)};
const jb_shape jb_shape_count = {.kind = JB_SHAPE_COUNT, .size = sizeof(int64_t)};
const jb_shape jb_shape_real = {.kind = JB_SHAPE_REAL, .size = sizeof(double)};
const jb_shape jb_shape_string = {.kind = JB_SHAPE_STRING, .size = sizeof(const char *)};
const jb_shape jb_shape_settings = {.kind = JB_SHAPE_SETTINGS, .size = sizeof(jb_settings)};
const jb_shape jb_shape_bytes = {.kind = JB_SHAPE_BYTES, .size = sizeof(jb_bytes)};
