// Compiled binaries on disk, a checksummed file each. It is disposable, so no fault in it is an
// error: a damaged entry is a miss, and a failed write is one warning. Threads and other runs
// may share it.
#pragma once

#include "compile/binary.h"

typedef struct jb_cache jb_cache;

// $JITBENCH_CACHE, else under $XDG_CACHE_HOME or ~/.cache; NULL if there is no such place.
const char *jb_cache_folder(jb_arena *arena);

// The cache belongs to `arena`. It keeps to $JITBENCH_CACHE_MIB, or 512 MiB.
jb_cache *jb_cache_open(jb_arena *arena, const char *folder);

// Fills a zeroed `binary` in `arena`.
bool jb_cache_load(jb_cache *cache, jb_hash key, jb_arena *arena, jb_binary *binary);
void jb_cache_store(jb_cache *cache, jb_hash key, const jb_binary *binary);

// If anything was stored, drops the least recently used entries beyond the limit.
void jb_cache_trim(jb_cache *cache);
