// Everything that one compilation depends on, as plain data. It borrows what it points to.
#pragma once

#include "base/shape.h"
#include "source/headers.h"
#include "spec/spec.h"

typedef struct jb_source {
    const char *path;   // what messages call it; the spec's path for inline code
    const char *folder; // searched for its headers; NULL for the tool's own code
    const char *text;   // UTF-8 with LF line ends
    int first_line;     // where the text starts in `path`
    jb_hash hash;       // of the text
} jb_source;

// Asks the compiler about a type from the source, or about its field at `path` unless that is "".
typedef struct jb_layout_query {
    const char *type, *path;
} jb_layout_query;

typedef struct jb_request {
    jb_source source;
    const char *appendix; // the tool's own code, compiled after the source; may be NULL
    // A file that the kernels are taken from, or NULL. The source then only describes them, if it
    // has them, and its types. A build with an appendix does not use it.
    const char *prebuilt;
    jb_hash prebuilt_identity;
    jb_defines defines;
    jb_strings flags;         // one word each, in either compiler's spelling
    const char *flags_folder; // that relative paths among the flags start from
    jb_strings include;
    jb_arch arch; // never native
    jb_compiler compiler;
    const char *toolkit; // its folder; NULL for the one that jitbench finds
    const char *variant; // under JB_COMPILER_AUTO, all of its builds get one compiler; may be NULL
    jb_strings kernels;  // as written in C++
    JB_LIST(jb_layout_query) layouts;
    jb_strings functions; // those of `kernels` that are host functions
    jb_strings link;      // libraries: names, or paths from `flags_folder`
    bool host;            // the image is a shared library, which exports `functions`
    bool calls_gpu;       // that library's kernels are timed, so it needs their machine code
    bool optional;        // the machine may lack the compiler, a header or a library for it
    bool untouched;       // NVRTC gets the text as it is, with no preparation
    bool expand_only;     // NVRTC gives the expansion of the source, and compiles nothing
    bool keep_ptx;        // wanted even where the image is a cubin
} jb_request;

extern const jb_shape jb_request_shape;

// Equal for requests that are one build. It leaves out the variant, and the headers and the
// compiler's version, which the cache adds.
jb_hash jb_request_identity(const jb_request *request);

// A kernel's name may end with its parameters' types, which tell overloads apart: "k(int *, int)".
typedef struct jb_kernel_name {
    const char *name;    // without them
    const char *type;    // of a pointer to it
    const char *address; // for NVRTC to look up
} jb_kernel_name;

jb_kernel_name jb_kernel_name_read(jb_arena *arena, const char *kernel);

// The tool's own code, which is compiled with no flags.
jb_request jb_request_for_own_code(const char *name, const char *text, jb_arch arch);
