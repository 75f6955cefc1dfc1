// One point as the GPU worker sees it: plain data, with nothing left to evaluate.
// A job borrows what it points to.
#pragma once

#include "compile/binary.h"
#include "plan/work.h"

typedef struct jb_module {
    jb_hash key; // of the image
    jb_bytes image;
} jb_module;

// A buffer's address, to be written into a parameter.
typedef struct jb_gpu_pointer {
    int64_t at;     // bytes into the parameter
    int64_t buffer; // among the job's
    int64_t offset; // bytes into the buffer
} jb_gpu_pointer;

typedef struct jb_parameter {
    jb_bytes bytes;
    JB_LIST(jb_gpu_pointer) pointers;
    jb_tensor_map *tensor_map; // if set, the worker encodes it; its `buffer` is among the job's
} jb_parameter;

typedef struct jb_call {
    int module; // among the job's
    const char *symbol;
    JB_LIST(jb_parameter) parameters;
} jb_call;

// A launch; or, with no symbol, a fill of one buffer with the lane value `pattern`.
typedef struct jb_step {
    jb_call call;
    jb_launch launch;
    int fill_buffer;
    uint64_t pattern;
    bool untimed;
} jb_step;

typedef enum jb_origin {
    JB_ORIGIN_NONE, // zeros as initial contents; nothing to compare with as expected ones
    JB_ORIGIN_CODE,
    JB_ORIGIN_FILE,
    JB_ORIGIN_ORACLE, // the job's oracle leaves them in its buffer of the same name
} jb_origin;

typedef struct jb_filling {
    jb_origin origin;
    jb_hash key; // equal only for equal contents
    // Given the destination and the count first. Its pointers see buffers' initial contents.
    jb_call call;
    const char *path;
    int64_t file_offset;
} jb_filling;

typedef struct jb_tolerance {
    double rtol, atol; // NaN for the defaults
    double outliers;
    bool exact, sum;
} jb_tolerance;

typedef struct jb_buffer {
    const char *name;
    jb_role role;
    int64_t count, element_size;
    jb_scalar scalar; // JB_SCALAR_NONE for a struct
    bool complex;
    bool symbol;     // copied to the first module's variable of that name before a launch, and back
    bool checked;    // an output that must be written and match
    jb_call *fields; // for a checked struct: a kernel that fills a jb_field_list
    jb_filling init, expect;
    jb_tolerance tolerance;
    const char *dump_path; // where to save it after the first execution, or NULL
    jb_bytes dump_header;
} jb_buffer;

// A by-value symbol.
typedef struct jb_constant {
    const char *name;
    jb_parameter value;
} jb_constant;

typedef struct jb_job {
    jb_hash key;                // names the job; equal only for equal jobs
    JB_LIST(jb_module) modules; // the first holds the kernels under test
    JB_LIST(jb_buffer) buffers;
    JB_LIST(jb_constant) constants;
    JB_LIST(jb_step) steps;
    jb_measure measure;
    bool host; // the first module is a shared library, and the one step a call on the CPU
    struct jb_job *oracle;
} jb_job;

extern const jb_shape jb_job_shape;

// A host job's JB_HOST_ENTRY: it calls the function with these parameters' bytes.
typedef void jb_host_entry(void **parameters);

// Saturates, so that an absurd size is simply too large to allocate.
size_t jb_buffer_bytes(const jb_buffer *buffer);

// NULL if there is none.
const jb_buffer *jb_job_buffer(const jb_job *job, const char *name);

// Whether the step does anything.
bool jb_step_runs(const jb_job *job, const jb_step *step);

// False if every timed grid is empty.
bool jb_job_has_time(const jb_job *job);
