// Has the compiler describe signatures and layouts, as numbers in the mangled name of an empty
// kernel. Unlike a variable, that leaves the other kernels' code as it is. signature.c reads them.
// The constants are enumerators, since NVRTC makes a variable of a static member.

template <class JB_T, class... JB_Asked> struct jitbench_position {
    enum : int { jb_value = 0 };
};
template <class JB_T, class JB_First, class... JB_Rest>
struct jitbench_position<JB_T, JB_First, JB_Rest...> {
    enum : int { jb_later = jitbench_position<JB_T, JB_Rest...>::jb_value };
    enum : int {
        jb_value = jitbench_same<JB_T, JB_First>::jb_value ? 1
                   : jb_later                              ? jb_later + 1
                                                           : 0
    };
};

template <unsigned long long... JB_Numbers> struct jitbench_numbers {
};

// Its size tells a number.
template <unsigned long long JB_Number> struct jitbench_one_more {
    static_assert(JB_Number < 0xffffffffULL, "a 'cpp' number must be from 0 to 4294967294");
    char jb_bytes[JB_Number + 1];
};

template <class JB_T> struct jitbench_is_pointer {
    enum : bool { jb_value = false };
};
template <class JB_T> struct jitbench_is_pointer<JB_T *> {
    enum : bool { jb_value = true };
};

template <class... JB_Asked> struct jitbench_describer {
    // Bits 0-7 are the scalar, 8-11 say pointer, to const, to void and to a vector, 12 and 13 a
    // 128-bit integer and its sign, 14 a bit-field, 15 a pointer to a pointer, 16-31 are the
    // position among the asked types from 1, and 32-63 the size.
    template <class JB_T> struct jb_kind_of {
        enum : unsigned long long {
            jb_bits = int(jitbench_scalar<JB_T>::jb_kind) | jitbench_wide<JB_T>::jb_value << 12 |
                      jitbench_position<JB_T, JB_Asked...>::jb_value << 16
        };
    };
    template <class JB_T, decltype(sizeof(0)) JB_N>
    struct jb_kind_of<JB_T *[JB_N]> : jb_kind_of<JB_T *> {
    };
    template <class JB_T> struct jb_kind_of<JB_T *> {
        typedef typename jitbench_plain<JB_T>::jb_type jb_target;
        enum : unsigned long long {
            jb_bits = int(jitbench_scalar<jb_target>::jb_kind) | 1 << 8 |
                      jitbench_same<JB_T, const JB_T>::jb_value << 9 |
                      jitbench_same<jb_target, void>::jb_value << 10 | __is_class(jb_target) << 11 |
                      jitbench_is_pointer<jb_target>::jb_value << 15 |
                      jitbench_position<jb_target, JB_Asked...>::jb_value << 16
        };
    };
    template <class JB_T> struct jb_facts {
        enum : unsigned long long {
            jb_bits = jb_kind_of<typename jitbench_plain<JB_T>::jb_type>::jb_bits |
                      (unsigned long long)sizeof(JB_T) << 32
        };
    };

    // The tag keeps two equal lists from being abbreviated in the mangled name.
    template <unsigned long long JB_Tag, class JB_Function> struct jb_signature;
    template <unsigned long long JB_Tag, class JB_Result, class... JB_Parameters>
    struct jb_signature<JB_Tag, JB_Result (*)(JB_Parameters...)> {
        typedef jitbench_numbers<JB_Tag, sizeof...(JB_Parameters),
                                 jb_facts<JB_Parameters>::jb_bits...>
            jb_list;
    };
#if __cpp_noexcept_function_type
    template <unsigned long long JB_Tag, class JB_Result, class... JB_Parameters>
    struct jb_signature<JB_Tag, JB_Result (*)(JB_Parameters...) noexcept>
        : jb_signature<JB_Tag, JB_Result (*)(JB_Parameters...)> {
    };
#endif
};

template <class... JB_Lists> __global__ void jitbench_signature() {}

#ifdef __CUDACC_RTC__ // NVRTC has no offsetof
#define JITBENCH_OFFSET(type, field) __INTADDR__(&((type *)0)->field)
#else
#define JITBENCH_OFFSET(type, field) __builtin_offsetof(type, field)
#endif
