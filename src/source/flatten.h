// A small preprocessor, so that kernels and their types can be read however macros hide them.
#pragma once

#include "source/model.h"

// The tokens of the source and the user's headers, with each #if settled and macros expanded.
// The result belongs to the code's arena.
const char *jb_flatten(jb_code_base *code);
