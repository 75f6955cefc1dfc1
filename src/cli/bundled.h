// The specs that come with jitbench. They are found from where the binary is, so an installed tree
// can be moved. Results belong to the arena given.
#pragma once

#include "base/text.h"

typedef struct jb_bundled_spec {
    const char *name; // "relu", "examples/softmax"
    const char *path;
} jb_bundled_spec;

typedef struct jb_bundle {
    const char *folder;
    JB_LIST(jb_bundled_spec) specs; // those at the top first
} jb_bundle;

// Fails with JB_EXIT_MACHINE if the binary stands alone.
bool jb_bundle_find(jb_arena *arena, jb_bundle *bundle, jb_error *error);

// Replaces each name of a bundled spec with its path. A file that exists always comes first.
bool jb_bundle_resolve(jb_arena *arena, jb_strings operands, jb_error *error);
