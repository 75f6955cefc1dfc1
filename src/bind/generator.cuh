// What `init` and `expect` are compiled with. It may follow the user's source and macros, so its
// names have a prefix.

// Draws depend only on the seed, the set, the field, the index and how many came before.
// In the second set of inputs most come from a half of their range that is off its centre. The rest
// come from all of it, so that whatever a spec waits for, or counts on being rare, still happens.
struct jitbench_random {
    unsigned long long jb_state, jb_draws;
    bool jb_second;

    static __device__ unsigned long long jb_mix(unsigned long long jb_bits)
    {
        jb_bits = (jb_bits ^ jb_bits >> 30) * 0xbf58476d1ce4e5b9ULL;
        jb_bits = (jb_bits ^ jb_bits >> 27) * 0x94d049bb133111ebULL;
        return jb_bits ^ jb_bits >> 31;
    }
    __device__ unsigned long long jb_next()
    {
        return jb_mix(jb_state + ++jb_draws * 0x9e3779b97f4a7c15ULL);
    }
    __device__ unsigned long long jb_place()
    {
        unsigned long long jb_bits = jb_next();
        return jb_second && jb_bits % 8 ? 0x4cccccccccccccccULL + jb_bits / 2 : jb_bits;
    }
    // It stops short of 1 by enough that rounding to float does too.
    static __device__ double jb_unit(unsigned long long jb_bits)
    {
        return (jb_bits >> 11) * (0x1p-53 * (1 - 0x1p-24));
    }
    __device__ double jb_uniform(double jb_low, double jb_high)
    {
        return jb_low + (jb_high - jb_low) * jb_unit(jb_place());
    }
    __device__ double jb_normal(double jb_mean, double jb_deviation)
    {
        double jb_radius = sqrt(-2 * log(1 - jb_unit(jb_next())));
        if (jb_second) {
            jb_mean += 0.2 * jb_deviation;
            jb_deviation *= 0.5;
        }
        return jb_mean + jb_deviation * jb_radius * cospi(2 * jb_unit(jb_next()));
    }
    __device__ long long jb_randint(long long jb_low, long long jb_high)
    {
        return jb_high > jb_low
                   ? jb_low + __umul64hi(jb_place(), (unsigned long long)jb_high - jb_low)
                   : jb_low;
    }
};

// clang-format off
template <int JB_Kind> struct jitbench_lane;
#define JITBENCH_LANE(kind, type, ...) \
    template <> struct jitbench_lane<JB_SCALAR_##kind> { typedef type jb_type; };
JB_SCALARS(JITBENCH_LANE)

template <bool, class JB_Yes, class JB_No> struct jitbench_choose { typedef JB_Yes jb_type; };
template <class JB_Yes, class JB_No> struct jitbench_choose<false, JB_Yes, JB_No> { typedef JB_No jb_type; };
template <bool, class JB_T> struct jitbench_only_if {};
template <class JB_T> struct jitbench_only_if<true, JB_T> { typedef JB_T jb_type; };
// clang-format on

#define JITBENCH_OR_IS(kind, type, ...) || jitbench_same<JB_T, type>::jb_value
template <class JB_T> constexpr bool jitbench_is_narrow = false JB_CLASS_SCALARS(JITBENCH_OR_IS);
template <class JB_T>
constexpr bool jitbench_is_plain_number =
    !__is_class(JB_T) && int(jitbench_scalar<JB_T>::jb_kind) != JB_SCALAR_NONE;

// A function body may return several types, so its result is named: a floating one goes through a
// double.
template <class JB_T>
__device__
    typename jitbench_choose<jitbench_is_narrow<JB_T> || jitbench_same<JB_T, float>::jb_value,
                             double, JB_T>::jb_type
    jitbench_result_for(JB_T &);
template <class JB_T, decltype(sizeof(0)) JB_N> __device__ JB_T jitbench_result_for(JB_T (&)[JB_N]);

// CUDA leaves `2 * in[i]` ambiguous for a half, and has no arithmetic on fp8; here they become
// floats.
template <class JB_T>
constexpr bool jitbench_is_fp8 =
    jitbench_same<JB_T, __nv_fp8_e4m3>::jb_value || jitbench_same<JB_T, __nv_fp8_e5m2>::jb_value;
template <class JB_T>
using jitbench_widened = typename jitbench_choose<jitbench_is_narrow<JB_T>, float, JB_T>::jb_type;
#define JITBENCH_MIXED(op)                                                                         \
    template <class JB_A, class JB_B,                                                              \
              typename jitbench_only_if<                                                           \
                  (jitbench_is_narrow<JB_A> && jitbench_is_plain_number<JB_B>) ||                  \
                      (jitbench_is_narrow<JB_B> && jitbench_is_plain_number<JB_A>) ||              \
                      (jitbench_is_narrow<JB_A> && jitbench_is_narrow<JB_B> &&                     \
                       (jitbench_is_fp8<JB_A> || jitbench_is_fp8<JB_B>)),                          \
                  int>::jb_type = 0>                                                               \
    __device__ auto operator op(const JB_A &jb_a, const JB_B &jb_b)                                \
    {                                                                                              \
        return jitbench_widened<JB_A>(jb_a) op jitbench_widened<JB_B>(jb_b);                       \
    }
// clang-format off
JITBENCH_MIXED(+) JITBENCH_MIXED(-) JITBENCH_MIXED(*) JITBENCH_MIXED(/) JITBENCH_MIXED(<)
JITBENCH_MIXED(<=) JITBENCH_MIXED(>) JITBENCH_MIXED(>=) JITBENCH_MIXED(==) JITBENCH_MIXED(!=);
// clang-format on

// Stores what the code gives. A number for a vector or an array is evaluated again for each lane.
// For a complex number it is the real part, unless it is random: then both parts are drawn.
template <class JB_T, class JB_Code>
__device__ void jitbench_assign(JB_T &jb_target, bool jb_complex, unsigned long long jb_seed,
                                int jb_set, long long jb_index, JB_Code jb_code)
{
    jitbench_random jb_random{jitbench_random::jb_mix(jb_seed + jitbench_random::jb_mix(jb_set) +
                                                      jitbench_random::jb_mix(jb_index + 1)),
                              0, jb_set > 0};
    typedef typename jitbench_plain<decltype(jb_code(jb_random))>::jb_type jb_result;
    constexpr int jb_kind = jitbench_scalar<JB_T>::jb_kind;
    if constexpr (jb_kind == JB_SCALAR_NONE ||
                  !(jitbench_is_plain_number<jb_result> || jitbench_is_narrow<jb_result>)) {
        jb_target = jb_code(jb_random);
    } else {
        typedef typename jitbench_lane<jb_kind>::jb_type jb_lane;
        typedef
            typename jitbench_choose<jitbench_is_narrow<jb_lane>, double, jb_lane>::jb_type jb_step;
        for (unsigned jb_at = 0; jb_at < sizeof(JB_T) / sizeof(jb_lane); jb_at++) {
            bool jb_imaginary_zero = jb_complex && jb_at == 1 && jb_random.jb_draws == 0;
            ((jb_lane *)&jb_target)[jb_at] = jb_lane(
                jb_imaginary_zero ? jb_step(0)
                                  : jb_step(jitbench_widened<jb_result>(jb_code(jb_random))));
        }
    }
}
