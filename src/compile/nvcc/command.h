// nvcc's command line for a request.
// nvcc starts its own tools through a shell, and quotes for it only in part. So its arguments name
// no path but those in a work folder with a plain name. The user's paths and macros reach the
// preprocessor through files in that folder.
#pragma once

#include "base/process.h"
#include "compile/binary.h"
#include "compile/request.h"

// In the work folder: the source is this with ".cu", and the PTX with ".ptx".
#define JB_NVCC_STEM "jitbench-unit"

typedef struct jb_nvcc_command {
    jb_program program;
    const char *image; // where the cubin, the PTX or the library will be
} jb_nvcc_command;

// Writes the files that the command needs, and fills binary->options and binary->notes.
// All of it belongs to `arena`.
bool jb_nvcc_command_make(jb_arena *arena, const char *nvcc, const char *folder,
                          const jb_request *request, const char *text, jb_binary *binary,
                          jb_nvcc_command *command, jb_error *error);
