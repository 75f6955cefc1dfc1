// 128-bit XXH3 hashes, and a table keyed by them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct jb_hash {
    uint64_t low, high;
} jb_hash;

jb_hash jb_hash_of(const void *data, size_t size);

// Each folds one more part into a running hash, which starts at zero. Parts never run together:
// "ab" then "c" differs from "a" then "bc".
void jb_hash_add(jb_hash *hash, const void *data, size_t size);
void jb_hash_add_string(jb_hash *hash, const char *string); // NULL differs from ""
void jb_hash_add_strings(jb_hash *hash, jb_strings strings);
void jb_hash_add_int(jb_hash *hash, int64_t value);
void jb_hash_add_hash(jb_hash *hash, jb_hash other);

jb_hash jb_hash_of_string(const char *string);
bool jb_hash_equal(jb_hash a, jb_hash b);

// The first `digits` (at most 32) hexadecimal digits.
const char *jb_hash_text(jb_arena *arena, jb_hash hash, int digits);

// Zero is an empty map. It borrows its values, and lives in the arena given to jb_map_put.
typedef struct jb_map {
    struct jb_map_entry *entries;
    size_t count, capacity;
} jb_map;

void *jb_map_get(const jb_map *map, jb_hash key);

// Putting NULL forgets the key.
void jb_map_put(jb_arena *arena, jb_map *map, jb_hash key, void *value);
