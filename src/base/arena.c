#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/sanitizer.h"

enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 256 * 1024 };

struct jb_chunk {
    struct jb_chunk *next;
    size_t used, size;
    alignas(max_align_t) char data[];
};

static void (*exhaustion_handler)(void);

void jb_memory_set_handler(void (*handler)(void))
{
    exhaustion_handler = handler;
}

_Noreturn void jb_memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *jb_memory_checked(void *memory)
{
    if (!memory)
        jb_memory_exhausted();
    return memory;
}

static struct jb_chunk *add_chunk(jb_arena *arena, size_t needed)
{
    struct jb_chunk *head = arena->chunks;
    size_t usual = !head                            ? FIRST_CHUNK
                   : head->size < LARGEST_CHUNK / 2 ? 2 * head->size
                                                    : LARGEST_CHUNK;
    size_t size = needed > usual ? needed : usual;
    struct jb_chunk *chunk = jb_memory_checked(calloc(1, sizeof *chunk + size));
    chunk->size = size;
    JB_FORBID_MEMORY(chunk->data, size);
    // An outsize chunk is full at once, so the head keeps serving small requests.
    struct jb_chunk **link = head && needed > usual ? &head->next : &arena->chunks;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *jb_arena_alloc(jb_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        jb_memory_exhausted();
    size_t padded = (bytes + JB_RED_ZONE + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct jb_chunk *chunk = arena->chunks;
    if (!chunk || chunk->size - chunk->used < padded)
        chunk = add_chunk(arena, padded);
    void *memory = chunk->data + chunk->used;
    chunk->used += padded;
    JB_ALLOW_MEMORY(memory, bytes);
    return memory;
}

void *jb_arena_copy(jb_arena *arena, const void *data, size_t size)
{
    void *copy = jb_arena_alloc(arena, size, 1);
    if (size > 0)
        memcpy(copy, data, size);
    return copy;
}

void *jb_arena_grow(jb_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : 2 * count;
    void *larger = jb_arena_alloc(arena, *capacity, size);
    if (items)
        memcpy(larger, items, count * size);
    return larger;
}

void jb_arena_free(jb_arena *arena)
{
    // Detached first: the arena itself may live in one of its chunks.
    struct jb_chunk *chunk = arena->chunks;
    arena->chunks = NULL;
    while (chunk) {
        struct jb_chunk *next = chunk->next;
        JB_ALLOW_MEMORY(chunk->data, chunk->size);
        free(chunk);
        chunk = next;
    }
}
