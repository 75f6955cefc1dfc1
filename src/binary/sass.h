// Reads machine code as nvdisasm lists it.
#pragma once

#include "base/text.h"

// One kernel and its callees out of nvdisasm's listing, without addresses, and with symbols and
// labels that don't depend on the rest of the file.
const char *jb_sass_normalise(jb_arena *arena, const char *listing, const char *symbol);
