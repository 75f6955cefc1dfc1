#include "capture/layout.h"

#include <stdlib.h>
#include <string.h>

#include "binary/symbols.h"
#include "capture/marks.h"
#include "init/yaml.h"

enum { ALIGNMENT = 256 }; // of a spec's buffers

typedef struct maker {
    jb_arena *arena;
    jb_layout *layout;
    jb_layout_style style;
    jb_areas areas;
    JB_LIST(jb_area *) reached;
} maker;

bool jb_piece_has_pointers(const jb_piece *piece)
{
    return piece->is_data;
}

static jb_area *reach(maker *m, uint64_t address)
{
    jb_area *area = jb_areas_find(m->areas, address);
    if (!area->is_reached)
        JB_PUSH(m->arena, m->reached, area);
    area->is_reached = true;
    return area;
}

static bool can_hold_pointers(const maker *m, const jb_captured_block *block)
{
    return !m->style.is_literal && block->address % sizeof(uint64_t) == 0 &&
           block->bytes % sizeof(uint64_t) == 0;
}

static jb_marks find_pointers(const maker *m, const jb_captured_block *block, const uint8_t *data)
{
    return can_hold_pointers(m, block) ? jb_marks_in_data(m->arena, m->areas, data, block->bytes)
                                       : (jb_marks){0};
}

static void follow_tables(maker *m)
{
    for (size_t i = 0; i < m->reached.count; i++) {
        jb_area *table = m->reached.items[i];
        table->pointers = find_pointers(m, &table->block, table->block.before);
        table->stays_whole |= table->pointers.count > 0;
        JB_EACH (mark, table->pointers) {
            jb_area *area = reach(m, mark->address);
            area->stays_whole = true;
            area->inherited = area->inherited.type ? area->inherited : table->inherited;
        }
    }
}

static void find_marks(maker *m)
{
    const jb_captured *captured = m->layout->captured;
    for (size_t i = 0; i < captured->parameters.count; i++) {
        m->layout->marks[i] =
            jb_marks_in_parameter(m->arena, captured, m->areas, i, m->style.is_literal);
        JB_EACH (mark, m->layout->marks[i]) {
            const jb_field *field = jb_field_at(&captured->parameters.items[i], mark->at);
            jb_area *area = mark->texture ? NULL : reach(m, mark->address);
            if (area)
                JB_PUSH(m->arena, area->cuts, mark->address);
            if (area && field->facts.to_pointer)
                area->inherited = field->target;
        }
    }
    JB_EACH (area, m->areas)
        if (area->block.is_set)
            reach(m, area->block.address)->stays_whole = true;
    follow_tables(m);
}

// A pointer keeps its alignment, which sways the time, so zeros may come before it.
static jb_piece *cut_piece(maker *m, const jb_captured_block *block, uint64_t start, uint64_t end)
{
    size_t lead = block->variable && start == block->address ? 0 : start % ALIGNMENT,
           skipped = start - block->address;
    jb_piece piece = {.address = start - lead,
                      .bytes = lead + (end - start),
                      .before = block->before + skipped,
                      .after = block->after + skipped};
    if (lead > 0) {
        uint8_t *before = jb_arena_alloc(m->arena, piece.bytes, 1),
                *after = jb_arena_alloc(m->arena, piece.bytes, 1);
        memcpy(before + lead, piece.before, end - start);
        memcpy(after + lead, piece.after, end - start);
        piece.before = before;
        piece.after = after;
    }
    piece.is_changed = memcmp(piece.before, piece.after, piece.bytes) != 0;
    return JB_CLONE(m->arena, &piece);
}

static int by_value(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// A pointer to the end makes no cut.
static void cut_area(maker *m, jb_area *area)
{
    const jb_captured_block *block = &area->block;
    uint64_t start = block->address, end = start + block->bytes;
    if (m->style.is_cut && !area->stays_whole) {
        qsort(area->cuts.items, area->cuts.count, sizeof *area->cuts.items, by_value);
        start = area->cuts.items[0] < end ? area->cuts.items[0] : start;
        JB_EACH (cut, area->cuts) {
            if (*cut == start || *cut == end)
                continue;
            JB_PUSH(m->arena, area->pieces, cut_piece(m, block, start, *cut));
            JB_PUSH(m->arena, area->starts, start);
            start = *cut;
        }
    }
    JB_PUSH(m->arena, area->pieces, cut_piece(m, block, start, end));
    JB_PUSH(m->arena, area->starts, start);
    jb_piece *last = *JB_LAST(area->pieces);
    last->is_spanned = area->stays_whole;
    last->variable = block->is_set ? block->variable : NULL;
}

static void resolve(const maker *m, jb_mark *mark)
{
    const jb_area *area = jb_areas_find(m->areas, mark->address);
    size_t at = 0;
    while (at + 1 < area->starts.count && area->starts.items[at + 1] <= mark->address)
        at++;
    mark->piece = area->pieces.items[at];
    mark->offset = mark->address - mark->piece->address;
    mark->piece->is_spanned |= mark->map != NULL;
}

static void note_pointers(maker *m, const jb_area *area, jb_piece *piece)
{
    size_t words = piece->bytes / sizeof(uint64_t);
    jb_marks written = {0};
    if (piece->is_changed)
        written =
            find_pointers(m, &(jb_captured_block){piece->address, piece->bytes}, piece->after);
    if (area->pointers.count + written.count == 0)
        return;
    piece->is_data = memset(jb_arena_alloc(m->arena, words, 1), 1, words);
    JB_EACH (mark, area->pointers) {
        JB_PUSH(m->arena, piece->pointers, *mark);
        resolve(m, JB_LAST(piece->pointers));
        JB_LAST(piece->pointers)->at += area->block.address - piece->address;
        piece->is_data[JB_LAST(piece->pointers)->at / sizeof(uint64_t)] = 0;
    }
    JB_EACH (mark, written)
        piece->is_data[mark->at / sizeof(uint64_t)] = 0;
}

static jb_piece *make_texels(const maker *m, const jb_recorded_texture *texture)
{
    const jb_captured *captured = m->layout->captured;
    const uint8_t *texels = captured->texels.items[texture - captured->recording.textures.items];
    jb_type type = jb_type_of_lanes(m->arena, texture->scalar, texture->lanes);
    jb_piece piece = {.bytes = jb_type_size(type),
                      .before = texels,
                      .after = texels,
                      .element = {type.name, type.scalar, jb_type_size(type)},
                      .is_const = true,
                      .is_texels = true};
    for (int i = 0; i < texture->texture.rank; i++)
        piece.bytes *= (size_t)texture->texture.dims[i];
    return JB_CLONE(m->arena, &piece);
}

static jb_element element_seen_through(const jb_field *field, const jb_mark *mark)
{
    if (mark->map)
        return jb_element_of((jb_scalar)mark->map->scalar);
    if (!field->facts.pointer || field->facts.to_pointer)
        return (jb_element){0};
    return field->facts.scalar ? jb_element_of(field->facts.scalar) : field->target;
}

// The type that all who may write it agree on; if nobody may, the first that a reader has.
static void choose_element(const jb_layout *layout, jb_piece *piece)
{
    jb_element read = {0}, written = {0};
    size_t writers = 0;
    bool agree = true;
    for (size_t i = 0; i < layout->captured->parameters.count; i++) {
        JB_EACH (mark, layout->marks[i]) {
            const jb_field *field = jb_field_at(&layout->captured->parameters.items[i], mark->at);
            jb_element own = element_seen_through(field, mark);
            if (mark->piece != piece)
                continue;
            read = read.type ? read : own;
            if (field->facts.to_const && !mark->map)
                continue;
            agree &= writers++ == 0 || jb_string_equal(written.type, own.type);
            written = own;
        }
    }
    piece->is_const = writers == 0 && !piece->is_changed && !piece->is_spanned;
    if (!piece->element.type && agree)
        piece->element = writers > 0 ? written : read;
    if (piece->element.type && piece->bytes % piece->element.size != 0)
        piece->element = (jb_element){0};
}

// A place in a buffer is written in its elements.
static void keep_element_if_aligned(jb_marks marks)
{
    JB_EACH (mark, marks)
        if (mark->piece->element.type && mark->offset % mark->piece->element.size != 0)
            mark->piece->element = (jb_element){0};
}

static const char *take_name(maker *m, const char *wanted)
{
    return jb_spec_name(m->arena, &m->layout->taken, wanted);
}

static bool is_one_mark(const jb_layout *layout, size_t position)
{
    jb_marks marks = layout->marks[position];
    return marks.count == 1 &&
           marks.items->bytes == layout->captured->recording.parameters.items[position].size;
}

static void name_parameter(maker *m, size_t position)
{
    jb_layout *layout = m->layout;
    const jb_field *parameter = &layout->captured->parameters.items[position];
    const char *own =
        parameter->name ? parameter->name : jb_string_printf(m->arena, "arg%zu", position + 1);
    bool is_one = is_one_mark(layout, position);
    JB_EACH (mark, layout->marks[position]) {
        const jb_field *field = jb_field_at(parameter, mark->at);
        const char *name = own;
        if (!is_one && field != parameter)
            name = jb_string_printf(m->arena, "%s_%s", own, field->name);
        else if (!is_one)
            name = jb_string_printf(m->arena, "%s_at%zu", own, mark->at);
        if (mark->kind != JB_MARK_POINTER) {
            mark->name = take_name(m, name);
            name = jb_string_printf(m->arena, "%s_data", name);
        }
        if (!mark->piece->name)
            mark->piece->name = take_name(m, name);
    }
    layout->names[position] =
        take_name(m, is_one ? jb_string_printf(m->arena, "%s_word", own) : own);
}

static void name_all(maker *m)
{
    JB_EACH (each, m->layout->pieces) {
        const char *bare = (*each)->variable ? jb_name_bare(m->arena, (*each)->variable) : NULL;
        (*each)->name = bare ? take_name(m, *bare ? bare : "variable") : NULL;
    }
    for (size_t i = 0; i < m->layout->captured->parameters.count; i++)
        name_parameter(m, i);
    JB_EACH (area, m->reached) {
        const jb_piece *table = (*area)->pieces.items[0];
        size_t count = 0;
        JB_EACH (mark, table->pointers)
            if (!mark->piece->name)
                mark->piece->name =
                    take_name(m, jb_string_printf(m->arena, "%s_%zu", table->name, count++));
    }
}

static void list_piece(maker *m, jb_map *listed, jb_piece *piece)
{
    jb_hash key = jb_hash_of(&piece, sizeof(jb_piece *));
    if (jb_map_get(listed, key))
        return;
    jb_map_put(m->arena, listed, key, piece);
    JB_EACH (mark, piece->pointers)
        list_piece(m, listed, mark->piece);
    JB_PUSH(m->arena, m->layout->pieces, piece);
    jb_hash_add(&m->layout->shape,
                (uint64_t[]){piece->address, piece->bytes, piece->pointers.count,
                             jb_piece_has_pointers(piece)},
                4 * sizeof(uint64_t));
}

static void make_pieces(maker *m)
{
    jb_layout *layout = m->layout;
    jb_map listed = {0};
    JB_EACH (area, m->reached)
        cut_area(m, *area);
    JB_EACH (area, m->reached) {
        JB_EACH (piece, (*area)->pieces) {
            note_pointers(m, *area, *piece);
            (*piece)->element =
                (*area)->block.element.type ? (*area)->block.element : (*area)->inherited;
        }
    }
    for (size_t i = 0; i < layout->captured->parameters.count; i++) {
        JB_EACH (mark, layout->marks[i]) {
            if (mark->texture)
                mark->piece = make_texels(m, mark->texture);
            else
                resolve(m, mark);
            list_piece(m, &listed, mark->piece);
        }
    }
    JB_EACH (area, m->reached)
        JB_EACH (piece, (*area)->pieces)
            list_piece(m, &listed, *piece);
}

jb_layout *jb_layout_make(jb_arena *arena, const jb_captured *captured, jb_layout_style style)
{
    size_t count = captured->parameters.count;
    jb_layout *layout = JB_NEW(arena, jb_layout);
    *layout = (jb_layout){captured, .marks = JB_NEW_ARRAY(arena, jb_marks, count),
                          .names = JB_NEW_ARRAY(arena, const char *, count)};
    maker m = {arena, layout, style, jb_areas_make(arena, captured, !style.is_cut)};
    find_marks(&m);
    make_pieces(&m);
    JB_EACH (piece, layout->pieces) {
        if (!(*piece)->is_texels)
            choose_element(layout, *piece);
        if (jb_piece_has_pointers(*piece))
            (*piece)->element = jb_element_of(JB_SCALAR_U64);
    }
    for (size_t i = 0; i < count; i++)
        keep_element_if_aligned(layout->marks[i]);
    JB_EACH (piece, layout->pieces)
        keep_element_if_aligned((*piece)->pointers);
    name_all(&m);
    return layout;
}
