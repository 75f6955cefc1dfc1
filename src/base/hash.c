#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

jb_hash jb_hash_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (jb_hash){hash.low64, hash.high64};
}

void jb_hash_add_hash(jb_hash *hash, jb_hash other)
{
    jb_hash pair[2] = {*hash, other};
    *hash = jb_hash_of(pair, sizeof pair);
}

void jb_hash_add(jb_hash *hash, const void *data, size_t size)
{
    jb_hash_add_hash(hash, jb_hash_of(data, size));
}

jb_hash jb_hash_of_string(const char *string)
{
    return string ? jb_hash_of(string, strlen(string)) : (jb_hash){0};
}

void jb_hash_add_string(jb_hash *hash, const char *string)
{
    jb_hash_add_hash(hash, jb_hash_of_string(string));
}

void jb_hash_add_int(jb_hash *hash, int64_t value)
{
    jb_hash_add_hash(hash, (jb_hash){(uint64_t)value, 1});
}

void jb_hash_add_strings(jb_hash *hash, jb_strings strings)
{
    jb_hash_add_int(hash, (int64_t)strings.count);
    JB_EACH (string, strings)
        jb_hash_add_string(hash, *string);
}

bool jb_hash_equal(jb_hash a, jb_hash b)
{
    return a.low == b.low && a.high == b.high;
}

const char *jb_hash_text(jb_arena *arena, jb_hash hash, int digits)
{
    char *text = jb_arena_alloc(arena, (size_t)digits + 1, 1);
    for (int i = 0; i < digits; i++)
        text[i] = "0123456789abcdef"[(i < 16 ? hash.high : hash.low) >> (60 - 4 * (i % 16)) & 15];
    return text;
}

struct jb_map_entry {
    jb_hash key;
    void *value;
    bool used;
};

static struct jb_map_entry *find_entry(const jb_map *map, jb_hash key)
{
    size_t at = key.low & (map->capacity - 1);
    while (map->entries[at].used && !jb_hash_equal(map->entries[at].key, key))
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

void *jb_map_get(const jb_map *map, jb_hash key)
{
    return map->capacity ? find_entry(map, key)->value : NULL;
}

void jb_map_put(jb_arena *arena, jb_map *map, jb_hash key, void *value)
{
    if (4 * map->count >= 3 * map->capacity) {
        jb_map old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 8;
        map->entries = JB_NEW_ARRAY(arena, struct jb_map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].used)
                *find_entry(map, old.entries[i].key) = old.entries[i];
    }
    struct jb_map_entry *entry = find_entry(map, key);
    map->count += !entry->used;
    *entry = (struct jb_map_entry){key, value, true};
}
