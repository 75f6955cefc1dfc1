#include "source/libraries.h"

#include <string.h>

#include "base/file.h"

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

// CUTLASS's utilities are for the host.
bool jb_header_is_library_anywhere(const char *name)
{
    return jb_patterns_match("cute/* cutlass/*", name) && !jb_string_starts(name, "cutlass/util/");
}

bool jb_header_is_found(jb_arena *arena, jb_strings folders, const char *name)
{
    JB_EACH (folder, folders)
        if (jb_file_exists(jb_path_join(arena, *folder, name)))
            return true;
    return false;
}

bool jb_header_is_in(jb_arena *arena, jb_strings folders, const char *path)
{
    path = jb_path_real(arena, path);
    JB_EACH (folder, folders)
        if (jb_string_starts(path, *folder))
            return true;
    return false;
}

jb_header_kind jb_header_classify(const char *name)
{
    static const struct {
        jb_header_kind kind;
        const char *patterns;
    } kinds[] = {
        {JB_HEADER_CUB, "cub/cub.cuh cub/device/* cub/util_allocator.cuh"},
        {JB_HEADER_THRUST,
         "thrust/functional.h thrust/pair.h thrust/tuple.h thrust/limits.h thrust/version.h"},
        {JB_HEADER_HOST,
         "cuda/memory_resource cuda/stream_ref cudaTypedefs.h cudaProfiler.h "
         "cuda_profiler_api.h cuda_*_interop.h cuda_occupancy.h cupti*.h "
         "curand_mtgp32_host.h curand_mtgp32dc_p_11213.h thrust/* nvtx3/* "
         "nvToolsExt*.h nvml.h nvrtc.h nvJitLink.h cuda_stdint.h driver_functions.h sys/param.h"},
        {JB_HEADER_HOST_TYPES, "cuda.h cublas*.h cufft*.h cudnn*.h cusolver*.h cusparse*.h nccl.h"},
        {JB_HEADER_LIBRARY,
         "cuda/* cub/* nv/* crt/* cooperative_groups* cuda_fp*.h* cuda_bf16.h* "
         "cuda_pipeline*.h cuda_awbarrier*.h cuda_runtime*.h cuda_device_runtime_api.h "
         "mma.h curand*.h cuComplex.h math_constants.h math_functions.h "
         "builtin_types.h library_types.h driver_types.h vector_types.h "
         "vector_functions.h device_types.h device_launch_parameters.h device_*functions.h "
         "host_defines.h texture_types.h surface_types.h sm_[0-9]*.h"},
    };
    for (size_t i = 0; i < JB_COUNT(kinds); i++)
        if (jb_patterns_match(kinds[i].patterns, name))
            return kinds[i].kind;
    if (jb_header_is_library_anywhere(name))
        return JB_HEADER_LIBRARY;
    return jb_header_is_standard(name) ? JB_HEADER_STANDARD : JB_HEADER_MISSING;
}

bool jb_macro_configures_libraries(jb_strings options, const char *name)
{
    // A short name in a library's #if is a parameter of one of its own macros.
    return strcmp(name, "NDEBUG") == 0 || (strlen(name) > 3 && jb_strings_find(options, name) >= 0);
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

static const char *parts_of_cub(const jb_code_base *code)
{
    jb_text lines = {.arena = code->arena};
    for (size_t i = 0; i < JB_COUNT(cub_parts); i++) {
        bool named = false;
        JB_EACH (symbol, code->symbols)
            named = named ||
                    ((*symbol)->used && jb_patterns_match(cub_parts[i].names, (*symbol)->name));
        if (named)
            jb_text_printf(&lines, "#include <cub/%s.cuh>\n", cub_parts[i].header);
    }
    return jb_text_string(&lines);
}

const char *jb_library_lines(const jb_code_base *code, const char *name)
{
    jb_header_kind kind = jb_header_classify(name);
    if (kind == JB_HEADER_CUB)
        return parts_of_cub(code);
    if (kind == JB_HEADER_LIBRARY ||
        (kind == JB_HEADER_THRUST && jb_code_base_uses(code, "thrust")))
        return jb_string_printf(code->arena, "#include <%s>\n", name);
    return "";
}

bool jb_library_is_heavy(const char *lines)
{
    return jb_patterns_match(
        "*cub/* *cuda/* *cooperative_groups* *curand_kernel* *cute/* *cutlass/*", lines);
}
