// Macros that each declare one function of the standard library; standard.c invokes those that the
// code needs. They keep to C++11.

// clang-format off
template <class JB_T> struct jitbench_number { enum { jb_kind = 0 }; };
#define JITBENCH_NUMBER(type, kind) template <> struct jitbench_number<type> { enum { jb_kind = kind }; };
#define JITBENCH_INTEGERS(type) JITBENCH_NUMBER(signed type, 1) JITBENCH_NUMBER(unsigned type, 1)
JITBENCH_NUMBER(bool, 1) JITBENCH_NUMBER(char, 1) JITBENCH_INTEGERS(char) JITBENCH_INTEGERS(short)
JITBENCH_INTEGERS(int) JITBENCH_INTEGERS(long) JITBENCH_INTEGERS(long long)
JITBENCH_NUMBER(float, 2) JITBENCH_NUMBER(double, 3)

// NVRTC finds these calls ambiguous: all integers, or a float with a double. C++ makes them double.
template <int JB_Product> struct jitbench_promotes {};
template <> struct jitbench_promotes<1> { typedef int jb_yes; };
template <> struct jitbench_promotes<6> { typedef int jb_yes; };

#define JITBENCH_STD_UNARY(name) \
    template <class JB_A, typename jitbench_promotes<jitbench_number<JB_A>::jb_kind>::jb_yes = 0> \
    __device__ __forceinline__ auto name(JB_A jb_a) -> decltype(::name(0.0)) { return ::name((double)jb_a); }

#define JITBENCH_STD_BINARY(name) \
    template <class JB_A, class JB_B, \
              typename jitbench_promotes<(int)jitbench_number<JB_A>::jb_kind * (int)jitbench_number<JB_B>::jb_kind>::jb_yes = 0> \
    __device__ __forceinline__ double name(JB_A jb_a, JB_B jb_b) { return ::name((double)jb_a, (double)jb_b); }

#if __cplusplus >= 201402L
#define JITBENCH_CONSTEXPR_14 constexpr
#else
#define JITBENCH_CONSTEXPR_14 inline
#endif

// jb_b wins if `low` is less than `high`, so a tie or a NaN gives jb_a.
#define JITBENCH_EXTREME(name, low, high) \
    namespace std { \
    template <class JB_T> __device__ constexpr const JB_T &name(const JB_T &jb_a, const JB_T &jb_b) \
    { return low < high ? jb_b : jb_a; } \
    template <class JB_T, class JB_Less> \
    __device__ constexpr const JB_T &name(const JB_T &jb_a, const JB_T &jb_b, JB_Less jb_less) \
    { return jb_less(low, high) ? jb_b : jb_a; } \
    template <class JB_T> __device__ JITBENCH_CONSTEXPR_14 JB_T name(initializer_list<JB_T> jb_all) \
    { JB_T jb_best = *jb_all.begin(); for (const JB_T &jb_each : jb_all) jb_best = std::name(jb_best, jb_each); return jb_best; } \
    }
#define JITBENCH_STD_min(name) JITBENCH_EXTREME(name, jb_b, jb_a)
#define JITBENCH_STD_max(name) JITBENCH_EXTREME(name, jb_a, jb_b)

#define JITBENCH_STD_clamp(name) \
    namespace std { \
    template <class JB_T> __device__ constexpr const JB_T &name(const JB_T &jb_x, const JB_T &jb_low, const JB_T &jb_high) \
    { return jb_high < (jb_x < jb_low ? jb_low : jb_x) ? jb_high : (jb_x < jb_low ? jb_low : jb_x); } \
    }

#define JITBENCH_STD_swap(name) \
    namespace std { \
    template <class JB_T> __device__ JITBENCH_CONSTEXPR_14 void name(JB_T &jb_a, JB_T &jb_b) \
    { JB_T jb_held = static_cast<JB_T &&>(jb_a); jb_a = static_cast<JB_T &&>(jb_b); jb_b = static_cast<JB_T &&>(jb_held); } \
    }

#define JITBENCH_STD_nullptr_t(name) namespace std { typedef decltype(nullptr) name; }
// clang-format on
