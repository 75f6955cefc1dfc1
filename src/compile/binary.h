// The outcome of one compilation, as plain data.
#pragma once

#include "base/hash.h"
#include "base/scalar.h"
#include "base/shape.h"
#include "binary/cubin.h"
#include "spec/spec.h"

// What the compiler says of a parameter, a type or a field.
typedef struct jb_type_facts {
    int64_t size;
    int64_t offset; // of a field
    jb_scalar
        scalar; // of a number, of a vector's or an array's lanes, or of what a pointer points to
    int layout; // the request's layout whose type this is, or points to; else -1
    bool pointer, to_const, to_void, to_vector, to_pointer; // the first also for an array of them
    bool wide, wide_sign;                                   // a 128-bit integer
    bool unknown;                                           // a binary tells only its size
    bool bit_field;                                         // which has no offset
} jb_type_facts;

typedef JB_LIST(jb_type_facts) jb_type_facts_list;

typedef struct jb_kernel {
    const char *name;   // as written in C++
    const char *symbol; // in the image
    jb_type_facts_list parameters;
    jb_resources resources;
    jb_hash code_hash; // of its machine code, its constant banks and its callees
} jb_kernel;

typedef enum jb_build_outcome {
    JB_BUILD_OK,
    JB_BUILD_REJECTED,    // the compiler refused the code, or died on it
    JB_BUILD_TOO_LARGE,   // it needs more shared memory or registers than the arch has
    JB_BUILD_UNAVAILABLE, // the machine lacks the compiler
} jb_build_outcome;

// A library exports this, and a function's position in the request, for each host function.
#define JB_HOST_ENTRY "jitbench_call"

// Ends a message that may be the fault of NVRTC, and not of the code.
#define JB_TRY_NVCC "; if nvcc builds this file, set 'compiler: nvcc'"

typedef struct jb_binary {
    jb_build_outcome outcome;
    const char *message; // why it is not OK
    const char *log;     // all that the compiler printed
    jb_compiler built_by;
    const char *compiler;       // its version
    jb_strings options;         // exactly what the compiler was given
    jb_strings notes;           // what was dropped, replaced or left out; none calls for action
    jb_bytes image;             // a cubin, PTX text, or a shared library for a host function
    jb_bytes linked;            // what is loaded in its place, if it is relocatable
    const char *link_fault;     // or why that could not be made
    const char *ptx;            // if the request keeps it
    jb_hash data_hash;          // of the image's initialised __constant__ and __device__ variables
    JB_LIST(jb_kernel) kernels; // in the request's order
    jb_type_facts_list layouts; // likewise
    const char *expansion;      // if the request asks only for that
    const char *unlike_nvcc;    // why NVRTC could build it only with its own macros and types
    bool prebuilt;              // its image comes from the request's file
    bool as_written;            // it needed no preparation
    jb_strings dependencies;    // the files that the compiler read from disk
    jb_hash dependency_hash;
    double compile_ms;
    bool cached;
} jb_binary;

extern const jb_shape jb_binary_shape;

// The most that any kernel needs, but the sum of the code's size.
jb_resources jb_binary_resources(const jb_binary *binary);

// Over all the kernels; a lone kernel's own hash.
jb_hash jb_binary_code_hash(const jb_binary *binary);

// Sets the outcome, and picks the message from the log: its errors, without warnings and
// statistics.
void jb_binary_reject(jb_arena *arena, jb_binary *binary);

// Fills each kernel's resources and hash from the image and the log. Needs their symbols.
bool jb_binary_inspect(jb_arena *arena, jb_binary *binary, bool is_ptx, jb_error *error);
