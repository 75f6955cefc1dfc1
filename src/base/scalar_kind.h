// Number formats. This text is also put above the tool's device code, where `#pragma once` warns.
#ifndef JB_SCALAR_KIND_H
#define JB_SCALAR_KIND_H

typedef enum jb_scalar {
    JB_SCALAR_NONE, // a struct, or void
    JB_SCALAR_BOOL,
    JB_SCALAR_I8,
    JB_SCALAR_I16,
    JB_SCALAR_I32,
    JB_SCALAR_I64,
    JB_SCALAR_U8,
    JB_SCALAR_U16,
    JB_SCALAR_U32,
    JB_SCALAR_U64,
    JB_SCALAR_F16,
    JB_SCALAR_BF16,
    JB_SCALAR_F32,
    JB_SCALAR_F64,
    JB_SCALAR_COUNT,
} jb_scalar;

#endif
