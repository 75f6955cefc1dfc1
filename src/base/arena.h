// Memory owned by a parent: all that came from an arena is freed with it.
// An arena serves one thread at a time. Allocations are zeroed and never NULL.
#pragma once

#include <stddef.h>

// Zero is an empty arena.
typedef struct jb_arena {
    struct jb_chunk *chunks;
} jb_arena;

// Every failed allocation ends in the handler, which must not return. main installs it.
void jb_memory_set_handler(void (*handler)(void));
_Noreturn void jb_memory_exhausted(void);

// Passes on what another library allocated, unless that failed.
void *jb_memory_checked(void *memory) __attribute__((returns_nonnull));

void *jb_arena_alloc(jb_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *jb_arena_copy(jb_arena *arena, const void *data, size_t size)
    __attribute__((returns_nonnull));

// Frees everything; the arena can be used again.
void jb_arena_free(jb_arena *arena);

#define JB_NEW(arena, type) ((type *)jb_arena_alloc(arena, 1, sizeof(type)))
#define JB_NEW_ARRAY(arena, type, count) ((type *)jb_arena_alloc(arena, count, sizeof(type)))
#define JB_CLONE(arena, pointer) jb_arena_copy(arena, pointer, sizeof *(pointer))

// A growable array in an arena; zero is empty. Pushing may move the items.
#define JB_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define JB_PUSH(arena, list, ...)                                                                  \
    ((list).items = jb_arena_grow(arena, (void *)(list).items, (list).count, &(list).capacity,     \
                                  sizeof *(list).items),                                           \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#define JB_LAST(list) (&(list).items[(list).count - 1])

// Loops with `item` pointing at each element.
#define JB_EACH(item, list)                                                                        \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item < (list).items + (list).count; item++)

// Room for one more item; JB_PUSH's helper.
void *jb_arena_grow(jb_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

typedef JB_LIST(const char *) jb_strings;
typedef JB_LIST(double) jb_reals;

// A view of bytes that someone else owns.
typedef struct jb_bytes {
    const void *data;
    size_t size;
} jb_bytes;
