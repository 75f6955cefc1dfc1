#pragma once

#include "base/arena.h"

// "13.0.88", from the comment at the top of PTX; NULL if it is not there.
const char *jb_ptx_compiler_version(jb_arena *arena, const char *ptx);
