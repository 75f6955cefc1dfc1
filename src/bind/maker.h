// Values that only the compiler can lay out. A small kernel, their maker, writes them when the job
// is set up. Private to bind/.
#pragma once

#include "bind/binding.h"

// Has `statements` finish `parameter`, whose bytes they find in `*jb_out`, of the C++ type `type`.
// They may use the addresses of the buffers in `reached`, and set `*jb_misfit`.
bool jb_maker_bind(jb_binding *binding, const char *type, const char *statements,
                   jb_arg_indices reached, jb_parameter *parameter);

// The C++ type of one of a function's parameters.
const char *jb_maker_parameter_type(jb_arena *arena, const char *function, size_t index);

// Gives a kernel's parameter its default, in a launch with `given` arguments.
bool jb_maker_bind_default(jb_binding *binding, const char *kernel, size_t given, size_t index,
                           jb_parameter *parameter);
