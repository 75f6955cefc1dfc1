// The worker's memory and modules, found by key, so that points with the same data share it.
// Memory that the current turn has not touched is freed when room runs short.
#pragma once

#include <cuda.h>

#include "job/job.h"

typedef struct jb_session jb_session;

typedef enum jb_memory_kind {
    JB_MEMORY_DEVICE,
    JB_MEMORY_GUARDED,
    JB_MEMORY_PINNED,
    JB_MEMORY_PAGEABLE
} jb_memory_kind;

// It belongs to the store, and is valid until the store's generation changes.
typedef struct jb_block {
    jb_memory_kind kind;
    size_t bytes;
    size_t band;        // bytes of guard on each side
    CUdeviceptr device; // past the leading guard band
    void *host;
    bool held;     // its memory is allocated
    bool filled;   // false for a new one; its user sets this once it has contents
    jb_hash holds; // in a slot: names what it was last given
    uint64_t turn;
} jb_block;

// A block with this turn stays until all are dropped.
#define JB_LAST_TURN (UINT64_MAX - 1)

typedef struct jb_stored_texture {
    CUtexObject object;
    CUarray array; // NULL if it reads `source` itself
    CUdeviceptr source;
    size_t row_bytes, rows, slices;
    jb_hash holds; // names what the array was last given
} jb_stored_texture;

typedef struct jb_store {
    jb_arena arena;
    jb_map blocks, modules, notes;
    JB_LIST(jb_block *) all_blocks;
    JB_LIST(CUmodule) all_modules;
    JB_LIST(jb_stored_texture *) textures;
    size_t device_bytes, comfortable_bytes;
    bool ran_short; // set when an allocation is refused
    bool unguarded; // a sanitizer watches the allocations' edges, which bands would hide from it
    uint64_t turn;  // blocks touched since this last grew stay
    uint64_t generation; // grows whenever a block is freed
} jb_store;

// Finds or allocates; with no room, the point is skipped.
bool jb_store_block(jb_session *session, jb_hash key, jb_memory_kind kind, size_t bytes,
                    jb_block **block);

// A block on the device with these contents, which its `holds` names.
bool jb_store_bytes(jb_session *session, jb_bytes bytes, jb_block **block);

// A guarded block of at least that size, which serves every job that asks for `key`. Growing it
// frees it.
bool jb_store_slot(jb_session *session, jb_hash key, size_t bytes, jb_block **block);

// Loads it on first use, and adds the time that took.
bool jb_store_module(jb_session *session, const jb_module *module, CUmodule *loaded,
                     double *load_ms);

// Zeroed room to remember something under `key` until the store is cleared.
void *jb_store_note(jb_store *store, jb_hash key, size_t size);

// Frees all memory, but not the modules.
bool jb_store_drop_blocks(jb_session *session);

bool jb_store_clear(jb_session *session);

// `key` with a purpose, so that one content's blocks don't collide.
jb_hash jb_store_key(jb_hash key, const char *purpose, int64_t number);
