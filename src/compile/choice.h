// `compiler: auto`: chooses between NVRTC and nvcc, for all of a variant's builds at once. It is
// the pool's, and is used under its lock.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"

typedef struct jb_build jb_build;

typedef struct jb_choice_of_compiler {
    jb_compiler compiler; // JB_COMPILER_AUTO until a binary has been handed out, or nvcc is needed
    const char *reason;   // for nvcc
    JB_LIST(jb_build *) builds;
    size_t judged;   // of those, in order
    jb_map refusals; // for each of NVRTC's errors, what nvcc made of it
} jb_choice_of_compiler;

struct jb_build {
    jb_request request;
    bool started;
    size_t wanted; // by how many; one that nobody wants is not started
    const jb_binary *binary;

    // Under JB_COMPILER_AUTO, a build is one of two others.
    jb_choice_of_compiler *choice;
    jb_build *by_nvrtc, *by_nvcc;
    const jb_binary *verdict; // what it is if NVRTC is chosen
};

// Takes in the builds that have finished. Returns one that now needs its `by_nvcc`, or NULL.
jb_build *jb_choice_advance(jb_arena *arena, jb_choice_of_compiler *choice);

// The build's binary, or NULL while that is not known. Handing one out settles the choice.
const jb_binary *jb_choice_result(jb_arena *arena, jb_build *build);
