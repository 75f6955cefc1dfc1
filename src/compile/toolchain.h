// The compilers, behind one table of functions. Each row has a folder of its own.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"
#include "compile/toolkit.h"

// What the pool hands to a compile worker.
typedef struct jb_compile_order {
    jb_toolkit toolkit;
    jb_request request;
    jb_headers headers;
    const char *scratch; // a folder that this worker may create and use, or NULL
    size_t alike;        // builds of this source and these flags that it can expect after this one
} jb_compile_order;

typedef struct jb_toolchain {
    // Folds in all that is installed or set on this machine that its output depends on.
    // It loads nothing.
    void (*identify)(const jb_toolkit *toolkit, jb_hash *hash);

    // Fills a zeroed `binary`, in `arena`, with whatever came of it. Only a worker calls this.
    void (*compile)(jb_arena *arena, const jb_compile_order *order, jb_binary *binary);
} jb_toolchain;

extern const jb_toolchain jb_toolchain_nvrtc, jb_toolchain_nvcc;

enum { JB_TOOLCHAIN_COUNT = JB_COMPILER_NVCC + 1 };

// NULL for JB_COMPILER_AUTO.
const jb_toolchain *jb_toolchain_of(jb_compiler compiler);
