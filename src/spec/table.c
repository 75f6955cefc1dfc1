#include <string.h>

#include "spec/reader.h"

bool jb_reader_spend(jb_reader *reader, size_t items, const char *text, jb_place place)
{
    enum { BYTES_AN_ITEM = 32 };
    reader->spent += items + strlen(text) / BYTES_AN_ITEM;
    return reader->spent <= JB_SPEC_MOST_ITEMS ||
           JB_REFUSE(
               reader->error, place,
               "write a long axis as a range of integers, and sweep a param in place of many "
               "variants",
               "the spec has more than %d values and operations once each variant is written out",
               JB_SPEC_MOST_ITEMS);
}

bool jb_reader_check_length(jb_reader *reader, const char *text, jb_place place)
{
    return strlen(text) <= JB_SPEC_LONGEST_TEXT ||
           JB_REFUSE(reader->error, place, "split it into parts", "this text is longer than %d KiB",
                     JB_SPEC_LONGEST_TEXT >> 10);
}

const jb_key *jb_table_find(const jb_table *table, const char *name)
{
    for (; table; table = table->shared)
        for (const jb_key *key = table->keys; key->name; key++)
            if (strcmp(key->name, name) == 0)
                return key;
    return NULL;
}

// The key whose mapping has `name`: a sign of lost indentation.
static const jb_key *find_parent(const jb_table *table, const char *name)
{
    for (; table; table = table->shared)
        for (const jb_key *key = table->keys; key->name; key++)
            if (key->table && jb_table_find(key->table, name))
                return key;
    return NULL;
}

static bool refuse_key(jb_reader *reader, const jb_table *table, const jb_node *key)
{
    jb_error_set_at(reader->error, key->place, "%s has no key '%s'", table->what, key->text);
    jb_strings names = {0};
    for (const jb_table *part = table; part; part = part->shared)
        for (const jb_key *known = part->keys; known->name; known++)
            JB_PUSH(reader->arena, names, known->name);
    const jb_key *parent = find_parent(table, key->text);
    if (strchr(key->text, ':'))
        return JB_HINT(reader->error, "put a space after the colon");
    if (parent)
        return JB_HINT(reader->error, "'%s' belongs under '%s'; check its indentation", key->text,
                       parent->name);
    if (jb_table_find(reader->top, key->text) && !jb_string_nearest(key->text, names))
        return JB_HINT(reader->error, "'%s' belongs at the top level; check its indentation",
                       key->text);
    return jb_hint_nearest(reader->error, key->text, names);
}

static bool is_set(const jb_node *node)
{
    return node && node->kind != JB_NODE_NULL;
}

// One of the key's rivals that the mapping sets, or NULL.
static const char *find_rival(const jb_key *key, const jb_node *map)
{
    for (size_t i = 0; i < JB_MOST_RIVALS && key->rivals[i]; i++)
        if (is_set(jb_node_get(map, key->rivals[i])))
            return key->rivals[i];
    return NULL;
}

bool jb_table_check_keys(jb_reader *reader, const jb_table *table, const jb_node *map)
{
    JB_EACH (pair, map->pairs) {
        const jb_key *key = jb_table_find(table, pair->key->text);
        if (!key)
            return refuse_key(reader, table, pair->key);
        const char *rival = find_rival(key, map);
        if (rival && is_set(pair->value)) {
            jb_error_set_at(reader->error, pair->key->place, "'%s' and '%s' cannot both be set",
                            key->name, rival);
            return JB_HINT(reader->error, "remove one of them");
        }
    }
    return true;
}

bool jb_table_read(jb_reader *reader, const jb_table *table, const jb_node *map, void *target)
{
    if (!jb_table_check_keys(reader, table, map))
        return false;
    JB_EACH (pair, map->pairs) {
        const jb_key *key = jb_table_find(table, pair->key->text);
        const char *text = key->form->is_shared ? "" : pair->value->text;
        if (!jb_reader_spend(reader, 1, text, pair->key->place) ||
            (is_set(pair->value) &&
             !key->form->read(reader, key, pair->value, (char *)target + key->offset)))
            return false;
    }
    return true;
}

// A flag string and a list of flags split differently, so each side stays a node of its own.
static const jb_node *merge_appended(jb_arena *arena, const jb_node *base, const jb_node *over)
{
    jb_node *both = jb_node_new(arena, JB_NODE_LIST, over->place);
    both->style = JB_STYLE_APPENDED;
    JB_PUSH(arena, both->items, base);
    JB_PUSH(arena, both->items, over);
    return both;
}

static const char *name_of(const jb_node *item)
{
    const jb_node *name = jb_node_get(item, "name");
    return name ? name->text : NULL;
}

static const jb_node *merge_named(jb_arena *arena, const jb_table *table, const jb_node *base,
                                  const jb_node *over)
{
    jb_node *merged = jb_node_new(arena, JB_NODE_LIST, over->place);
    jb_arena scratch = {0};
    jb_map unmerged = {0};
    JB_EACH (item, base->items) {
        JB_PUSH(arena, merged->items, *item);
        if (name_of(*item))
            jb_map_put(&scratch, &unmerged, jb_hash_of_string(name_of(*item)), item);
    }
    JB_EACH (item, over->items) {
        jb_hash name = jb_hash_of_string(name_of(*item));
        const jb_node **namesake = jb_map_get(&unmerged, name);
        if (!namesake) {
            JB_PUSH(arena, merged->items, *item);
            continue;
        }
        merged->items.items[namesake - base->items.items] =
            jb_table_merge(arena, table, *namesake, *item);
        jb_map_put(&scratch, &unmerged, name, NULL);
    }
    jb_arena_free(&scratch);
    return merged;
}

// `defines: [A, B]` is short for {A: $A, B: $B}.
static const jb_node *defines_as_map(jb_arena *arena, const jb_node *list)
{
    jb_node *map = jb_node_new(arena, JB_NODE_MAP, list->place);
    jb_nodes names = jb_node_items(arena, list);
    JB_EACH (item, names)
        JB_PUSH(arena, map->pairs,
                (jb_pair){*item,
                          jb_node_new_scalar(arena, jb_string_printf(arena, "$%s", (*item)->text),
                                             (*item)->place)});
    return map;
}

static const jb_node *merge_value(jb_arena *arena, const jb_key *key, const jb_node *base,
                                  const jb_node *over)
{
    if (!key)
        return over;
    // With nothing inherited, {A: null} must still not define A.
    if (!is_set(base) && (key->merge == JB_MERGE_OWN_KEYS || key->merge == JB_MERGE_DEFINES))
        base = jb_node_new(arena, JB_NODE_MAP, over->place);
    if (!base || base->kind == JB_NODE_NULL)
        return over;
    switch (key->merge) {
    case JB_MERGE_REPLACE: return over;
    case JB_MERGE_APPEND: return merge_appended(arena, base, over);
    case JB_MERGE_NAMED:
        return base->kind == JB_NODE_LIST && over->kind == JB_NODE_LIST
                   ? merge_named(arena, key->table, base, over)
                   : over;
    case JB_MERGE_DEFINES:
        if (base->kind != JB_NODE_MAP && over->kind == JB_NODE_MAP)
            base = defines_as_map(arena, base);
        break;
    case JB_MERGE_CONTENTS:
        if (jb_node_get(base, "file") || jb_node_get(over, "file"))
            return over;
        break;
    case JB_MERGE_KEYS:
    case JB_MERGE_OWN_KEYS: break;
    }
    return jb_table_merge(arena, key->table, base, over);
}

static jb_map index_by_key(jb_arena *arena, const jb_node *map)
{
    jb_map index = {0};
    JB_EACH (pair, map->pairs)
        jb_map_put(arena, &index, jb_hash_of_string(pair->key->text), (void *)pair->value);
    return index;
}

const jb_node *jb_table_merge(jb_arena *arena, const jb_table *table, const jb_node *base,
                              const jb_node *over)
{
    if (!is_set(base) || !over)
        return over ? over : base;
    if (base->kind != JB_NODE_MAP || over->kind != JB_NODE_MAP)
        return over;
    jb_arena scratch = {0};
    jb_map base_values = index_by_key(&scratch, base), over_values = index_by_key(&scratch, over);
    jb_node *merged = jb_node_new(arena, JB_NODE_MAP, over->place);
    JB_EACH (pair, base->pairs) {
        const jb_key *key = jb_table_find(table, pair->key->text);
        const jb_node *value = jb_map_get(&over_values, jb_hash_of_string(pair->key->text));
        bool displaced = key && find_rival(key, over);
        if (is_set(value))
            JB_PUSH(arena, merged->pairs,
                    (jb_pair){pair->key, merge_value(arena, key, pair->value, value)});
        else if (!value && !displaced)
            JB_PUSH(arena, merged->pairs, *pair);
    }
    JB_EACH (pair, over->pairs) {
        const jb_key *key = jb_table_find(table, pair->key->text);
        // An unknown key stays even when it is null, so that reading refuses it. So does a new name
        // with nothing after it, such as a macro with no value.
        if (!jb_map_get(&base_values, jb_hash_of_string(pair->key->text)) &&
            (is_set(pair->value) || (table ? !key : !*pair->value->text)))
            JB_PUSH(arena, merged->pairs,
                    (jb_pair){pair->key, merge_value(arena, key, NULL, pair->value)});
    }
    jb_arena_free(&scratch);
    return merged;
}
