// The table of number formats. This text is also put above device code, where `#pragma once` warns.
#ifndef JB_SCALAR_KIND_H
#define JB_SCALAR_KIND_H

// A row: the kind, its C++ type, bytes, whether it has a sign, fraction bits, and the default rtol.
// A format that is a class in a header goes on with that header, its pair and its other spellings.
// clang-format off
#define JB_CLASS_SCALARS(X) \
    X(F16, __half, 2, 1, 10, 5e-3, "cuda_fp16.h", __half2, "f16", "half", "nv_half") \
    X(BF16, __nv_bfloat16, 2, 1, 7, 2e-2, "cuda_bf16.h", __nv_bfloat162, "bf16", "nv_bfloat16", "bfloat16") \
    X(E4M3, __nv_fp8_e4m3, 1, 1, 3, 0.13, "cuda_fp8.h", __nv_fp8x2_e4m3, "e4m3", "fp8_e4m3", "float8_e4m3fn") \
    X(E5M2, __nv_fp8_e5m2, 1, 1, 2, 0.26, "cuda_fp8.h", __nv_fp8x2_e5m2, "e5m2", "fp8_e5m2", "float8_e5m2")
#define JB_SCALARS(X) \
    X(BOOL, bool, 1, 0, 0, 0, 0, ) \
    X(I8, signed char, 1, 1, 0, 0, 0, ) X(I16, short, 2, 1, 0, 0, 0, ) \
    X(I32, int, 4, 1, 0, 0, 0, ) X(I64, long long, 8, 1, 0, 0, 0, ) \
    X(U8, unsigned char, 1, 0, 0, 0, 0, ) X(U16, unsigned short, 2, 0, 0, 0, 0, ) \
    X(U32, unsigned int, 4, 0, 0, 0, 0, ) X(U64, unsigned long long, 8, 0, 0, 0, 0, ) \
    JB_CLASS_SCALARS(X) \
    X(F32, float, 4, 1, 23, 1e-4, 0, ) X(F64, double, 8, 1, 52, 1e-10, 0, )
// clang-format on

#define JB_SCALAR_ENUMERATOR(kind, ...) JB_SCALAR_##kind,
typedef enum jb_scalar {
    JB_SCALAR_NONE, // a struct, or void
    JB_SCALARS(JB_SCALAR_ENUMERATOR) JB_SCALAR_COUNT,
} jb_scalar;

#endif
