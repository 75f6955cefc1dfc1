// NVRTC's precompiled headers, for the toolkit's heavy libraries. They hold none of the user's
// files, and last only as long as one compile worker, so they are never stale.
#pragma once

#include "base/arena.h"

// What the pool tells a worker about an order.
typedef struct jb_workplace {
    const char *scratch; // a folder that this worker may create and use, or NULL
    size_t alike;        // builds of this source and these flags that it can expect after this one
} jb_workplace;

// The options, in `arena`, that have NVRTC make or use a precompiled header of `libraries`, which
// are #include lines; none where that would not pay.
jb_strings jb_precompiled_options(jb_arena *arena, const jb_workplace *workplace,
                                  const char *libraries, jb_strings options);
