// What a value's C++ is compiled with. It follows the user's source and macros.

template <class JB_T> struct jitbench_bare {
    typedef JB_T jb_type;
};
template <class JB_T> struct jitbench_bare<const JB_T> : jitbench_bare<JB_T> {
};
template <class JB_T> struct jitbench_bare<JB_T &> : jitbench_bare<JB_T> {
};

// One of a list of parameters, and where it lies when the list starts at JB_Start.
template <int JB_Index, unsigned JB_Start, class JB_First, class... JB_Rest>
struct jitbench_nth
    : jitbench_nth<JB_Index - 1, jitbench_nth<0, JB_Start, JB_First>::jb_offset + sizeof(JB_First),
                   JB_Rest...> {
};
template <unsigned JB_Start, class JB_First, class... JB_Rest>
struct jitbench_nth<0, JB_Start, JB_First, JB_Rest...> : jitbench_bare<JB_First> {
    enum : unsigned {
        jb_offset = (JB_Start + alignof(JB_First) - 1) / alignof(JB_First) * alignof(JB_First)
    };
};

template <int JB_Index, class JB_Result, class... JB_Parameters>
jitbench_nth<JB_Index, 0, JB_Parameters...>
    __host__ __device__ jitbench_parameter_of(JB_Result (*)(JB_Parameters...));

template <class JB_T> __host__ __device__ JB_T jitbench_copy(JB_T);
