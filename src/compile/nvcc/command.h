// nvcc's command line for a request.
// nvcc starts its own tools through a shell, and quotes for it only in part. So its arguments name
// no path but those in a work folder with a plain name. The user's paths and macros reach the
// preprocessor through files in that folder.
#pragma once

#include "base/process.h"
#include "compile/toolchain.h"
#include "source/mirror.h"

// In the work folder: the source is this with ".cu", and the PTX with ".ptx".
#define JB_NVCC_STEM "jitbench-unit"

typedef enum jb_nvcc_goal {
    JB_NVCC_KERNELS, // a cubin, or PTX
    JB_NVCC_LIBRARY, // of a host function
    JB_NVCC_LISTING, // the preprocessor's
} jb_nvcc_goal;

typedef struct jb_nvcc_command {
    jb_program program;
    const char *output; // where the goal will be
} jb_nvcc_command;

// Writes the files that the command needs, and fills binary->options and binary->notes.
// All of it belongs to `arena`.
bool jb_nvcc_command_make(jb_arena *arena, const jb_compile_order *order, const char *folder,
                          jb_nvcc_goal goal, jb_mirror source, jb_binary *binary,
                          jb_nvcc_command *command, jb_error *error);
