// Drafts, and their text. All of it belongs to the arena of the outline's code.
#pragma once

#include "compile/pool.h"
#include "init/draft.h"

// What a file is read for where no arch is named.
#define JB_INIT_ARCH "sm_90"

// What all the drafts for a kernel share.
typedef struct jb_outline {
    const char *path, *arch; // the last may be NULL
    jb_strings flags;
    jb_code_base *code;
    const jb_kernel_outline *kernel;
} jb_outline;

// Has NVRTC expand the request's source, and reads that into `arena`.
bool jb_source_read(jb_arena *arena, jb_pool *pool, const jb_request *request, jb_code_base **code,
                    jb_error *error);

// Those given, and those that the file's words call for.
const char *jb_outline_arch(const jb_outline *outline);
jb_strings jb_outline_flags(const jb_outline *outline);

// Chooses the template arguments: those `given`, which come from `origin`, or else the use's.
jb_draft jb_draft_start(const jb_outline *outline, const jb_use *use, jb_stretches given,
                        const char *origin);

// Adds the arguments and the launch. `compiled` is what the compiler says of the kernel, or NULL.
void jb_draft_finish(jb_draft *draft, const jb_kernel *compiled);

// With `anywhere` its paths are absolute; otherwise it belongs beside the source.
const char *jb_spec_write(const jb_outline *outline, const jb_draft *draft, bool anywhere);

const char *jb_kernels_write(jb_arena *arena, const char *path, jb_kernel_outlines kernels,
                             jb_kernel_outlines launchers);
