// nvcc, run as a child process. Only a compile worker calls this.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"
#include "compile/toolkit.h"

// Fills a zeroed `binary`, in `arena`, with whatever came of it. `scratch` is a folder that is
// this worker's alone, or NULL. It leaves no files behind.
void jb_nvcc_compile(jb_arena *arena, const jb_toolkit *toolkit, const char *scratch,
                     const jb_request *request, jb_binary *binary);
