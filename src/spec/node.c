#include "spec/node.h"

#include <string.h>

jb_node *jb_node_new(jb_arena *arena, jb_node_kind kind, jb_place place)
{
    jb_node *node = JB_NEW(arena, jb_node);
    node->kind = kind;
    node->place = place;
    node->text = "";
    return node;
}

jb_node *jb_node_new_scalar(jb_arena *arena, const char *text, jb_place place)
{
    jb_node *node = jb_node_new(arena, JB_NODE_SCALAR, place);
    node->text = text;
    return node;
}

const jb_node *jb_node_get(const jb_node *map, const char *key)
{
    if (map && map->kind == JB_NODE_MAP)
        JB_EACH (pair, map->pairs)
            if (strcmp(pair->key->text, key) == 0)
                return pair->value;
    return NULL;
}

jb_nodes jb_node_items(jb_arena *arena, const jb_node *node)
{
    jb_nodes items = {0};
    if (node->kind == JB_NODE_LIST)
        return (jb_nodes){node->items.items, node->items.count, 0};
    if (node->kind != JB_NODE_NULL)
        JB_PUSH(arena, items, node);
    return items;
}

jb_place jb_node_place_within(const jb_node *node, size_t offset)
{
    jb_place place = node->place;
    if (node->style == JB_STYLE_LITERAL)
        place = (jb_place){place.document, place.line + 1, 1 + node->indent};
    else if (node->style == JB_STYLE_FOLDED)
        return place;
    place.column += node->style == JB_STYLE_QUOTED;
    for (size_t i = 0; i < offset && node->text[i]; i++) {
        if (node->text[i] == '\n' && node->style == JB_STYLE_LITERAL)
            place = (jb_place){place.document, place.line + 1, 1 + node->indent};
        else
            place.column += (node->text[i] & 0xc0) != 0x80;
    }
    return place;
}

bool jb_node_expect(const jb_node *node, jb_node_kind kind, const char *what, jb_error *error)
{
    static const char *const kinds[] = {"empty", "a single value", "a list", "a mapping"};
    if (node->kind == kind)
        return true;
    const char *quote = strchr(what, ' ') ? "" : "'";
    jb_error_set_at(error, node->place, "%s%s%s must be %s, but is %s", quote, what, quote,
                    kinds[kind], kinds[node->kind]);
    if (kind == JB_NODE_SCALAR)
        return JB_HINT(error, "%s",
                       node->kind == JB_NODE_NULL ? "give it a value"
                                                  : "give one value; if it is text that starts "
                                                    "with [ or {, or has ': ', put it in quotes");
    if (kind == JB_NODE_MAP)
        return JB_HINT(
            error,
            "write {key: value}, or indented 'key: value' lines, with a space after each colon");
    return JB_HINT(error, "write [a, b], or one '- item' a line");
}
