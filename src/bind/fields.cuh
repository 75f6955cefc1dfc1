// Has the compiler list a struct's fields, so that each can be checked in its own format and the
// padding left out. generator.c defines the two JITBENCH_ macros that this lacks.

template <class JB_T>
__device__ void jitbench_list(const JB_T &jb_object, const char *jb_start, jb_field_list *jb_list);

template <int JB_N> struct jitbench_members {
};

// An aggregate has N members if it takes N pairs of empty braces and no more.
template <int JB_N> struct jitbench_at_most : jitbench_at_most<JB_N - 1> {
};
template <> struct jitbench_at_most<0> {
};
template <class JB_T> __device__ jitbench_members<0> jitbench_count_members(jitbench_at_most<0>);

template <class... JB_Members>
__device__ void jitbench_list_each(const char *jb_start, jb_field_list *jb_list,
                                   const JB_Members &...jb_members)
{
    (jitbench_list(jb_members, jb_start, jb_list), ...);
}

#define JITBENCH_SPREAD(...) __VA_ARGS__
#define JITBENCH_MEMBERS(count, braces, names)                                                     \
    template <class JB_T, class = decltype(JB_T{JITBENCH_SPREAD braces})>                          \
    __device__ jitbench_members<count> jitbench_count_members(jitbench_at_most<count>);            \
    template <class JB_T>                                                                          \
    __device__ void jitbench_visit(const JB_T &jb_object, const char *jb_start,                    \
                                   jb_field_list *jb_list, jitbench_members<count>)                \
    {                                                                                              \
        const auto &[JITBENCH_SPREAD names] = jb_object;                                           \
        jitbench_list_each(jb_start, jb_list, JITBENCH_SPREAD names);                              \
    }
JITBENCH_ALL_MEMBERS

template <class JB_T> struct jitbench_elements {
    static constexpr int jb_count = 0;
};
template <class JB_T, decltype(sizeof(0)) JB_N> struct jitbench_elements<JB_T[JB_N]> {
    static constexpr int jb_count = JB_N;
};
template <class JB_T>
constexpr int jitbench_format = jitbench_wide<JB_T>::jb_value ? int(JB_SCALAR_U64)
                                                              : int(jitbench_scalar<JB_T>::jb_kind);
template <class JB_T> constexpr int jitbench_format<JB_T *> = JB_SCALAR_U64;

template <class JB_T>
__device__ void jitbench_list(const JB_T &jb_object, const char *jb_start, jb_field_list *jb_list)
{
    constexpr int jb_kind = jitbench_format<JB_T>;
    if constexpr (jb_kind != JB_SCALAR_NONE) {
        // A bit-field is seen only as a copy, which lies elsewhere.
        bool jb_has_place = __isGlobal(&jb_object);
        if (jb_list->count < JB_MOST_FIELDS)
            jb_list->fields[jb_list->count] = {
                jb_has_place ? int((const char *)&jb_object - jb_start) : -1,
                int(sizeof(JB_T) / sizeof(typename jitbench_lane<jb_kind>::jb_type)), jb_kind};
        jb_list->count++;
    } else if constexpr (jitbench_elements<JB_T>::jb_count > 0) {
        for (const auto &jb_element : jb_object)
            jitbench_list(jb_element, jb_start, jb_list);
    } else {
        typedef decltype(jitbench_count_members<JB_T>(
            jitbench_at_most<JITBENCH_MOST_MEMBERS>())) jb_members;
        static_assert(!jitbench_same<jb_members, jitbench_members<0>>::jb_value,
                      "an output struct must be plain data with no constructor, so that its fields "
                      "can be checked; or give it 'role: scratch'");
        jitbench_visit(jb_object, jb_start, jb_list, jb_members());
    }
}
