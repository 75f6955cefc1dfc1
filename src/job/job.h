// One point as the GPU worker sees it: plain data, with nothing left to evaluate.
// A job borrows what it points to.
#pragma once

#include "plan/work.h"

// The first is what the spec describes, and is the one that is timed. In the second, random draws
// have another seed, mean and scale.
enum { JB_INPUT_SETS = 2 };

typedef struct jb_module {
    jb_hash key; // of the image
    jb_bytes image;
    bool is_library; // of host functions; else the driver loads it
} jb_module;

// A part of a parameter that depends on where a buffer lies, and so is left to the worker.
typedef struct jb_patch {
    jb_arg_kind kind;
    int64_t at; // bytes into the parameter
    const char *buffer;
    int64_t offset;   // bytes into the buffer
    jb_bytes details; // the kind's own
} jb_patch;

typedef struct jb_parameter {
    jb_bytes bytes;
    JB_LIST(jb_patch) patches;
    // A kernel that finishes the value, or NULL. It is given the value, the `trailing` bytes that
    // follow it, and an int to set if a number does not fit.
    struct jb_call *maker;
    int64_t trailing;
} jb_parameter;

typedef struct jb_call {
    int module; // among the job's
    const char *symbol;
    jb_hash code; // equal for functions that do the same, whatever their names and modules
    JB_LIST(jb_parameter) parameters;
    JB_LIST(int64_t) stream_parameters; // the positions of those that get the stream
} jb_call;

// The one parameter of a JB_STEP_OPERATION. It brings its own memory.
typedef struct jb_operation {
    enum jb_action {
        JB_ACTION_DEVICE_COPY,
        JB_ACTION_UPLOAD,
        JB_ACTION_DOWNLOAD,
        JB_ACTION_LAUNCH, // of an empty kernel
        JB_ACTION_CREATE_STREAM,
        JB_ACTION_DESTROY_STREAM, // the one last created, if there is one
        JB_ACTION_WAIT_FOR_STREAM,
        JB_ACTION_RECORD_EVENT,
        JB_ACTION_WAIT_FOR_EVENT,
    } action;
    int bytes; // of a copy
} jb_operation;

// A fill has no function, and its parameters are the buffer, its bytes and eight that repeat.
typedef struct jb_step {
    jb_step_kind kind;
    jb_call call;
    jb_launch launch;
    bool untimed;
} jb_step;

typedef enum jb_origin {
    JB_ORIGIN_NONE, // zeros as initial contents; nothing to compare with as expected ones
    JB_ORIGIN_CODE,
    JB_ORIGIN_FILE,
    JB_ORIGIN_ORACLE, // the job's oracle leaves them in its buffer of the same name
} jb_origin;

// How a buffer's initial or expected contents are made.
typedef struct jb_filling {
    jb_origin origin;
    jb_hash key;  // equal only for equal contents
    bool varies;  // from one set of inputs to the next
    bool is_zero; // the spec says `0` in so many words
    // Given the destination, the count and the set first. Its pointers see buffers' initial
    // contents.
    jb_call call;
    const char *path;
    int64_t file_offset;
} jb_filling;

typedef struct jb_tolerance {
    double rtol, atol; // NaN for the defaults
    double outliers;
    bool exact;
    jb_check check;
} jb_tolerance;

typedef struct jb_buffer {
    const char *name;
    jb_role role;
    int64_t count, element_size;
    jb_scalar scalar; // JB_SCALAR_NONE for a struct
    bool complex;
    const char
        *symbol; // the first module's variable that it is copied to before a launch, and back
    bool points; // its initial contents may hold addresses in the buffers that its `init` reaches
    bool only_pointers; // else its other words are data
    bool checked;       // an output that must be written and match
    jb_call *fields;    // for a checked struct: a kernel that fills a jb_field_list
    jb_filling init, expect;
    jb_filling valid; // a byte for each element. Its pointers see what is expected of outputs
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
    jb_hash key;                // what the worker knows it by
    JB_LIST(jb_module) modules; // the first holds the code under test
    JB_LIST(jb_buffer) buffers;
    JB_LIST(jb_constant) constants;
    JB_LIST(jb_step) steps; // only those that do anything
    jb_measure measure;
    bool keeps_state;  // its kernels can reach variables that outlive an execution
    bool bare;         // a sample is its steps alone, with the cache left as it is
    bool until_queued; // the host's clock stops without waiting for the GPU
    struct jb_job *oracle;
    const char *oracle_title; // "reference"
} jb_job;

extern const jb_shape jb_job_shape;

// These follow the job's shape, so a new member counts unless it is set aside there.
jb_hash jb_job_identity(const jb_job *job);  // of all that its results depend on
jb_hash jb_job_behaviour(const jb_job *job); // of what it does, whatever checks it
jb_hash jb_call_behaviour(const jb_call *call);

// A copy whose modules, buffers and steps can be changed, in `arena`.
jb_job *jb_job_copy(jb_arena *arena, const jb_job *job);

// Streams share a module, unless its variables hold addresses: those differ from stream to stream.
jb_module jb_job_module(const jb_job *job, int module, int stream);

// Without what trails it.
size_t jb_parameter_size(const jb_parameter *parameter);

// Saturates, so that an absurd size is simply too large to allocate.
size_t jb_buffer_bytes(const jb_buffer *buffer);

bool jb_buffer_is_output(const jb_buffer *buffer);

// NULL if there is none.
jb_buffer *jb_job_buffer(const jb_job *job, const char *name);

// Two, unless no input is random, or an output is expected to match a file.
int jb_job_input_sets(const jb_job *job);

bool jb_job_has_checked_output(const jb_job *job);

// Whether one of the call's parameters points into the buffer.
bool jb_call_reaches(const jb_call *call, const jb_buffer *buffer);

// Whether one of its steps is a JB_STEP_CALL.
bool jb_job_calls_host(const jb_job *job);

// False if every timed grid is empty.
bool jb_job_has_time(const jb_job *job);
