// The text that a compiler is given for a request: the defines, the source, the appendix and the
// signature kernel, with line marks so that errors point into the user's file.
#pragma once

#include "compile/binary.h"
#include "compile/request.h"
#include "source/mirror.h"

// All of it belongs to the arena that it was assembled in.
typedef struct jb_unit {
    const char *text;
    const char *signature; // the C++ name of the signature kernel; NULL for the tool's own code
} jb_unit;

// What every copy of the request's source needs.
jb_mirror_options jb_unit_mirror_options(jb_arena *arena, const jb_request *request);

// `source` is such a copy, or what preparation made of it.
jb_unit jb_unit_assemble(jb_arena *arena, const jb_request *request, const char *source);

// Rejects a binary whose log shows that a header redefined one of the request's macros.
void jb_unit_check_redefinitions(jb_arena *arena, const jb_request *request, jb_binary *binary);

// Adds advice to a rejected binary's message, such as the kernel that a typo is nearest to.
void jb_unit_explain(jb_arena *arena, const jb_request *request, jb_binary *binary);
