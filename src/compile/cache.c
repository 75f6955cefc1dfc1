#include "compile/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/wire.h"

// The folder may be one that the user also keeps other things in: only entries and their
// temporary files are ever deleted.
#define ENTRY_SUFFIX ".jitbench-build"

enum { LARGEST_ENTRY = 1 << 30, ABANDONED_SECONDS = 3600 };

struct jb_cache {
    const char *folder;
    double limit;
    atomic_size_t stored; // bytes, since the last trim
    atomic_bool warned;
};

const char *jb_cache_folder(jb_arena *arena)
{
    const char *own = jb_environment_get("JITBENCH_CACHE"),
               *shared = jb_environment_get("XDG_CACHE_HOME"), *home = jb_environment_get("HOME");
    return own      ? own
           : shared ? jb_path_join(arena, shared, "jitbench")
           : home   ? jb_path_join(arena, home, ".cache/jitbench")
                    : NULL;
}

jb_cache *jb_cache_open(jb_arena *arena, const char *folder)
{
    jb_cache *cache = JB_NEW(arena, jb_cache);
    cache->folder = folder;
    cache->limit = jb_environment_number("JITBENCH_CACHE_MIB", 512) * (1 << 20);
    return cache;
}

static const char *entry_path(jb_arena *arena, const jb_cache *cache, jb_hash key)
{
    return jb_string_printf(arena, "%s/%s" ENTRY_SUFFIX, cache->folder,
                            jb_hash_text(arena, key, 32));
}

// Covers the key too, so that an entry under another's name is a miss.
static jb_hash checksum(jb_hash key, jb_bytes body)
{
    jb_hash_add(&key, body.data, body.size);
    return key;
}

bool jb_cache_load(jb_cache *cache, jb_hash key, jb_arena *arena, jb_binary *binary)
{
    jb_arena scratch = {0};
    const char *path = entry_path(&scratch, cache, key);
    jb_bytes entry;
    jb_error miss;
    bool hit =
        jb_file_read(&scratch, path, LARGEST_ENTRY, &entry, &miss) && entry.size > sizeof(jb_hash);
    if (hit) {
        jb_bytes body = {(const char *)entry.data + sizeof(jb_hash), entry.size - sizeof(jb_hash)};
        jb_hash sum = checksum(key, body);
        hit = memcmp(&sum, entry.data, sizeof sum) == 0 &&
              jb_wire_read(arena, body, &jb_binary_shape, binary);
    }
    // Marks it as used; a read-only cache still serves.
    if (hit)
        (void)utimensat(AT_FDCWD, path, NULL, 0);
    else
        *binary = (jb_binary){0};
    binary->cached = hit;
    jb_arena_free(&scratch);
    return hit;
}

static void complain(jb_cache *cache, const char *cause)
{
    if (!atomic_exchange(&cache->warned, true))
        jb_warn("builds are not being cached: %s; set JITBENCH_CACHE to a folder with room, or "
                "pass --no-cache",
                cause);
}

void jb_cache_store(jb_cache *cache, jb_hash key, const jb_binary *binary)
{
    jb_arena scratch = {0};
    jb_text entry = {.arena = &scratch};
    jb_hash sum = {0};
    jb_text_append(&entry, &sum, sizeof sum);
    jb_wire_write(&entry, &jb_binary_shape, binary);
    sum = checksum(key, (jb_bytes){entry.data + sizeof sum, entry.length - sizeof sum});
    memcpy(entry.data, &sum, sizeof sum);
    jb_error error;
    if (!jb_folder_create(cache->folder, &error) ||
        !jb_file_write(entry_path(&scratch, cache, key), (jb_bytes){entry.data, entry.length},
                       &error))
        complain(cache, error.message);
    else if ((double)(atomic_fetch_add(&cache->stored, entry.length) + entry.length) >
             cache->limit / 8)
        jb_cache_trim(cache);
    jb_arena_free(&scratch);
}

typedef struct listed_entry {
    const char *path;
    double used, size;
} listed_entry;

static int newest_first(const void *a, const void *b)
{
    double first = ((const listed_entry *)a)->used, second = ((const listed_entry *)b)->used;
    return (first < second) - (first > second);
}

static void drop(jb_cache *cache, const char *path)
{
    if (unlink(path) != 0 && errno != ENOENT)
        complain(cache, strerror(errno));
}

static void drop_abandoned(jb_cache *cache, jb_arena *arena)
{
    jb_strings paths = jb_folder_match(arena, cache->folder, JB_OUTPUT_TEMPORARIES);
    JB_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0 && time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            drop(cache, *path);
    }
}

void jb_cache_trim(jb_cache *cache)
{
    if (atomic_exchange(&cache->stored, 0) == 0)
        return;
    jb_arena scratch = {0};
    jb_strings paths = jb_folder_match(&scratch, cache->folder, "*" ENTRY_SUFFIX);
    drop_abandoned(cache, &scratch);
    listed_entry *entries = JB_NEW_ARRAY(&scratch, listed_entry, paths.count);
    size_t count = 0;
    JB_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0)
            entries[count++] = (listed_entry){
                *path, (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec,
                (double)status.st_size};
    }
    qsort(entries, count, sizeof *entries, newest_first);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += entries[i].size;
        if (total > cache->limit)
            drop(cache, entries[i].path);
    }
    jb_arena_free(&scratch);
}
