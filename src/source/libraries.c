#include "source/libraries.h"

#include <fnmatch.h>
#include <string.h>

bool jb_patterns_match(const char *patterns, const char *name)
{
    char pattern[64];
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (length < sizeof pattern && (*patterns == *name || *patterns == '*')) {
            memcpy(pattern, patterns, length);
            pattern[length] = 0;
            if (fnmatch(pattern, name, 0) == 0)
                return true;
        }
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

bool jb_header_is_standard(const char *name)
{
    return jb_patterns_match(
        "algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex "
        "concepts condition_variable coroutine deque exception execution expected filesystem "
        "format forward_list fstream functional future initializer_list iomanip ios iosfwd "
        "iostream istream iterator latch limits list locale map mdspan memory memory_resource "
        "mutex new numbers numeric optional ostream print queue random ranges ratio regex "
        "semaphore set shared_mutex source_location span sstream stack stdexcept streambuf string "
        "string_view system_error thread tuple type_traits typeindex typeinfo unordered_map "
        "unordered_set utility valarray variant vector version cassert cctype cerrno cfenv cfloat "
        "cinttypes ciso646 climits clocale cmath csetjmp csignal cstdarg cstdbool cstddef cstdint "
        "cstdio cstdlib cstring ctime cwchar cwctype assert.h complex.h ctype.h errno.h fenv.h "
        "float.h inttypes.h iso646.h limits.h locale.h math.h setjmp.h signal.h stdalign.h "
        "stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h wchar.h dirent.h "
        "dlfcn.h fcntl.h getopt.h malloc.h memory.h omp.h pthread.h strings.h unistd.h sys/*.h "
        "bits/*.h *intrin.h",
        name);
}

jb_header_kind jb_header_classify(const char *name)
{
    static const struct {
        jb_header_kind kind;
        const char *patterns;
    } kinds[] = {
        {JB_HEADER_CUB, "cub/cub.cuh cub/device/* cub/util_allocator.cuh"},
        {JB_HEADER_THRUST, "thrust/functional.h thrust/pair.h thrust/tuple.h thrust/limits.h"},
        {JB_HEADER_HOST,
         "cuda/memory_resource cuda/stream_ref cudaTypedefs.h cudaProfiler.h "
         "cuda_profiler_api.h cuda_*_interop.h cuda_occupancy.h cupti*.h "
         "curand_mtgp32_host.h curand_mtgp32dc_p_11213.h thrust/* nvtx3/* "
         "nvToolsExt*.h nvml.h nvrtc.h nvJitLink.h cuda_stdint.h driver_functions.h"},
        {JB_HEADER_READ, "cuda.h cublas*.h cufft*.h cudnn*.h cusolver*.h cusparse*.h nccl.h"},
        {JB_HEADER_AS_IS,
         "assert.h cassert cuda/* cub/* nv/* crt/* cooperative_groups* cuda_fp*.h* cuda_bf16.h* "
         "cuda_pipeline*.h cuda_awbarrier*.h cuda_runtime*.h cuda_device_runtime_api.h "
         "mma.h curand*.h cuComplex.h math_constants.h math_functions.h "
         "builtin_types.h library_types.h driver_types.h vector_types.h "
         "vector_functions.h device_types.h device_launch_parameters.h device_*functions.h "
         "host_defines.h texture_types.h surface_types.h sm_[0-9]*.h"},
    };
    for (size_t i = 0; i < JB_COUNT(kinds); i++)
        if (jb_patterns_match(kinds[i].patterns, name))
            return kinds[i].kind;
    return jb_header_is_standard(name) ? JB_HEADER_HOST : JB_HEADER_MISSING;
}

bool jb_macro_configures_libraries(const char *name)
{
    return jb_patterns_match(
               "_* CUB_* CCCL_* THRUST_* LIBCUDACXX_* CG_* NV* CUDA_NO_* CUDA_API_* "
               "CUDA_DISABLE_* CUDA_ENABLE_* CUDA_FORCE_* CUDART_* CURAND_* NDEBUG DEBUG "
               "QUALIFIERS assert",
               name) &&
           !jb_patterns_match("_USE_MATH_DEFINES _*_SOURCE _CRT_* CUB_STDERR", name);
}

// The whole of CUB takes seconds to read, so only what is named is included.
static const struct {
    const char *header, *names;
} cub_parts[] = {
    {"util_type", "cub"},
    {"util_ptx", "cub"},
    {"util_math", "cub"},
    {"thread/thread_operators", "cub"},
    {"thread/thread_load", "ThreadLoad LOAD_* CacheLoadModifier"},
    {"thread/thread_store", "ThreadStore STORE_* CacheStoreModifier"},
    {"thread/thread_reduce", "ThreadReduce"},
    {"thread/thread_search", "LowerBound UpperBound MergePathSearch"},
    {"thread/thread_sort", "StableOddEvenSort"},
    {"iterator/arg_index_input_iterator", "ArgIndexInputIterator"},
    {"iterator/cache_modified_input_iterator", "CacheModifiedInputIterator"},
    {"iterator/cache_modified_output_iterator", "CacheModifiedOutputIterator"},
    {"warp/warp_exchange", "WarpExchange* WARP_EXCHANGE_*"},
    {"warp/warp_load", "WarpLoad* WARP_LOAD_*"},
    {"warp/warp_merge_sort", "WarpMergeSort"},
    {"warp/warp_reduce", "WarpReduce"},
    {"warp/warp_scan", "WarpScan"},
    {"warp/warp_store", "WarpStore* WARP_STORE_*"},
    {"block/block_adjacent_difference", "BlockAdjacentDifference"},
    {"block/block_discontinuity", "BlockDiscontinuity"},
    {"block/block_exchange", "BlockExchange"},
    {"block/block_histogram", "BlockHistogram* BLOCK_HISTO_*"},
    {"block/block_load", "BlockLoad* BLOCK_LOAD_* LoadDirect*"},
    {"block/block_merge_sort", "BlockMergeSort"},
    {"block/block_radix_rank", "BlockRadixRank* RADIX_RANK_*"},
    {"block/block_radix_sort", "BlockRadixSort"},
    {"block/block_raking_layout", "BlockRakingLayout"},
    {"block/block_reduce", "BlockReduce* BLOCK_REDUCE_*"},
    {"block/block_run_length_decode", "BlockRunLengthDecode"},
    {"block/block_scan", "BlockScan* BLOCK_SCAN_*"},
    {"block/block_shuffle", "BlockShuffle"},
    {"block/block_store", "BlockStore* BLOCK_STORE_* StoreDirect*"},
};

const char *jb_libraries_of_cub(const jb_code_base *code)
{
    jb_text lines = {.arena = code->arena};
    for (size_t i = 0; i < JB_COUNT(cub_parts); i++) {
        bool named = false;
        JB_EACH (symbol, code->symbols)
            named = named ||
                    ((*symbol)->uses && jb_patterns_match(cub_parts[i].names, (*symbol)->name));
        if (named)
            jb_text_printf(&lines, "#include <cub/%s.cuh>\n", cub_parts[i].header);
    }
    return jb_text_string(&lines);
}
