// The code that makes nvcc build what a request names, and the reading of what came of it.
#pragma once

#include "compile/unit.h"

// The unit's text, followed by lines that instantiate its kernels and its signature kernel, or that
// export its host function.
const char *jb_glue_write(jb_arena *arena, const jb_request *request, const jb_unit *unit);

// Lists binary->kernels with their symbols and parameters, given the symbols of all that nvcc
// built.
bool jb_glue_read(jb_arena *arena, const jb_request *request, const jb_unit *unit,
                  jb_strings symbols, jb_binary *binary, jb_error *error);
