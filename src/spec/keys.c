// Every key of a spec, once. Parsing, defaults, merging, typo hints and the schema all read these.
#include "spec/measure.h"
#include "spec/reader.h"

const char *const jb_role_names[] = {"in", "out", "inout", "scratch", NULL};
const char *const jb_compiler_names[] = {"auto", "nvrtc", "nvcc", NULL};
const char *const jb_rank_names[] = {"time", "bytes", "flops", "items", NULL};
const char *const jb_strategy_names[] = {"adaptive", "random", NULL};
const char *const jb_filter_names[] = {"point", "linear", NULL};
const char *const jb_address_names[] = {"clamp", "border", "wrap", "mirror", NULL};
const char *const jb_promotion_names[] = {"none", "64B", "128B", "256B", NULL};
const char *const jb_fill_names[] = {"zero", "nan", NULL};
static const char *const arrays_names[] = {"numpy", "torch", NULL};
static const char *const check_names[] = {"each", "sum", "unordered", NULL};

#define KEY(key, member, form_name, ...)                                                           \
    {                                                                                              \
        .name = key, .form = &jb_form_##form_name, .offset = offsetof(TARGET, member),             \
        .help = __VA_ARGS__                                                                        \
    }
#define TABLE(noun, more, ...)                                                                     \
    {                                                                                              \
        noun, sizeof(TARGET), (const jb_key[]){__VA_ARGS__, {0}}, more                             \
    }

// clang-format off
#define TARGET jb_launch_spec
const jb_table jb_launch_table = TABLE("'launch'", NULL,
    KEY("block", block, dimensions, "Threads in a block: one value or up to three."),
    KEY("grid", grid, dimensions, "Blocks in the grid.", .rivals = {"threads"}),
    KEY("threads", threads, dimensions, "Threads in all; the grid is cdiv(threads, block).",
        .rivals = {"grid"}),
    KEY("shared", shared, expr, "Bytes of dynamic shared memory."),
    KEY("carveout", carveout, expr, "The percentage of L1 to prefer as shared memory."),
    KEY("cluster", cluster, dimensions, "Blocks in a cluster."),
    KEY("dependent", dependent, expr, "It may start before the step before it has ended."),
    KEY("cooperative", cooperative, boolean, "Launch so that the whole grid can synchronise."));
#undef TARGET

#define TARGET jb_step_spec
static const jb_table step_table = TABLE("a step", NULL,
    KEY("kernel", kernel, kernel, "The kernel, as written in C++.", .rivals = {"fill", "call"}),
    KEY("call", call, kernel, "A host function, which is given device pointers.",
        .rivals = {"fill", "kernel"}),
    KEY("pass", pass, pass, "What the kernel is given."),
    KEY("launch", launch, table, "Laid over the inherited launch.", .table = &jb_launch_table,
        .merge = JB_MERGE_KEYS),
    KEY("fill", fill, expr, "A buffer to fill with 'value'.", .rivals = {"kernel", "call"}),
    KEY("value", value, expr, "What 'fill' writes; 0 by default."),
    KEY("repeat", repeat, expr, "Runs the step this many times, with 'step' counting from 0."),
    KEY("timed", untimed, opposite, "false makes a leading step set-up."));
#undef TARGET

#define TARGET jb_tensor_map_spec
static const jb_table tensor_map_table = TABLE("'tensor_map'", NULL,
    KEY("of", of, expr, "The buffer that it describes."),
    KEY("dims", dims, extents, "Elements along each dimension, innermost first."),
    KEY("strides", strides, extents, "Bytes between rows, for each dimension but the first."),
    KEY("box", box, extents, "Elements of one tile along each dimension."),
    KEY("swizzle", swizzle, template, "none, 32B, 64B or 128B."),
    KEY("type", type, template, "The type of its elements; the buffer's by default."),
    KEY("promotion", promotion, template, "The size of the L2's fetches.",
        .choices = jb_promotion_names),
    KEY("fill", fill, template, "What is read beyond its edges.", .choices = jb_fill_names));
#undef TARGET

#define TARGET jb_texture_spec
static const jb_table texture_table = TABLE("'texture'", NULL,
    KEY("of", of, expr, "The buffer that holds its texels."),
    KEY("dims", dims, dimensions, "Texels along each dimension, x first."),
    KEY("filter", filter, template, "How texels are blended.", .choices = jb_filter_names),
    KEY("address", address, template, "What lies beyond its edges.", .choices = jb_address_names),
    KEY("normalized", normalized, expr, "Coordinates go from 0 to 1."));
#undef TARGET

#define TARGET jb_arg
static const jb_table arg_table = TABLE("an arg", NULL,
    KEY("name", name, name, "How expressions refer to it."),
    KEY("type", type, template, "The type as CUDA spells it, or f32, u8, c64 and the like."),
    KEY("value", value, value, "Makes it a by-value argument.", .merge = JB_MERGE_KEYS),
    KEY("count", count, expr, "Makes it a buffer of this many elements."),
    KEY("symbol", symbol, symbol, "true or a name: it is that __constant__ or __device__ variable."),
    KEY("texture", texture, table, "Makes it a cudaTextureObject_t over a buffer.",
        .table = &texture_table, .merge = JB_MERGE_KEYS),
    KEY("tensor_map", tensor_map, table, "Makes it a CUtensorMap over a buffer.",
        .table = &tensor_map_table, .merge = JB_MERGE_KEYS),
    KEY("words", words, pass, "Makes it a value of any type, from 32-bit numbers and pointers."),
    KEY("role", role, choice, "What the kernel may do to it.", .choices = jb_role_names),
    KEY("init", init, contents, "CUDA C++ for element i, or {file: x.npy}.",
        .merge = JB_MERGE_CONTENTS),
    KEY("expect", expect, contents, "CUDA C++ for the expected element i, or {file: y.npy}.",
        .merge = JB_MERGE_CONTENTS),
    KEY("valid", valid, condition, "CUDA C++ on i: only elements where it holds must be right."),
    KEY("rtol", rtol, expr, "Relative tolerance."),
    KEY("atol", atol, expr, "Absolute tolerance."),
    KEY("exact", exact, boolean, "Compare with ==."),
    KEY("outliers", outliers, template, "The share of elements that may miss, such as 0.1%."),
    KEY("check", check, choice, "Compare each element, the total, or the elements in any order.",
        .choices = check_names));
#undef TARGET

#define TARGET jb_metrics_spec
static const jb_table metrics_table = TABLE("'metrics'", NULL,
    KEY("bytes", bytes, expr, "Bytes moved in one execution."),
    KEY("flops", flops, expr, "Floating-point operations in one execution."),
    KEY("items", items, expr, "Items handled in one execution."));
#undef TARGET

#define TARGET jb_measure_spec
static const jb_table measure_table = TABLE("'measure'", NULL,
    KEY("cache", cache, template, "The L2's state before a sample.", .choices = jb_cache_names),
    KEY("load", load, template, "Time at full clock, or back to back.", .choices = jb_load_names),
    KEY("timer", timer, template, "Where times come from.", .choices = jb_timer_names),
    KEY("span", span, template, "The GPU's clock or the host's.", .choices = jb_span_names),
    KEY("submit", submit, template, "How steps are sent.", .choices = jb_submit_names),
    KEY("streams", streams, template, "Copies that run at once, each on its own buffers."),
    KEY("copies", copies, template, "Time uploads and downloads too.", .choices = jb_copies_names),
    KEY("margin", margin, template, "Differences below this count as the same; 0.5% by default."),
    KEY("warmup", warmup, template, "A fixed number of untimed executions."),
    KEY("samples", samples, template, "A fixed number of samples."),
    KEY("max_time", max_time, template, "The most to spend on a comparison; 2s by default."),
    KEY("timeout", timeout, template, "An execution is stopped after this; 10s by default."));
#undef TARGET

#define TARGET jb_variant
const jb_table jb_work_table = TABLE("a spec", NULL,
    KEY("source", source, path, "The .cu file, relative to the spec.", .rivals = {"code"}),
    KEY("code", code, code, "The CUDA text itself.", .rivals = {"source"}),
    KEY("kernel", lone.kernel, kernel, "The kernel, as written in C++.",
        .rivals = {"steps", "call"}),
    KEY("call", lone.call, kernel, "A host function, which is given device pointers.",
        .rivals = {"steps", "kernel"}),
    KEY("steps", steps, steps, "Launches, calls and fills that are timed as one.",
        .table = &step_table, .rivals = {"kernel", "call"}),
    KEY("link", link, libraries, "Libraries for host functions, by name or path.",
        .merge = JB_MERGE_APPEND),
    KEY("compiler", compilers, compilers, "What builds the source; a list is an axis.",
        .choices = jb_compiler_names),
    KEY("prepare", untouched, opposite, "false gives NVRTC the text untouched."),
    KEY("params", params, axes, "Choices that are swept and ranked.", .merge = JB_MERGE_OWN_KEYS),
    KEY("let", lets, lets, "Names for expressions.", .merge = JB_MERGE_OWN_KEYS),
    KEY("where", where, conditions, "Conditions that a point must meet.", .merge = JB_MERGE_APPEND),
    KEY("defines", defines, defines, "Macros to define above the source.",
        .merge = JB_MERGE_DEFINES),
    KEY("flags", flags, flags, "Compile flags, for nvcc or NVRTC.", .merge = JB_MERGE_APPEND),
    KEY("args", args, args, "Buffers and values.", .table = &arg_table, .merge = JB_MERGE_NAMED),
    KEY("pass", lone.pass, pass, "What the kernel is given; all of 'args' by default."),
    KEY("launch", lone.launch, table, "The grid and the block.", .table = &jb_launch_table,
        .merge = JB_MERGE_KEYS),
    KEY("metrics", metrics, table, "The work in one execution.", .table = &metrics_table,
        .merge = JB_MERGE_KEYS),
    KEY("measure", measure, table, "How to time it.", .table = &measure_table,
        .merge = JB_MERGE_KEYS));

const jb_table jb_variant_table = TABLE("a variant", &jb_work_table,
    KEY("name", name, name, "The variant's name."),
    KEY("binary", binary, path, "A cubin, fatbin, object, library or executable with its kernels."),
    KEY("optional", optional, boolean, "It is skipped where nvcc, a header or a library is missing."),
    KEY("verify", yardstick, opposite, "false makes it a yardstick: timed, but never the best."));

const jb_table jb_reference_table = TABLE("'reference'", &jb_work_table,
    KEY("name", name, name, "A label."),
    KEY("binary", binary, path, "A cubin, fatbin, object, library or executable with its kernels."),
    KEY("host", lone.kernel, kernel, "A CPU function in the source, built with nvcc."),
    KEY("python", python, python, "A Python function, as FILE:FUNCTION."),
    KEY("arrays", arrays, choice, "What 'python' is given buffers as.", .choices = arrays_names));
#undef TARGET

#define TARGET jb_search_spec
static const jb_table search_table = TABLE("'search'", NULL,
    KEY("budget", budget, count, "The most builds to try for a problem."),
    KEY("strategy", strategy, choice, "How to pick them.", .choices = jb_strategy_names));
#undef TARGET

#define TARGET jb_parity_spec
static const jb_table parity_table = TABLE("'parity'", NULL,
    KEY("against", against, node, "nvcc, build, or a file that holds the kernel."),
    KEY("nvcc_flags", nvcc_flags, node, "nvcc's flags, in place of the point's."),
    KEY("band", band, node, "How far the time ratio may be from 1; 5% by default."));
#undef TARGET

#define TARGET jb_spec
const jb_table jb_spec_table = TABLE("a spec", &jb_work_table,
    KEY("version", version, count, "The spec format: 1."),
    KEY("name", name, name, "The spec's name; the file's stem by default."),
    KEY("description", description, text, "What it measures."),
    KEY("include", include, folders, "More include folders, relative to the spec."),
    KEY("sizes", sizes, axes, "Problems: points compete only within one."),
    KEY("flag_sets", flag_sets, flag_sets, "An axis of named flag lists."),
    KEY("arch", archs, archs, "An axis of targets: native, sm_90, sm_90a, compute_80."),
    KEY("toolkit", toolkits, toolkits, "An axis of CUDA toolkits: names and their folders."),
    KEY("variants", variants_node, deferred_tables, "Rivals.", .table = &jb_variant_table),
    KEY("baseline", baseline_node, node, "The variant that the others are compared with."),
    KEY("reference", reference_node, deferred_table, "Gives the expected outputs.",
        .table = &jb_reference_table),
    KEY("rank", rank, choice, "Rank by time, or by work a second.", .choices = jb_rank_names),
    KEY("search", search, table, "Try only some builds.", .table = &search_table),
    KEY("parity", parity, table, "Settings for the parity command.", .table = &parity_table));
#undef TARGET
// clang-format on
