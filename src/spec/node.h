// A YAML document as a tree, with aliases and merge keys resolved. Nodes belong to an arena,
// may be shared between parents, and never change once built.
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum jb_node_kind { JB_NODE_NULL, JB_NODE_SCALAR, JB_NODE_LIST, JB_NODE_MAP } jb_node_kind;

typedef enum jb_node_style {
    JB_STYLE_PLAIN,
    JB_STYLE_QUOTED,
    JB_STYLE_LITERAL,  // a | block
    JB_STYLE_FOLDED,   // a > block, or plain text over several lines
    JB_STYLE_APPENDED, // a list of two: an inherited value, then a variant's
} jb_node_style;

typedef struct jb_node jb_node;
typedef JB_LIST(const jb_node *) jb_nodes;

typedef struct jb_pair {
    const jb_node *key, *value; // the key is a scalar
} jb_pair;

struct jb_node {
    jb_node_kind kind : 8;
    jb_node_style style : 8;
    int indent; // of a | block's lines
    jb_place place;
    const char *text; // of a scalar or a null; "" otherwise
    union {
        jb_nodes items;
        JB_LIST(jb_pair) pairs;
    };
};

jb_node *jb_node_new(jb_arena *arena, jb_node_kind kind, jb_place place);
jb_node *jb_node_new_scalar(jb_arena *arena, const char *text, jb_place place);

// The value under `key`; NULL if there is none or `map` is not a mapping.
const jb_node *jb_node_get(const jb_node *map, const char *key);

// A list's items, nothing for null, and anything else as a list of one.
jb_nodes jb_node_items(jb_arena *arena, const jb_node *node);

// Where byte `offset` of a scalar's text stands, as nearly as its style allows.
jb_place jb_node_place_within(const jb_node *node, size_t offset);

// Fails unless the node is of that kind; `what` is its key, or a phrase such as "an arg".
bool jb_node_expect(const jb_node *node, jb_node_kind kind, const char *what, jb_error *error);
