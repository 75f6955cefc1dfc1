#include "capture/marks.h"

#include <stdlib.h>
#include <string.h>

static int by_address(const void *a, const void *b)
{
    uint64_t first = ((const jb_area *)a)->block.address,
             second = ((const jb_area *)b)->block.address;
    return (first > second) - (first < second);
}

static jb_area merge(jb_arena *arena, const jb_area *first, const jb_area *last, uint64_t end)
{
    uint64_t start = first->block.address;
    uint8_t *before = jb_arena_alloc(arena, end - start, 1),
            *after = jb_arena_alloc(arena, end - start, 1);
    for (const jb_area *each = first; each <= last; each++) {
        memcpy(before + (each->block.address - start), each->block.before, each->block.bytes);
        memcpy(after + (each->block.address - start), each->block.after, each->block.bytes);
    }
    return (jb_area){{start, end - start, before, after}};
}

jb_areas jb_areas_make(jb_arena *arena, const jb_captured *captured, bool merges)
{
    jb_areas all = {0}, areas = {0};
    JB_EACH (block, captured->blocks)
        JB_PUSH(arena, all, (jb_area){*block});
    if (all.items)
        qsort(all.items, all.count, sizeof *all.items, by_address);
    for (size_t first = 0, last; first < all.count; first = last + 1) {
        const jb_captured_block *own = &all.items[first].block;
        uint64_t end = own->address + own->bytes;
        for (last = first; merges && !own->variable && last + 1 < all.count; last++) {
            const jb_captured_block *next = &all.items[last + 1].block;
            if (next->variable || next->address > end)
                break;
            end = next->address + next->bytes > end ? next->address + next->bytes : end;
        }
        JB_PUSH(arena, areas,
                last == first ? all.items[first]
                              : merge(arena, &all.items[first], &all.items[last], end));
    }
    return areas;
}

jb_area *jb_areas_find(jb_areas areas, uint64_t address)
{
    size_t low = 0, high = areas.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (address < areas.items[middle].block.address)
            high = middle;
        else
            low = middle + 1;
    }
    jb_area *area = low > 0 ? &areas.items[low - 1] : NULL;
    return area && address - area->block.address <= area->block.bytes ? area : NULL;
}

static uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// CUTLASS and Triton clear one bit of a map after the driver has made it.
static const jb_recorded_map *find_map(const jb_recording *recording, const uint8_t *bytes,
                                       size_t room)
{
    const jb_recorded_map *found = NULL;
    int fewest = 1;
    JB_EACH (map, recording->maps) {
        if (room < JB_TENSOR_MAP_BYTES || map->encoded[0] != word_at(bytes))
            continue;
        int differing = 0;
        for (size_t i = 1; i < JB_COUNT(map->encoded); i++)
            differing +=
                __builtin_popcountll(map->encoded[i] ^ word_at(bytes + i * sizeof(uint64_t)));
        found = differing <= fewest ? map : found;
        fewest = differing < fewest ? differing : fewest;
    }
    return found;
}

// A handle is a small number like any other, so its type must allow it.
static const jb_recorded_texture *find_texture(const jb_recording *recording, const jb_field *field,
                                               uint64_t word)
{
    bool may_be = !field->facts.pointer &&
                  (!field->facts.scalar || (field->facts.scalar == JB_SCALAR_U64 &&
                                            (!field->type || !strstr(field->type, "size_t"))));
    JB_EACH (texture, recording->textures)
        if (may_be && texture->handle == word)
            return texture;
    return NULL;
}

static jb_mark mark_pointer(const jb_recording *recording, const jb_area *area, size_t at,
                            uint64_t word, bool is_whole_parameter)
{
    const jb_captured_block *block = &area->block;
    size_t offset = word - block->address;
    const jb_recorded_map *map =
        is_whole_parameter ? find_map(recording, block->before + offset, block->bytes - offset)
                           : NULL;
    if (map && memcmp(block->before + offset, block->after + offset, JB_TENSOR_MAP_BYTES) == 0)
        return (jb_mark){JB_MARK_TENSOR_MAP, at, sizeof word, map->encoded[0], .map = &map->map};
    return (jb_mark){JB_MARK_POINTER, at, sizeof word, word};
}

jb_marks jb_marks_in_parameter(jb_arena *arena, const jb_captured *captured, jb_areas areas,
                               size_t position, bool is_literal)
{
    enum { MAP_ALIGNMENT = 64 };
    const jb_recording *recording = &captured->recording;
    jb_bytes parameter = recording->parameters.items[position];
    jb_marks marks = {0};
    for (size_t at = 0; at + sizeof(uint64_t) <= parameter.size; at += sizeof(uint64_t)) {
        const uint8_t *bytes = (const uint8_t *)parameter.data + at;
        uint64_t word = word_at(bytes);
        const jb_area *area = jb_areas_find(areas, word);
        const jb_recorded_map *map =
            at % MAP_ALIGNMENT ? NULL : find_map(recording, bytes, parameter.size - at);
        const jb_recorded_texture *texture =
            is_literal ? NULL
                       : find_texture(recording,
                                      jb_field_at(&captured->parameters.items[position], at), word);
        if (area && map) {
            JB_PUSH(arena, marks,
                    (jb_mark){JB_MARK_TENSOR_MAP, at, JB_TENSOR_MAP_BYTES, word, .map = &map->map});
            at += JB_TENSOR_MAP_BYTES - sizeof word;
        } else if (area) {
            JB_PUSH(arena, marks,
                    mark_pointer(recording, area, at, word, parameter.size == sizeof word));
        } else if (texture) {
            JB_PUSH(arena, marks, (jb_mark){JB_MARK_TEXTURE, at, sizeof word, .texture = texture});
        }
    }
    return marks;
}

jb_marks jb_marks_in_data(jb_arena *arena, jb_areas areas, const uint8_t *data, size_t bytes)
{
    jb_marks marks = {0};
    uint64_t lowest = areas.items->block.address,
             width = JB_LAST(areas)->block.address + JB_LAST(areas)->block.bytes - lowest;
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        uint64_t word = word_at(data + at);
        if (word - lowest <= width && jb_areas_find(areas, word))
            JB_PUSH(arena, marks, (jb_mark){JB_MARK_POINTER, at, sizeof word, word});
    }
    return marks;
}
