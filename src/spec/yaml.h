// YAML text to a tree of nodes, within limits, refusing what YAML would silently misread.
#pragma once

#include "spec/node.h"

enum {
    JB_YAML_MOST_BYTES = 16 << 20,
    JB_YAML_MOST_DEPTH = 64,
    JB_YAML_MOST_NODES = 1000000,
};

// `raw` is the file as saved, and `path` names it in messages. The tree and its document
// belong to `arena`.
bool jb_yaml_parse(jb_arena *arena, const char *path, jb_bytes raw, const jb_node **root,
                   jb_error *error);
