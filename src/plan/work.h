// One point with every expression evaluated: what to build, allocate, launch and count.
// A count is -1, and an amount NaN, where it depends on an unknown device.
#pragma once

#include "compile/binary.h"
#include "plan/evaluator.h"
#include "plan/inputs.h"
#include "spec/measure.h"

typedef JB_LIST(jb_value) jb_values;

typedef JB_LIST(int) jb_arg_indices;

// In the code of a value, this macro stands for the address of the arg that it is given.
#define JB_CPP_ADDRESS "JITBENCH_ADDRESS"

typedef struct jb_work_part {
    const char *path;
    jb_values lanes;
    int layout;       // among the request's layouts; -1 for the whole of a built-in type
    const char *code; // C++, in place of the lanes
} jb_work_part;

enum { JB_MOST_TENSOR_RANK = 5 };

// It has no padding, so it can be hashed as bytes.
typedef struct jb_tensor_map {
    int64_t rank, swizzle_bytes;
    int64_t dims[JB_MOST_TENSOR_RANK], box[JB_MOST_TENSOR_RANK];
    int64_t strides[JB_MOST_TENSOR_RANK]; // bytes, from the second dimension on
    int64_t scalar;                       // of its elements; JB_SCALAR_NONE for the buffer's
    int64_t promotion, fill;              // rows of their names, which are in the driver's order
    int64_t by_pointer;                   // the kernel takes its address
} jb_tensor_map;

// It has no padding either.
typedef struct jb_texture {
    int64_t rank, dims[3]; // zeros beyond the rank; a first zero is the whole buffer
    int64_t filter, address, normalized;
    int64_t is_array; // it reads a copy in a CUDA array, and not the buffer itself
} jb_texture;

typedef struct jb_work_arg {
    const jb_arg *spec;
    jb_type type; // zero for an untyped value
    int layout;   // among the request's layouts if the type is from the source; else -1
    JB_LIST(jb_work_part) parts; // of a value
    jb_arg_indices reached;      // the buffers that their code names
    int64_t count;
    const jb_data_file *init_file, *expect_file;
    double rtol, atol; // NaN for the defaults
    double outliers;
    jb_value over; // the buffer that a tensor map or a texture describes
    jb_texture texture;
    jb_tensor_map tensor_map;
    jb_values words;
} jb_work_arg;

// It has no padding, so it can be hashed as bytes.
typedef struct jb_launch {
    int64_t grid[3], block[3], cluster[3]; // a zero cluster is none
    int64_t shared;
    int carveout; // -1 for the driver's choice
    int cooperative;
    int64_t dependent;
} jb_launch;

typedef struct jb_passed {
    jb_value value;
    const char *text; // as the spec writes it
} jb_passed;

typedef enum jb_step_kind {
    JB_STEP_KERNEL,
    JB_STEP_FILL,
    JB_STEP_HOST,      // a function on the CPU, given copies of the buffers
    JB_STEP_CALL,      // a host function, given the buffers where they are
    JB_STEP_PYTHON,    // a reference in a process of its own; `pass` has the names that it may use
    JB_STEP_OPERATION, // a call of the driver, which only `probe` times
    JB_STEP_KINDS,
} jb_step_kind;

typedef struct jb_work_step {
    jb_step_kind kind;
    int kernel;              // among the request's kernels; -1 for a fill
    JB_LIST(jb_passed) pass; // for a fill: the buffer, then the value
    jb_launch launch;
    bool untimed;
} jb_work_step;

typedef struct jb_metrics {
    double bytes, flops, items; // NaN where not given
} jb_metrics;

typedef struct jb_work {
    const jb_variant *variant;
    const jb_value *values; // by slot; set for the axes and for what `init` and `expect` use
    jb_request request;
    jb_strings nvcc_flags; // from `parity`
    bool buildable;        // false if the request depends on an unknown device
    JB_LIST(jb_work_arg) args;
    JB_LIST(jb_work_step) steps;
    const jb_source *python; // the file of a Python reference
    const char *python_function;
    jb_measure measure;
    jb_metrics metrics;
    jb_strings unresolved; // the unknown device facts that it depends on
    bool asks; // some of it is unresolved until it is evaluated with its build's answers
} jb_work;

// What a work's build says of the source.
typedef struct jb_answers {
    jb_request asked;
    jb_type_facts_list facts;
} jb_answers;

typedef struct jb_work_choice {
    const jb_spec *spec;
    const jb_variant *variant; // or a variant's reference
    const jb_value *axes;      // sizes, then params
    size_t flag_set;
    jb_arch arch;
    const jb_answers *answers; // NULL before the build
    size_t compiler, toolkit;  // rows of the variant's and the spec's lists
} jb_work_choice;

// `work` belongs to `arena`, and borrows from the spec and the inputs.
bool jb_work_resolve(jb_arena *arena, const jb_work_choice *choice, const jb_device_facts *device,
                     jb_inputs *inputs, jb_work *work, jb_error *error);

// The args' part of that; private to plan/.
bool jb_work_resolve_args(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                          jb_work *work);

bool jb_work_resolve_python(jb_evaluator *evaluator, const jb_spec *spec, jb_inputs *inputs,
                            jb_work *work);

// The first timed launch of a kernel, or NULL.
const jb_work_step *jb_work_main_step(const jb_work *work);

bool jb_launch_is_empty(const jb_launch *launch);

// The work that `rank` divides the time by; 1 for time itself.
double jb_metrics_for_rank(const jb_metrics *metrics, jb_rank rank);
