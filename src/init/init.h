// A starting spec, read from a kernel's signature. It needs no compiler.
#pragma once

#include "base/error.h"
#include "compile/request.h"

// Gives the spec for `kernel`. Where that is NULL, it gives the spec for the source's only kernel,
// or else a list of them. The text belongs to `arena`.
bool jb_init_write(jb_arena *arena, const jb_source *source, const char *kernel, const char **text,
                   jb_error *error);
