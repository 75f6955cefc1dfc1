// Which of the headers that are not the user's NVRTC can take.
#pragma once

#include "source/model.h"

// `patterns` are the shell's, with spaces between them.
bool jb_patterns_match(const char *patterns, const char *name);

// A C, C++ or POSIX header, none of which NVRTC has.
bool jb_header_is_standard(const char *name);

// For a header that is not the user's. JB_HEADER_READ is a host library whose types device code
// may use, and JB_HEADER_MISSING one that is not known here.
jb_header_kind jb_header_classify(const char *name);

// Whether the toolkit's headers may test a macro of that name.
bool jb_macro_configures_libraries(const char *name);

// The header that takes the place of cub/cub.cuh, and its #include lines.
#define JB_CUB_PARTS "jitbench/cub.cuh"
const char *jb_libraries_of_cub(const jb_code_base *code);
