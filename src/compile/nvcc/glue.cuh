// What goes below a source for nvcc; glue.c uses it. It keeps to C++11.

// nvcc has no call that gives a kernel's symbol. This empty kernel's own symbol spells out the
// kernel that it is instantiated with, and leaves that one's code as it is.
template <class JB_Function, JB_Function JB_Address> struct jitbench_at {
};
template <int JB_Index, class JB_At> __global__ void jitbench_name() {}

template <int... JB_Indices> struct jitbench_indices {
};
template <int JB_Count, int... JB_Indices>
struct jitbench_sequence : jitbench_sequence<JB_Count - 1, JB_Count - 1, JB_Indices...> {
};
template <int... JB_Indices> struct jitbench_sequence<0, JB_Indices...> {
    typedef jitbench_indices<JB_Indices...> jb_indices;
};

template <class JB_Result, class... JB_Parameters>
typename jitbench_sequence<sizeof...(JB_Parameters)>::jb_indices
jitbench_indices_of(JB_Result (*)(JB_Parameters...))
{
    return {};
}

template <class JB_T> struct jitbench_parameter {
    static JB_T &jb_at(void *jb_bytes)
    {
        return *(JB_T *)jb_bytes;
    }
};
template <class JB_T> struct jitbench_parameter<JB_T &> : jitbench_parameter<JB_T> {
};

#define JITBENCH_EXPORT extern "C" __attribute__((visibility("default")))
