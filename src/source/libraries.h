// Which of the headers that are not the user's NVRTC can take.
#pragma once

#include "source/model.h"

typedef enum jb_header_kind {
    JB_HEADER_OWN,
    JB_HEADER_LIBRARY,    // NVRTC takes it as it is
    JB_HEADER_CUB,        // it gives way to the parts of CUB that device code names
    JB_HEADER_THRUST,     // it stays if device code names Thrust
    JB_HEADER_HOST_TYPES, // a host library whose types device code may use; it is prepared too
    JB_HEADER_STANDARD,   // it gives way to stand-ins
    JB_HEADER_HOST,       // it is left out
    JB_HEADER_MISSING,    // likewise, as it is not known here
} jb_header_kind;

// A C, C++ or POSIX header, none of which NVRTC has.
bool jb_header_is_standard(const char *name);

// Whether it is a library's even where it lies in one of the user's folders.
bool jb_header_is_library_anywhere(const char *name);

// For a header that is not the user's.
jb_header_kind jb_header_classify(const char *name);

// Whether one of the folders has a header of that name, or holds that path.
bool jb_header_is_found(jb_arena *arena, jb_strings folders, const char *name);
bool jb_header_is_in(jb_arena *arena, jb_strings folders, const char *path);

// `options` are the macros that the libraries in use test.
bool jb_macro_configures_libraries(jb_strings options, const char *name);

// The #include lines that NVRTC gets for a header that is not the user's; often none.
const char *jb_library_lines(const jb_code_base *code, const char *name);

// Whether the text names a library that takes most of a build's time to read.
bool jb_library_is_heavy(const char *lines);
