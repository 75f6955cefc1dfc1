// NVRTC's precompiled headers, for heavy libraries. They hold nothing else, and
// last only as long as one compile worker, so they are never stale.
#pragma once

#include "compile/toolchain.h"

// The options, in `arena`, that have NVRTC make or use a precompiled header of `libraries`, which
// are #include lines; none where that would not pay.
jb_strings jb_precompiled_options(jb_arena *arena, const jb_compile_order *order,
                                  const char *libraries, jb_strings options);
