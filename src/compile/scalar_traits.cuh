// Maps a C++ type to the jb_scalar of its lanes. It follows the user's source and macros, so every
// name has a prefix, and it keeps to C++11.
#ifndef JITBENCH_SCALAR_TRAITS
#define JITBENCH_SCALAR_TRAITS

// NVRTC would make a variable of a static member, and that moves the addresses in the user's code.
template <int JB_Kind> struct jitbench_of_kind {
    enum : int { jb_kind = JB_Kind };
};

template <class JB_T, bool = __is_enum(JB_T)>
struct jitbench_scalar : jitbench_of_kind<JB_SCALAR_NONE> {
};
template <class JB_T>
struct jitbench_scalar<JB_T, true> : jitbench_scalar<__underlying_type(JB_T)> {
};
template <class JB_T, decltype(sizeof(0)) JB_N>
struct jitbench_scalar<JB_T[JB_N], false> : jitbench_scalar<JB_T> {
};

#define JITBENCH_SCALAR(type, kind)                                                                \
    template <> struct jitbench_scalar<type, false> : jitbench_of_kind<kind> {                     \
    };
#define JITBENCH_VECTORS(type, stem, kind)                                                         \
    JITBENCH_SCALAR(type, kind)                                                                    \
    JITBENCH_SCALAR(stem##1, kind)                                                                 \
    JITBENCH_SCALAR(stem##2, kind) JITBENCH_SCALAR(stem##3, kind) JITBENCH_SCALAR(stem##4, kind)

// clang-format off
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444 // CUDA 13 deprecates double4 and its kin
JITBENCH_SCALAR(bool, JB_SCALAR_BOOL)
JITBENCH_SCALAR(char, (char(-1) > char(1) ? JB_SCALAR_U8 : JB_SCALAR_I8))
JITBENCH_VECTORS(signed char, char, JB_SCALAR_I8)
JITBENCH_VECTORS(unsigned char, uchar, JB_SCALAR_U8)
JITBENCH_VECTORS(short, short, JB_SCALAR_I16)
JITBENCH_VECTORS(unsigned short, ushort, JB_SCALAR_U16)
JITBENCH_VECTORS(int, int, JB_SCALAR_I32)
JITBENCH_VECTORS(unsigned, uint, JB_SCALAR_U32)
JITBENCH_VECTORS(long, long, JB_SCALAR_I64)
JITBENCH_VECTORS(unsigned long, ulong, JB_SCALAR_U64)
JITBENCH_VECTORS(long long, longlong, JB_SCALAR_I64)
JITBENCH_VECTORS(unsigned long long, ulonglong, JB_SCALAR_U64)
JITBENCH_VECTORS(float, float, JB_SCALAR_F32)
JITBENCH_VECTORS(double, double, JB_SCALAR_F64)
JITBENCH_SCALAR(dim3, JB_SCALAR_U32)
#define JITBENCH_CLASS(kind, type, size, has_sign, fraction_bits, rtol, header, pair, ...) \
    struct type; JITBENCH_SCALAR(type, JB_SCALAR_##kind) \
    struct pair; JITBENCH_SCALAR(pair, JB_SCALAR_##kind)
JB_CLASS_SCALARS(JITBENCH_CLASS)
struct __nv_fp8x4_e4m3; JITBENCH_SCALAR(__nv_fp8x4_e4m3, JB_SCALAR_E4M3)
struct __nv_fp8x4_e5m2; JITBENCH_SCALAR(__nv_fp8x4_e5m2, JB_SCALAR_E5M2)
#pragma nv_diagnostic pop
// clang-format on

template <class JB_T> struct jitbench_plain {
    typedef JB_T jb_type;
};
template <class JB_T> struct jitbench_plain<const JB_T> {
    typedef JB_T jb_type;
};
template <class JB_T> struct jitbench_plain<volatile JB_T> {
    typedef JB_T jb_type;
};
template <class JB_T> struct jitbench_plain<const volatile JB_T> {
    typedef JB_T jb_type;
};
template <class JB_T> struct jitbench_plain<JB_T *__restrict__> {
    typedef JB_T *jb_type;
};
template <class JB_T> struct jitbench_plain<JB_T *const __restrict__> {
    typedef JB_T *jb_type;
};

template <class JB_T> struct jitbench_plain<JB_T &> : jitbench_plain<JB_T> {
};

// 1 for a 128-bit integer, and 3 if it has a sign. NVRTC may not know that type's name.
template <class JB_T, bool = !__is_class(JB_T) && !__is_enum(JB_T) && sizeof(JB_T) == 16,
          class = void>
struct jitbench_wide {
    enum : int { jb_value = 0 };
};
template <class JB_T> struct jitbench_wide<JB_T, true, decltype(void(JB_T(1) % 2))> {
    enum : int { jb_value = JB_T(-1) < JB_T(1) ? 3 : 1 };
};

template <class JB_A, class JB_B> struct jitbench_same {
    enum : bool { jb_value = false };
};
template <class JB_A> struct jitbench_same<JB_A, JB_A> {
    enum : bool { jb_value = true };
};

#endif
