// NVRTC, loaded at run time. Only a compile worker calls this.
#pragma once

#include "compile/binary.h"
#include "compile/precompiled.h"
#include "compile/request.h"
#include "compile/toolkit.h"

// Fills a zeroed `binary`, in `arena`, with whatever came of it.
void jb_nvrtc_compile(jb_arena *arena, const jb_toolkit *toolkit, const jb_workplace *workplace,
                      const jb_request *request, jb_binary *binary);

// "13.0.88", from the comment at the top of PTX; NULL if it is not there.
const char *jb_ptx_compiler_version(jb_arena *arena, const char *ptx);
